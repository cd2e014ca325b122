"""CUDA's driver API."""

import ctypes
import re
import sys
from collections import defaultdict
from pathlib import Path

from generators.simulator.api import Api, cuda_releases
from generators.simulator.headers import Headers

# .ci/run installs it. It describes statuses with no GPU.
_REAL_DRIVER = Path(sys.prefix) / "cuda-driver/cuda-compat/libcuda.so.1"


def _describe(code: int) -> str:
    text = ctypes.c_char_p()
    ctypes.CDLL(str(_REAL_DRIVER)).cuGetErrorString(code, ctypes.byref(text))
    return (text.value or b"unknown error").decode()


def _changes() -> str:
    """The versions of CUDA that changed each function, for cuGetProcAddress."""
    versions = defaultdict(set)
    for folders in cuda_releases().values():
        text = Headers(API, folders).read("cudaTypedefs.h")
        for function, version in re.findall(r"\*PFN_(\w+)_v(\d+)\)", text):
            versions[function].add(int(version))
    rows = [
        "  " + " ".join(f'{{"{function}", {version}}},' for version in sorted(found)[1:])
        for function, found in sorted(versions.items())
        if len(found) > 1
    ]
    row = "struct Change { const char* function; int version; };"
    return "\n".join([row, "inline constexpr Change kChanges[] = {", *rows, "};"])


API = Api(
    headers=["cuda.h"],
    other_headers=["cudaEGL.h", "cudaGL.h", "cudaVDPAU.h"],
    variants=["-DCUDA_API_PER_THREAD_DEFAULT_STREAM", "-D__CUDA_API_VERSION_INTERNAL"],
    status_type="CUresult",
    function_names=r"cu[A-Z]\w+",
    structures={
        "CUlaunchConfig": """
            gridDimX gridDimY gridDimZ blockDimX blockDimY blockDimZ sharedMemBytes hStream
        """,
        "CUmemAllocationProp": "location.type location.id",
    },
    describe=_describe,
    more=_changes,
)
