"""The words in which vendors and bindings describe each status."""

import json
import re
from functools import cache

from enforce._catalog.registry import LIBRARIES, table
from enforce._classify.equivalents import ON_AMD, equivalent
from enforce._errors import GpuError

# Wordings of releases and wrappers whose to-string functions the collecting tool cannot call.
_OTHERS = {
    "cuda": {
        "all cuda-capable devices are busy or unavailable": 46,
        "illegal memory access": 700,
        "device-side assert": 710,
        "no kernel image is available": 209,
        "cuda unknown error": 999,
        "driver version is insufficient": 35,
    },
    "hip": {"unable to find code object for all current devices": 209},
    "nvml": {
        "nvml shared library not found": 12,
        "rm has detected an nvml/rm version mismatch": 18,
    },
}
# Short descriptions that only a GPU library prints. Long ones of the runtimes are all such.
_UNMISTAKABLE = (
    *(key for keys in _OTHERS.values() for key in keys if not key.startswith("driver")),
    "device-side assert triggered",
    "driver/library version mismatch",
    "gpu is lost",
    "gpu requires reset",
    "invalid configuration argument",
    "invalid device context",
    "invalid device function",
    "invalid device ordinal",
    "invalid device pointer",
    "invalid device symbol",
    "invalid resource handle",
    "uncorrectable ecc error encountered",
    "unhandled cuda error",
    "unhandled system error",
    "unspecified launch failure",
)
_LONG_BUT_COMMON = ("the operation cannot be performed in the present state",)
_WORDS_IN_A_LONG_ONE = 5
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"


@cache
def _collected() -> dict[str, dict[str, int]]:
    with open(f"{__file__.rpartition('/')[0]}/descriptions.json", "rb") as file:  # noqa: PTH123
        known: dict[str, dict[str, int]] = json.load(file)
    return {name: known.get(name, {}) | _OTHERS.get(name, {}) for name in known | _OTHERS}


@cache
def unmistakable() -> dict[str, str]:
    """The descriptions that need no library named beside them, each with one that prints it."""
    return {
        key: library
        for library in ("nvml", "nccl", "hip", "cuda")
        for key in _collected()[library]
        if key in _UNMISTAKABLE
        or (library != "nvml" and key.count(" ") + 1 >= _WORDS_IN_A_LONG_ONE)
        if key not in _LONG_BUT_COMMON
    }


@cache
def vocabulary(library: str) -> dict[str, type[GpuError]]:
    """Each description, in lower case, that may follow this library's name."""
    found: dict[str, type[GpuError]] = {}
    for other in _lenders(library):
        for key, cls in _printed_by(other).items():
            found[key] = equivalent(cls, library) or cls
    if library in ("cuda", "hip"):
        # ggml prints cuBLAS's as a "CUDA error", and PyTorch on ROCm prints HIP's so.
        blas = "cublas" if library == "cuda" else ON_AMD["cublas"]
        found |= {key: equivalent(cls, blas) or cls for key, cls in _printed_by("cublas").items()}
        found |= {
            key: cls for key, cls in _printed_by("hip").items() if key not in _printed_by("cuda")
        }
    return _words_of_names(library) | found | _printed_by(library)


def _lenders(library: str) -> tuple[str, ...]:
    facts = LIBRARIES[library].facts
    runtimes = ("cuda_driver", "cuda") if library in ("cuda", "cuda_driver") else ()
    return (*facts.counterpart_of, *runtimes)


@cache
def _printed_by(library: str) -> dict[str, type[GpuError]]:
    codes = _collected().get(library, {})
    by_code = table(library).by_code if codes else {}
    return {key: by_code[code] for key, code in codes.items() if code in by_code}


def _words_of_names(library: str) -> dict[str, type[GpuError]]:
    """JAX, Cycles, CUTLASS and Rust's bindings print a status as the words of its name."""
    found: dict[str, type[GpuError]] = {}
    prefix = LIBRARIES[library].facts.prefix
    for cls in table(library).classes:
        words = " ".join(re.findall(_WORD, str(cls.status_name).removeprefix(prefix))).lower()
        if " " in words:
            longer = words.replace("alloc ", "allocation ").replace("not init", "has not been init")
            spellings = (words, longer, f"error {words}", words.replace(" ", ""))
            found |= dict.fromkeys((*spellings, words.replace(" ", "_")), cls)
        elif words:
            found[f"error {words}"] = found[f"{words} error"] = cls
    return found
