"""The words in which vendors and bindings describe each status."""

import re
from functools import cache

from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import GpuError
from enforce._match.equivalents import ON_AMD, equivalent
from enforce._match.tables import data

_TABLES = data("statuses.toml")
_WORDS_IN_A_LONG_ONE = 5
_RUNTIMES = ("hip", "cuda_driver", "cuda")
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"


@cache
def _collected() -> dict[str, dict[str, int]]:
    known, others = data("descriptions.json"), _TABLES["descriptions"]
    return {name: known.get(name, {}) | others.get(name, {}) for name in known | others}


@cache
def unmistakable() -> dict[str, str]:
    """The descriptions that need no library named beside them, each with one that prints it."""
    return {
        key: library
        for library in ("nvml", "nccl", "hip", "cuda")
        for key in _collected()[library]
        if key in _TABLES["unmistakable"]
        or (library != "nvml" and key.count(" ") + 1 >= _WORDS_IN_A_LONG_ONE)
        if key not in _TABLES["common"]
    }


@cache
def of_the_runtime() -> list[str]:
    """CUDA's own words, but for those that other programs put in lower case too."""
    return [key for key in _collected()["cuda"] if key not in _TABLES["common"]]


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
    for code, cls in table(library).by_code.copy().items():
        words = " ".join(re.findall(_WORD, str(cls.status_name).removeprefix(prefix))).lower()
        spellings = [f"error {words}".replace(" ", gap) for gap in (" ", "_", "")]
        if " " in words:
            spellings += [words, words.replace(" ", ""), words.replace(" ", "_")]
            spellings += [words.replace(*each) for each in _TABLES["spelled_out"]]
        if words not in ("", "error"):
            for spelling in (*spellings, f"{words} error"):
                found.setdefault(spelling, (library, code))
    return found
