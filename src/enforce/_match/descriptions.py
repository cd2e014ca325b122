"""The words in which vendors and bindings describe each status."""

import json
import re
from functools import cache

from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import GpuError
from enforce._match.equivalents import ON_AMD, equivalent

# Wordings of releases and wrappers whose to-string functions the collecting tool cannot call.
_OTHERS = {
    "cuda": {
        "all cuda-capable devices are busy or unavailable": 46,
        "illegal memory access": 700,
        "device-side assert": 710,
        "no kernel image is available": 209,
        "cuda unknown error": 999,
        "cuda driver version is insufficient": 35,
        "no cuda-capable device": 100,
        "ptx jit compilation failed": 218,
        "launch timed out and was terminated": 702,
    },
    "cublas": {
        "library not initialized": 1,
        "resource allocation failed": 3,
        "an invalid numeric value was used as an argument": 7,
        "an absent device architectural feature is required": 8,
        "the gpu program failed to execute": 13,
    },
    "hip": {"unable to find code object for all current devices": 209},
    "nvml": {
        "nvml shared library not found": 12,
        "rm has detected an nvml/rm version mismatch": 18,
    },
}
# Short descriptions that only a GPU library prints. Long ones of the runtimes are all such.
_UNMISTAKABLE = (
    *(key for library in ("cuda", "hip", "nvml") for key in _OTHERS[library]),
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
    "invalid kernel file",
    "invalid pitch argument",
    "invalid resource handle",
    "invalid texture reference",
    "named symbol not found",
    "shared object initialization failed",
    "uncorrectable ecc error encountered",
    "unhandled cuda error",
    "unhandled system error",
    "unspecified launch failure",
)
_LONG_BUT_COMMON = ("the operation cannot be performed in the present state",)
_OF_ANY_PROGRAM = (
    "file not found",
    "operation not permitted",
    "operation not supported",
    "device not ready",
    "feature not yet implemented",
)
_WORDS_IN_A_LONG_ONE = 5
_RUNTIMES = ("hip", "cuda_driver", "cuda")
_SPELLED_OUT = (
    ("alloc failed", "allocation failed"),
    ("alloc failed", "allocation failure"),
    ("not init", "has not been init"),
    ("memory allocation", "memory allocation failed"),
)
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
def of_the_runtime() -> list[str]:
    """CUDA's own words, but for those that other programs put in lower case too."""
    return [key for key in _collected()["cuda"] if key not in _OF_ANY_PROGRAM]


@cache
def vocabulary(library: str) -> dict[str, tuple[str, int]]:
    """Each description that may follow this library's name, with its owner and number there."""
    lenders = LIBRARIES[library].facts.counterpart_of
    if library in _RUNTIMES:
        # Hipified code says "CUDA error" before HIP's words, and ggml says it before cuBLAS's.
        lenders = ("cublas", *_RUNTIMES)
    printed = {
        key: (owner, code)
        for owner in (*lenders, library)
        for key, code in _collected().get(owner, {}).items()
    }
    return _words_of_names(library) | printed


def status_described(key: str, library: str) -> type[GpuError] | None:
    """Libraries borrow each other's words, so this one's own status is given where it has one."""
    if key not in vocabulary(library):
        return None
    owner, code = vocabulary(library)[key]
    cls = table(owner).by_code.get(code)
    if library in _RUNTIMES and owner == "cublas":
        library = ON_AMD[owner] if LIBRARIES[library].facts.platform == "HIP" else owner
    return cls and (equivalent(cls, library) or cls)


def _words_of_names(library: str) -> dict[str, tuple[str, int]]:
    """JAX, Cycles, CUTLASS and Rust's bindings print a status as the words of its name."""
    found: dict[str, tuple[str, int]] = {}
    prefix = LIBRARIES[library].facts.prefix
    for code, cls in table(library).by_code.items():
        words = " ".join(re.findall(_WORD, str(cls.status_name).removeprefix(prefix))).lower()
        spellings = [f"error {words}", f"error_{words.replace(' ', '_')}"]
        if " " in words:
            spellings += [words, words.replace(" ", ""), words.replace(" ", "_")]
            spellings += [
                words.replace(short, long) for short, long in _SPELLED_OUT if short in words
            ]
        if words not in ("", "error"):
            for spelling in (*spellings, f"{words} error"):
                found.setdefault(spelling, (library, code))
    return found
