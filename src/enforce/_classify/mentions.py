"""Knowing a status in a line by its name, its vendor's description or its number."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from enforce._catalog.registry import LIBRARIES, table
from enforce._classify.equivalents import ON_AMD, equivalent
from enforce._classify.sources import Source, mentions_amd
from enforce._errors import GpuError

# How far before a description or a number its library may be named.
_REACH = 300

# What CUDA numbered these before 10.1, where nothing else has taken the number since.
_OLD_CUDA_CODES = {
    11: 1, 29: 4, 30: 999, 33: 400, 38: 100, 39: 214, 48: 209, 50: 704, 59: 710, 63: 304,
    71: 801, 72: 714, 73: 715, 74: 716, 75: 717, 76: 718, 77: 700, 78: 218,
}  # fmt: skip

# Wordings of releases and wrappers whose to-string functions the collecting tool cannot call.
_OTHER_DESCRIPTIONS = {
    "cuda": {
        "all cuda-capable devices are busy or unavailable": 46,
        "illegal memory access": 700,
        "device-side assert": 710,
        "no kernel image is available": 209,
        "cuda unknown error": 999,
    },
    "hip": {"unable to find code object for all current devices": 209},
    "nvml": {
        "nvml shared library not found": 12,
        "rm has detected an nvml/rm version mismatch": 18,
    },
}
# Short descriptions that only a GPU library prints. Long ones of the runtimes are all such.
_UNMISTAKABLE = (
    *(key for keys in _OTHER_DESCRIPTIONS.values() for key in keys),
    "device-side assert triggered",
    "driver/library version mismatch",
    "gpu is lost",
    "invalid configuration argument",
    "invalid device context",
    "invalid device function",
    "invalid device ordinal",
    "invalid device symbol",
    "invalid resource handle",
    "uncorrectable ecc error encountered",
    "unhandled cuda error",
    "unhandled system error",
    "unspecified launch failure",
)
_LONG_BUT_COMMON = ("the operation cannot be performed in the present state",)
_WORDS_IN_A_LONG_ONE = 5


class Match(NamedTuple):
    position: int
    library: str
    code: int


def _load_descriptions() -> dict[str, dict[str, type[GpuError]]]:
    """For each description, its status in each library that uses it."""
    collected = json.loads(files(__package__).joinpath("descriptions.json").read_bytes())
    found: dict[str, dict[str, type[GpuError]]] = {}
    for name, library in LIBRARIES.items():
        codes = collected.get(name, {}) | _OTHER_DESCRIPTIONS.get(name, {})
        statuses = {key: table(name).by_code[code] for key, code in codes.items()}
        if library.facts.prefix.upper().endswith("_STATUS_") or name.endswith("fft"):
            # JAX and others print such a library's statuses as the words of their names.
            for cls in table(name).classes:
                words = (
                    str(cls.status_name)
                    .removeprefix(library.facts.prefix)
                    .lower()
                    .replace("_", " ")
                )
                longer = words.replace("alloc ", "allocation ").replace(
                    "not init", "has not been init"
                )
                statuses = {words: cls, longer: cls} | statuses
        for key, cls in statuses.items():
            found.setdefault(key, {})[name] = cls
    return found


def _any_of(keys: list[str]) -> str:
    """A pattern for the longest of these at a place, branching by letter so that it is quick."""
    if len(keys) == 1:
        return re.escape(keys[0])
    branches: dict[str, list[str]] = {}
    for key in filter(None, keys):
        branches.setdefault(key[0], []).append(key[1:])
    choice = "|".join(re.escape(letter) + _any_of(rest) for letter, rest in branches.items())
    return f"(?:{choice})" + "?" * ("" in keys)


_BY_NAME = {
    name: cls for library in reversed(LIBRARIES) for name, cls in table(library).by_name.items()
}
# TensorFlow writes hipErrorNoDevice as HIP_ERROR_NoDevice.
_BY_NAME |= {
    name.replace("hiperror", "hip_error_"): cls for name, cls in table("hip").by_name.items()
}
_DESCRIPTIONS = _load_descriptions()
_STANDS_ALONE = {
    key
    for key, statuses in _DESCRIPTIONS.items()
    if key in _UNMISTAKABLE
    or (
        len(key.split()) >= _WORDS_IN_A_LONG_ONE
        and key not in _LONG_BUT_COMMON
        and statuses.keys() & {"cuda", "hip", "nccl"}
    )
}

KEYWORDS = (*_BY_NAME, *_STANDS_ALONE, "nvmlerror_", "] call to cu")
COMPLAINTS = (
    *_DESCRIPTIONS.keys() - _STANDS_ALONE,
    *(
        f"{word}{gap}0"
        for word in ("error", "code", "status", "returned")
        for gap in (" ", ": ", " (", "(")
    ),
    *("error=00", "error = 0", "code=0", "code = 0", "code #0", "status=0", "status = 0", "fail"),
)

_NAME = re.compile(r"\b(?:cu|nv|nccl|hip|rocblas|miopen)\w{6,80}")
_QUOTED_IN_CODE = re.compile(r"(?:[=!]= ?|\bcase |\breturn )[\w.:]{0,60}$")
_DESCRIPTION = re.compile(rf"(?<![\w/-]){_any_of(list(_DESCRIPTIONS))}(?!\w)")
_SET_APART = re.compile(r"(?:[-:;,=>(\[\]'\"`)]|\d|error|failure|failed|returned|with)\s{0,4}$")
NUMBER = re.compile(
    r"""(?: (?<!exit\ )(?<!exit)(?:error|failure|code|status|result|err|failed\ with)
            [ :=\#(]{1,4}(\d{1,6})
          | returned:?\ (\d{1,6})(?!\ [a-z]) | \(0\ vs\.\ (\d{1,6}) | \((\d{1,6})\ vs\.\ 0
        )(?:(?![\w%]|\.\d)|(?=at\ ))""",
    re.VERBOSE,
)
# Numba puts the driver's number before the call, and CUDA.jl drops the prefix of its name.
_OF_THE_DRIVER = re.compile(r"\[(\d{1,4})\] call to cu\w|\(code #?(\d{1,4}), error_\w")


def by_name(line: str) -> Iterator[Match]:
    """`line` is in lower case, as in the functions below."""
    for match in _NAME.finditer(line):
        cls = _BY_NAME.get(match[0]) or _pynvml_status(match[0])
        if cls and not _QUOTED_IN_CODE.search(line, max(match.start() - 70, 0), match.start()):
            yield _match(match.start(), cls)
    for match in _OF_THE_DRIVER.finditer(line):
        if cls := table("cuda_driver").by_code.get(int(match[1] or match[2])):
            yield _match(match.start(), cls)


def _pynvml_status(word: str) -> type[GpuError] | None:
    if not word.startswith("nvmlerror_"):
        return None
    name = word.removeprefix("nvmlerror_") + "error"
    return next((cls for cls in table("nvml").classes if cls.__name__.lower() == name), None)


def by_description(line: str, sources: list[Source]) -> Iterator[Match]:
    unnamed = "hip" if mentions_amd(line) else "cuda"
    for match in _DESCRIPTION.finditer(line):
        key, start = match[0], match.start()
        source = _source_before(sources, start)
        if key in _STANDS_ALONE:
            statuses = _DESCRIPTIONS[key]
            cls = (source and _resolve(key, source.library)) or _resolve(key, unnamed)
            yield _match(start, cls or next(iter(statuses.values())))
        elif (
            source
            and (start - source.end < 2 or _SET_APART.search(line, max(start - 12, 0), start))
            and (cls := _resolve(key, source.library))
        ):
            yield _match(start, cls)


def _resolve(key: str, library: str) -> type[GpuError] | None:
    statuses = _DESCRIPTIONS[key]
    if library in statuses:
        return statuses[library]
    # Libraries borrow each other's words, and programs print cuBLAS's as a "CUDA error".
    for cls in statuses.values():
        if found := equivalent(cls, library):
            return found
    blas = statuses.get("cublas")
    if blas and key.startswith(("the ", "an ")) and library in ("cuda", "hip"):
        return equivalent(blas, "cublas" if library == "cuda" else ON_AMD["cublas"])
    return None


def by_number(line: str, sources: list[Source]) -> Iterator[Match]:
    for match in NUMBER.finditer(line):
        assert match.lastindex
        start, code = match.start(match.lastindex), int(match[match.lastindex])
        if source := _source_before(sources, start):
            code = _OLD_CUDA_CODES.get(code, code) if source.library == "cuda" else code
            if code in table(source.library).by_code:
                yield Match(start, source.library, code)


def _source_before(sources: list[Source], position: int) -> Source | None:
    index = bisect_right(sources, position, key=lambda source: source.end)
    return sources[index - 1] if index and position - sources[index - 1].end <= _REACH else None


def _match(position: int, cls: type[GpuError]) -> Match:
    return Match(position, cls.library or "", cls.code or 0)
