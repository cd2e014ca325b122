"""Frameworks' and drivers' own wordings, which name no status."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._classify.sources import mentions_amd
from enforce._errors import Error


class _Wording(NamedTuple):
    keywords: tuple[str, ...]  # every match has one of these
    pattern: re.Pattern[str]
    kind: Kind
    library: str | None
    fields: dict[str, Any]


def _family(
    kind: Kind, patterns: dict[str, str], library: str | None = None, **fields: Any
) -> list[_Wording]:
    """`patterns` maps keywords, split by `|`, to a pattern. An empty one means the keywords."""
    return [
        _Wording(
            tuple(keywords.split("|")),
            re.compile(pattern or "|".join(map(re.escape, keywords.split("|")))),
            kind,
            library,
            fields,
        )
        for keywords, pattern in patterns.items()
    ]


_CANNOT = r"(?:failed to|unable to|cannot|can't|could not|couldn't)"
_DRIVER_LIBRARY = r"(?:libcuda\.so|libnvidia-ml\.so|libamdhip64|libhsa-runtime64|nvcuda\.dll)"

_WORDINGS = [
    *_family(
        Kind.out_of_memory,
        {
            "out of memory|out-of-memory": (
                r"\b(?:cuda|hip|rocm|gpu)(?: ran| is)? out[ -]of[ -]memory"
                r"|out of memory (?:error )?on (?:gpu|device|cuda)"
                r"|out of memory allocating [\d,]{1,30} bytes \(allocated"
                r"|out of memory while trying to allocate"
                r"|allocator \(gpu_\w{1,20}\) ran out of memory"
            ),
            "out of gpu memory|out of device memory": "",
            "outofmemory": r"(?:torch|cuda|cupy)[\w.]{0,30}outofmemoryerror:|code 2: outofmemory",
            "bad_alloc: out_of_memory|rmm::out_of_memory|maximum pool size exceeded": "",
            "oom when allocating tensor": r"oom when allocating tensor(?!.{0,300}(?:cpu|host_bfc))",
            "to allocate|not allocate|t allocate": (
                rf"{_CANNOT} allocate (?:.{{0,80}}\b(?:on|from) (?:the )?(?:device|gpu|cuda)"
                r"|(?:cuda|rocm)\d{1,3} buffer|(?:gpu|device|cuda) memory"
                r"|memory for requested buffer of size)"
                r"|resource_?exhausted.{0,200}failed to allocate"
            ),
            "memory allocation fail": r"\b(?:gpu|device|cuda) memory allocation fail",
            "hsa_status_error_out_of_resources|memory not available to allocate buffer": "",
        },
        hint="Use a smaller batch, and look for another process that holds the card.",
    ),
    *_family(
        Kind.kernel_fault,
        {"], thread: [": r"block: \[[\d,]{5,40}\], thread: \[[\d,]{5,20}\] assertion"},
        "cuda",
        code=710,
    ),
    *_family(
        Kind.kernel_fault,
        {"enforce: device check failed": ""},
        summary="A check failed inside a kernel.",
    ),
    *_family(
        Kind.kernel_fault,
        {
            "memory access fault by gpu": "",
            "hsa_status_error_": r"hsa_status_error_(?:memory_|illegal_instruction|exception)",
            "page fault": r"amdgpu.{0,80}page fault",
            "invalid __": r"invalid __(?:global|shared|local)__ (?:read|write|atomic)",
            "cuda exception: ": r"cuda exception: (?:warp|lane|device) ",
        },
        hint="Look for an index out of range in the inputs.",
    ),
    *_family(
        Kind.hardware,
        {
            "hw exception by gpu|gpu hang|fallen off the bus|gpu reset begin": "",
            "unable to determine the device handle for gpu": "",
            "amdgpu": r"amdgpu.{0,80}(?:ring \S{1,30} timeout|uncorrectable hardware error)",
        },
        hint="Read the kernel log. If it happens again, exclude this node.",
    ),
    *_family(
        Kind.no_device,
        {
            "no cuda|no hip|no rocm|no gpu|no nvidia|no amd|no visible|no supported|no usable": (
                r"no (?:(?:visible|supported|usable) )?(?:(?:cuda|hip|rocm|nvidia|amd)[ -])?"
                r"(?:capable )?(?:gpus?|gpu devices?|(?<=cuda )devices?|(?<=hip )devices?) "
                r"(?:(?:is|are|was|were) )?(?:available|found|detected)|no visible gpu devices"
            ),
            "device < num_gpus": "",
        },
        hint="Run enforce doctor, which says what is missing.",
    ),
    *_family(
        Kind.driver,
        {
            "found no nvidia driver|nvidia driver on your system is too old": "",
            "communicate with the nvidia driver|cuda driver initialization failed": "",
            "cuda driver library cannot be found|nvrm: api mismatch": "",
            "does not match dso version|rock module is not loaded|unable to open /dev/kfd": "",
            "libcuda.so|libnvidia-ml.so|libamdhip|libhsa-runtime|nvcuda.dll": (
                rf"{_DRIVER_LIBRARY}[\d.so]{{0,12}}['\"]?:? "
                r"(?:cannot open|cannot be found|cannot found|not found|is missing)"
                rf"|{_CANNOT} (?:dlopen|load|find|open) .{{0,40}}{_DRIVER_LIBRARY}"
            ),
            "failed to dlopen": r"failed to dlopen .{0,20}lib(?:amd|hip|roc|rccl|cu|nv)",
            "dynamiclibnotfounderror:": "",
        },
        hint="Run enforce doctor, which says what is missing.",
    ),
    *_family(
        Kind.arch_mismatch,
        {
            "is not compatible with the current pytorch|hsa_status_error_invalid_isa": "",
            "tensile": rf"{_CANNOT} (?:read|initialize|load) .{{0,200}}tensile",
            "no device code compatible": "",
        },
        hint="Install a build that has code for this card's architecture.",
    ),
    *_family(
        Kind.not_initialized,
        {"re-initialize cuda in forked": ""},
        summary="The GPU was used before this process was forked.",
        hint="Start workers with the spawn method.",
    ),
    *_family(
        Kind.compilation,
        {
            "nvrtc: error|ptxas fatal|ptxas exited with non-zero": "",
            "cuda.compiler.compileexception|code object build failed": "",
            "miopen error|miopen(hip): error": r"miopen.{0,8}error.{0,200}(?:build|compil\w+) fail",
        },
    ),
    *_family(
        Kind.invalid_call,
        {"out of resource: shared memory": ""},
        summary="The kernel needs more shared memory than this GPU has.",
    ),
    *_family(
        Kind.communication,
        {
            "shared memory segment|/dev/shm/nccl": (
                r"error while (?:creating|attaching to) shared memory segment"
                r"|failed to extend /dev/shm/nccl"
            )
        },
        "nccl",
        code=2,
    ),
    *_family(Kind.invalid_call, {"duplicate gpu detected": ""}, "nccl", code=5),
    *_family(
        Kind.timed_out,
        {
            "collective operation timeout|heartbeat monitor timed out|watchdog got stuck": "",
            "nccl operations have failed or timed out|nccl timeout|nccl watchdog timeout": "",
            "worknccl(": r"worknccl\(.{0,300} before timing out",
            "timeout at nccl work": "",
        },
        "nccl",
        summary="A collective did not finish in the time allowed.",
        hint="A time-out is a symptom: find the rank that failed or fell behind.",
    ),
    *_family(
        Kind.communication,
        {
            "nccl communicator was aborted": "",
            "nccl warn": (
                r"nccl warn .{0,200}(?:connection (?:closed|reset|refused|timed out)|broken pipe"
                r"|no route to host|no socket interface|got completion .{0,80}(?:error|status)"
                r"|(?:socket|ibv_|connect|recv|send|accept|poll).{0,80}fail"
                r"|fail.{0,40}(?:socket|connect|peer)|net/(?:ib|socket|ofi) ?:.{0,80}(?:error|fail)"
                r"|message truncated|remote process exit)"
            ),
        },
        "nccl",
        hint="Find the rank that failed first. If none did, check the network.",
    ),
    *_family(Kind.internal, {"miopen error:": ""}, "miopen"),
    *_family(
        Kind.internal,
        {
            "!!!! kernel execution error|cublaslt ran into an error": "",
            "launch failed": r"blas \w{1,30} launch failed",
            "failed to get convolution algorithm|dnn library initialization failed": "",
            "unable to find a valid cudnn algorithm|was unable to find an engine": "",
        },
        hint="Often the GPU is nearly full, or the libraries' versions do not match.",
    ),
]

_BY_KEYWORD = [(keyword, wording) for wording in _WORDINGS for keyword in wording.keywords]
KEYWORDS = tuple(keyword for keyword, _ in _BY_KEYWORD)


def by_wording(line: str) -> Iterator[tuple[int, Error]]:
    """`line` is in lower case."""
    for keyword, wording in _BY_KEYWORD:
        if keyword in line and (match := wording.pattern.search(line)):
            yield match.start(), _error(wording, line)


def _error(wording: _Wording, line: str) -> Error:
    fields = dict(wording.fields)
    if wording.library and "code" in fields:
        return error_for_code(wording.library, fields["code"])
    if wording.kind is Kind.out_of_memory and mentions_amd(line):
        fields["summary"] = "HIP out of memory."
    return error_of_kind(wording.kind, wording.library, **fields)
