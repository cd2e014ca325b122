"""Add the functions that return a status, in the vendors' headers, to the list that `lint` reads.

    python tools/collect_functions.py .venv/lib/python3.11/site-packages/nvidia /opt/rocm/include

It searches each folder for headers, and for hip-python's .pxd files, which are made from AMD's.
Projects go on calling what a new release has dropped, so nothing is ever removed.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from enforce._lint.functions import LIST, status_types

# Each status type, and how the names of the public functions that return it start.
PREFIXES = {
    "cudaError_t": "cuda[A-Z]",
    "CUresult": "cu[A-Z]",
    "nvrtcResult": "nvrtc",
    "nvvmResult": "nvvm",
    "nvJitLinkResult": "nvJitLink",
    "cublasStatus_t": "cublas",
    "cudnnStatus_t": "cudnn",
    "cufftResult": "cufft",
    "curandStatus_t": "curand",
    "cusolverStatus_t": "cusolver",
    "cusparseStatus_t": "cusparse",
    "cutensorStatus_t": "cutensor",
    "cudssStatus_t": "cudss",
    "CUfileError_t": "cuFile",
    "CUptiResult": "cupti",
    "NppStatus": "npp",
    "nvjpegStatus_t": "nvjpeg",
    "ncclResult_t": "nccl",
    "nvmlReturn_t": "nvml",
    "hipError_t": "hip[A-Z]",
    "hiprtcResult": "hiprtc",
    "hipblasStatus_t": "hipblas",
    "hipfftResult": "hipfft",
    "hiprandStatus_t": "hiprand",
    "hipsolverStatus_t": "hipsolver",
    "hipsparseStatus_t": "hipsparse",
    "miopenStatus_t": "miopen",
    "rocblas_status": "rocblas_",
    "rocrand_status": "rocrand_",
    "rocsparse_status": "rocsparse_",
    "hsa_status_t": "hsa_",
    "amdsmi_status_t": "amdsmi_",
}
OTHER_SPELLINGS = {
    "cudaError": "cudaError_t",
    "cufftResult_t": "cufftResult",
    "hipfftResult_t": "hipfftResult",
    "hiprandStatus": "hiprandStatus_t",
}
# The first version of cuBLAS's API has the same names as today's, with no status. The others
# hold what is internal, or for device code.
LEFT_OUT = re.compile(r"/(cublas\.h|cccl/|nccl_device|nvidia_detail/|nvcc_detail/)")

COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
DECLARATION = re.compile(
    rf"\b({'|'.join([*PREFIXES, *OTHER_SPELLINGS])})\s+(?:(?:[A-Z_]+|inline)\s+)*(\w+)\s*\("
)
# Such as `#define cuMemcpy __CUDA_API_PTDS(cuMemcpy_v2)`.
ALIAS = re.compile(r"#\s*define\s+(\w+)[ \t]+(?:\w+\()?(\w+)\)?[ \t]*$", re.MULTILINE)


def collect(folders: Iterable[Path]) -> dict[str, str]:
    """The status type of each function that is declared under these folders."""
    found: dict[str, str] = {}
    aliases: list[tuple[str, str]] = []
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.suffix in (".h", ".pxd") and not LEFT_OUT.search(path.as_posix()):
            text = COMMENT.sub(" ", path.read_text("latin-1").replace("\\\n", " "))
            for spelling, name in DECLARATION.findall(text):
                found[name] = OTHER_SPELLINGS.get(spelling, spelling)
            aliases += ALIAS.findall(text)
    for name, target in aliases:
        if target in found:
            found.setdefault(name, found[target])
    return {name: status for name, status in found.items() if re.match(PREFIXES[status], name)}


def main(folders: list[str]) -> None:
    known = status_types() | collect(map(Path, folders))
    lines = ["# Written by tools/collect_functions.py from the vendors' headers. Do not edit."]
    for status in PREFIXES:
        lines += ["", f"{status}:", *sorted(name for name in known if known[name] == status)]
    LIST.write_text("\n".join(lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main(sys.argv[1:])
