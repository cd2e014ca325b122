"""Finding where a line says which library has failed."""

import re
from typing import NamedTuple

from enforce._catalog.registry import LIBRARIES

_SPELLINGS = {name: name for name in LIBRARIES if name != "cuda_driver"} | {
    "cu": "cuda_driver",
    "rocm": "hip",
    "cublaslt": "cublas",
    "hipblaslt": "hipblas",
}
_NAMES = "|".join(sorted(_SPELLINGS.keys() - {"cu"}, key=len, reverse=True))
_FILLER = "runtime|driver|api|call|kernel|launch|initiali[sz]ation|init|check"
_COMPLAINT = "error|failure|failed|exception|fault|assert|status|err\\b"

SUBJECTS = (
    *_SPELLINGS.keys() - {"cu"},
    "gpu",
    ".cu",
    "parallel_for",
    "thrust",
    *(f"cu{part}" for part in ("init", "mem", "ctx", "device", "launch", "module", "stream")),
    *(f"cu{part}" for part in ("event", "link", "graph", "func", "ipc", "library", "pointer")),
)

# A bare name is not enough: it is in paths, host names and device strings.
_SOURCE = re.compile(
    rf"""
      (?P<driver>triton\ error\ \[cuda\] | cudaapierror | cuda[ _]?driver[ _]?(?:api\ )?error)
    | (?<![a-z/])(?P<before>{_NAMES})
      (?: [ _]?(?:(?:{_FILLER})[ _]?){{0,3}}
          (?:{_COMPLAINT})
        | \ runtime(?=\ \() | \ ?:(?=\ ) )
    | (?:error|initiali[sz]e|initiali[sz]ing|failed)\ (?:in\ |from\ )?\[?(?P<after>{_NAMES})\b
    | (?P<runtime>gpu\ ?assert | gpu\ api\ call | gpu\ error | checkcudaerrors
        | parallel_for\ failed | thrust::system | \berror(?=\ [^/]{{4,80}}\ at\ .{{1,200}}\.cu\b))
    | \b(?P<function>(?-i:{_NAMES}|cu))(?-i:_?[A-Z])\w{{2,80}}
    | \b(?P<snake>rocblas)_\w{{2,80}}
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_FAILURE_WORD = re.compile(r"error|fail|assert|exception|return|abort|fatal", re.IGNORECASE)
_AMD_WORD = re.compile(r"\b(?:hip|rocm|rccl|miopen|rocblas|amdgpu)", re.IGNORECASE)
_LIBRARY_IN_CAMEL_CASE = re.compile(_NAMES, re.IGNORECASE | re.ASCII)


class Source(NamedTuple):
    start: int
    end: int
    library: str


def find_sources(line: str) -> list[Source]:
    if not _FAILURE_WORD.search(line):
        return []
    return [Source(*match.span(), _library(match)) for match in _SOURCE.finditer(line)]


def _library(match: re.Match[str]) -> str:
    if match["driver"] or match["runtime"]:
        return "cuda_driver" if match["driver"] else "cuda"
    # "cuBLAS" and "cuSolver" look like functions of the driver.
    named = match["function"] == "cu" and _LIBRARY_IN_CAMEL_CASE.match(match[0])
    name = named[0] if named else next(filter(None, match.groups()))
    return _SPELLINGS[name.lower()]


def mentions_amd(line: str) -> bool:
    return _AMD_WORD.search(line) is not None
