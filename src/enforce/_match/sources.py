"""Finding where a line says which library has failed."""

import re
import string
from functools import cache
from typing import NamedTuple

from enforce._catalog.registry import LIBRARIES
from enforce._match.keywords import Term, terms_of

# A user's library is left out: its name may be a common word, and its numbers mean little.
_SPELLINGS = {name: name for name, each in LIBRARIES.items() if each.is_built_in} | {
    "rocm": "hip",
    "cudart": "cuda",
    "cublaslt": "cublas",
    "hipblaslt": "hipblas",
    "gpusolver": "cusolver",
    "gpublas": "cublas",
    "gpusparse": "cusparse",
}
_NAMES = "|".join(sorted(_SPELLINGS, key=len, reverse=True))
_DRIVER_FAMILIES = (
    "Init|Ctx|Device|Launch|Module|Stream|Event|Link|Graph|Func|Ipc|Library|Pointer|Array|TexO|TexR"
    "|Occupancy|Driver|Multicast|TensorMap|Kernel|SurfO|Memcpy|Memset|MemA|MemCreate|MemExport"
    "|MemFree|MemGet|MemHost|MemImport|MemMap|MemP|MemRe|MemSet|MemUnmap"
)
_FILLER = (
    "runtime|driver|api|call|kernel|launch|initiali[sz]ation|init|check|rt|function|library"
    "|execution|operation|memcpy|memset|malloc|sync|stream|graph"
)
_COMPLAINT = r"error|failure|failed|exception|fault|assert|status|result|warn(?:ing)?:|err\b"

# A bare name is not enough: it is in paths, host names and device strings. Each pattern has the
# library that it stands for, or else a group with the library's name.
_PHRASES = {
    r"triton error \[cuda\]|cudaapierror|cuda[ _]?driver[ _]?(?:api )?(?:error|call|fail)"
    r"|\bcu(?:result|error)\b|drivererror\(|error invoking kernel"
    r"|error (?:(?:down|up)loading|creating|deleting|copying) array": "cuda_driver",
    r"triton error \[hip\]": "hip",
    r"gpu ?assert|gpu api call|gpu ?(?:runtime )?error|checkcudaerrors|cudasafecall|thcudacheck"
    r"|parallel_for failed|thrust::system|/cuda/\w{1,40}\.hpp:\d{1,6}: error: \(-\d{1,4}\)"
    r"|kernel (?:launch|execution) fail|(?:error launching|failed to launch)"
    r" (?:\w{1,40} )?kernel|gpu \w{1,40} failed(?=! )": "cuda",
}
_NAME_THEN_COMPLAINT = (
    rf"(?<![a-z/])({_NAMES})"
    rf"(?:[ _-]?(?:(?:{_FILLER})[ _]?){{0,3}}(?:{_COMPLAINT})| runtime(?= \()| ?:(?= )|\](?= ))"
)
_OBJECTS = (
    "context|device|stream|event|kernel|module|runtime|driver|memory|graph|buffer|handle|plan"
)
# "Failed to create CUDA context" is a call's failure, and "failed to build CUDA extension" is not.
_COMPLAINT_THEN_NAME = (
    r"(?:error|failure|failed|initiali[sz]e|initiali[sz]ing|init):? "
    rf"(?:(?:in|from|the) |(?:[a-z]{{1,20}} ){{1,3}}(?=\w{{1,20}} (?:{_OBJECTS})))?"
    rf"\[?({_NAMES})(?=[ ,)\]]|[:.] )"
)
# Such as cudaMalloc, rocblas_sgemm, CUDA_CHECK and cuMemAlloc.
_FUNCTION = (
    rf"(?<![a-z/])(?-i:({_NAMES})(?:[A-Z]|(?<=roc[a-z]{{4}})_[a-z]|(?<=rocsparse)_[a-z])"
    rf"|cu(?:{_DRIVER_FAMILIES}))\w{{0,80}}(?![\w/]|\.[ch])"
    rf"|\b(?:check_({_NAMES})|({_NAMES})_(?:safe_)?(?:check|call|try))\w{{0,20}}(?=[ (:])"
)
# Each such name has this. Asking first saves compiling the pattern above, which is slow.
_HAS_A_JOINED_WORD = r"_|(?-i:[a-z][A-Z])"
_FAILURE_WORDS = [
    *("err", "fail", "assert", "exception", "return", "abort", "fatal", "panic", "critical"),
    *("cannot", "unable", "could not", "couldn't"),
]
# Many programs name no library, but the file is CUDA's.
_BEFORE_A_CUDA_FILE = r"\b(error)[ :][^/]{3,80} (?:at|in) .{1,200}\.cuh?\b"
# JAX says "cuSolver internal error". The runtimes' names are too common to count like this.
_LIBRARIES = "|".join(
    name for name, library in _SPELLINGS.items() if library not in ("cuda", "hip", "cuda_driver")
)
_NAME_ALONE = rf"(?<![\w/.-])({_LIBRARIES})(?= [a-z])"
# These tell only that the line is about a GPU.
GPU_WORDS = ["cuda", "gpu", "hip", "rocm", ".cu", "nvidia "]
_GPU_WORD = (
    r"(?<![a-z/-])(?:cuda|gpu|hip|rocm)(?!(?-i:[a-z])|[\w.-]{0,60}/|-?\d)|\w\.(?:cuh?|hip)\b"
    r"|(?<![\w/-])nvidia (?:thread|device|card|backend)"
)
# hashcat prints the call and the status, and no word for failure. NVML's are only notices there.
_CALL_THEN_STATUS = rf"(?<!\w)(?-i:(cuda|hip)[A-Z]|cu(?:{_DRIVER_FAMILIES}))\w{{0,60}}\((?=\): )"
# Cycles puts the description first, and has no word for failure.
_AFTER_ITS_DESCRIPTION = (
    r" in cu(?-i:[A-Z])\w{2,60}\(| in (hip)(?-i:[A-Z])\w{2,60}\("
    r"| in cuda queue | in (hip) queue "
)


class Source(NamedTuple):
    start: int
    end: int
    library: str
    follows_description: bool = False
    is_name_alone: bool = False  # it vouches only for the words right after it


def terms() -> list[Term]:
    phrases = (*_PHRASES, _BEFORE_A_CUDA_FILE, _AFTER_ITS_DESCRIPTION)
    names = [keyword for name in _SPELLINGS for keyword in _with_what_may_follow(name)]
    names += [f"check_{name}" for name in _SPELLINGS]
    names += [f"cu{family}" for family in _DRIVER_FAMILIES.split("|")]
    return [
        [names, [*_FAILURE_WORDS, "(): "]],
        *(term for each in phrases for term in terms_of(each)),
    ]


def _with_what_may_follow(name: str) -> list[str]:
    """A short name is spelled out further, so that "cuda:0" and "NCCL INFO" cost nothing."""
    if len(name) > len("cuda"):
        return [name]
    words = [" " + letter for letter in string.ascii_lowercase.replace("i", "")]
    words += [" in" + letter for letter in string.ascii_lowercase.replace("f", "") + " "]
    after_a_space = [*words, " (", " :"] if name == "nccl" else [" "]
    return [name + each for each in (*string.ascii_lowercase, *"_-,)]", ": ", ". ", *after_a_space)]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


def find_sources(line: str, lower: str) -> list[Source]:
    """In the order of their ends."""
    found = [
        Source(*match.span(), _library(match), follows_description=True)
        for match in (_compiled(_AFTER_ITS_DESCRIPTION).finditer(line) if " in " in lower else ())
    ]
    if "(): " in line:
        calls = _compiled(_CALL_THEN_STATUS).finditer(line)
        found += [Source(*match.span(), _library(match)) for match in calls]
    if any(word in lower for word in _FAILURE_WORDS):
        for pattern, library in _PHRASES.items():
            found += [Source(*match.span(), library) for match in _compiled(pattern).finditer(line)]
        if ".cu" in lower and (match := _compiled(_BEFORE_A_CUDA_FILE).search(line)):
            found.append(Source(*match.span(1), "cuda"))
        taken = {place for source in found for place in range(source.start, source.end)}
        functions = [_FUNCTION] if _compiled(_HAS_A_JOINED_WORD).search(line) else []
        for pattern in (*functions, _NAME_THEN_COMPLAINT, _COMPLAINT_THEN_NAME):
            found += [
                Source(*match.span(), _library(match))
                for match in _compiled(pattern).finditer(line)
                if match.end() - 1 not in taken
            ]
        found += [
            Source(*match.span(), _library(match), is_name_alone=True)
            for match in _compiled(_NAME_ALONE).finditer(line)
        ]
    return sorted(found, key=lambda source: source.end)


def is_about_a_gpu_failure(line: str, lower: str) -> bool:
    has_failure_word = any(word in lower for word in _FAILURE_WORDS)
    return has_failure_word and _compiled(_GPU_WORD).search(line) is not None


def _library(match: re.Match[str]) -> str:
    return _SPELLINGS[match[match.lastindex].lower()] if match.lastindex else "cuda_driver"
