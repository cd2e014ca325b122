"""One class for each library, with the facts about its status type."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, TypeVar

from enforce._errors import GpuError

_E = TypeVar("_E", bound=GpuError)


class Library(NamedTuple):
    name: str
    title: str
    platform: Literal["CUDA", "HIP"]
    type_names: tuple[str, ...]  # the status type's names, in C and in the Python bindings
    prefix: str  # what the names of its failures start with
    successes: Mapping[str, int]  # zero comes first
    error: type[GpuError]


LIBRARIES: dict[str, Library] = {}


def _declare(
    name: str,
    title: str,
    platform: Literal["CUDA", "HIP"],
    *type_names: str,
    prefix: str,
    **successes: int,
) -> Callable[[type[_E]], type[_E]]:
    def register(error: type[_E]) -> type[_E]:
        error.library = name
        error.__doc__ = f"Any failure from {title}."
        LIBRARIES[name] = Library(name, title, platform, type_names, prefix, successes, error)
        return error

    return register


@_declare("cuda", "the CUDA runtime", "CUDA", "cudaError_t", prefix="cudaError", cudaSuccess=0)
class CudaError(GpuError): ...


@_declare(
    "cuda_driver", "the CUDA driver API", "CUDA", "CUresult", prefix="CUDA_ERROR_", CUDA_SUCCESS=0
)
class CudaDriverError(GpuError): ...


@_declare("nvrtc", "NVRTC", "CUDA", "nvrtcResult", prefix="NVRTC_ERROR_", NVRTC_SUCCESS=0)
class NvrtcError(GpuError): ...


@_declare(
    "cublas", "cuBLAS", "CUDA", "cublasStatus_t", prefix="CUBLAS_STATUS_", CUBLAS_STATUS_SUCCESS=0
)
class CublasError(GpuError): ...


@_declare("cudnn", "cuDNN", "CUDA", "cudnnStatus_t", prefix="CUDNN_STATUS_", CUDNN_STATUS_SUCCESS=0)
class CudnnError(GpuError): ...


@_declare(
    "curand",
    "cuRAND",
    "CUDA",
    "curandStatus",
    "curandStatus_t",
    prefix="CURAND_STATUS_",
    CURAND_STATUS_SUCCESS=0,
)
class CurandError(GpuError): ...


@_declare(
    "cusparse",
    "cuSPARSE",
    "CUDA",
    "cusparseStatus_t",
    prefix="CUSPARSE_STATUS_",
    CUSPARSE_STATUS_SUCCESS=0,
)
class CusparseError(GpuError): ...


@_declare(
    "cusolver",
    "cuSOLVER",
    "CUDA",
    "cusolverStatus_t",
    prefix="CUSOLVER_STATUS_",
    CUSOLVER_STATUS_SUCCESS=0,
)
class CusolverError(GpuError): ...


@_declare(
    "cufft", "cuFFT", "CUDA", "cufftResult", "cufftResult_t", prefix="CUFFT_", CUFFT_SUCCESS=0
)
class CufftError(GpuError): ...


@_declare("nccl", "NCCL", "CUDA", "ncclResult_t", prefix="nccl", ncclSuccess=0)
class NcclError(GpuError): ...


@_declare("nvml", "NVML", "CUDA", "nvmlReturn_t", prefix="NVML_ERROR_", NVML_SUCCESS=0)
class NvmlError(GpuError): ...


@_declare("hip", "the HIP runtime", "HIP", "hipError_t", prefix="hipError", hipSuccess=0)
class HipError(GpuError): ...


@_declare("hiprtc", "hipRTC", "HIP", "hiprtcResult", prefix="HIPRTC_ERROR_", HIPRTC_SUCCESS=0)
class HiprtcError(GpuError): ...


@_declare(
    "rocblas",
    "rocBLAS",
    "HIP",
    "rocblas_status",
    prefix="rocblas_status_",
    rocblas_status_success=0,
    rocblas_status_perf_degraded=7,
    rocblas_status_size_increased=9,
    rocblas_status_size_unchanged=10,
    rocblas_status_continue=12,
)
class RocblasError(GpuError): ...


@_declare(
    "hipblas",
    "hipBLAS",
    "HIP",
    "hipblasStatus_t",
    prefix="HIPBLAS_STATUS_",
    HIPBLAS_STATUS_SUCCESS=0,
)
class HipblasError(GpuError): ...


@_declare(
    "miopen",
    "MIOpen",
    "HIP",
    "miopenStatus_t",
    prefix="miopenStatus",
    miopenStatusSuccess=0,
    miopenStatusGpuOperationsSkipped=9,
)
class MiopenError(GpuError): ...


@_declare("rccl", "RCCL", "HIP", "ncclResult_t", prefix="nccl", ncclSuccess=0)
class RcclError(GpuError): ...


@_declare(
    "hipfft", "hipFFT", "HIP", "hipfftResult", "hipfftResult_t", prefix="HIPFFT_", HIPFFT_SUCCESS=0
)
class HipfftError(GpuError): ...


@_declare(
    "hiprand",
    "hipRAND",
    "HIP",
    "hiprandStatus",
    "hiprandStatus_t",
    prefix="HIPRAND_STATUS_",
    HIPRAND_STATUS_SUCCESS=0,
)
class HiprandError(GpuError): ...


@_declare(
    "hipsparse",
    "hipSPARSE",
    "HIP",
    "hipsparseStatus_t",
    prefix="HIPSPARSE_STATUS_",
    HIPSPARSE_STATUS_SUCCESS=0,
)
class HipsparseError(GpuError): ...


@_declare(
    "hipsolver",
    "hipSOLVER",
    "HIP",
    "hipsolverStatus_t",
    prefix="HIPSOLVER_STATUS_",
    HIPSOLVER_STATUS_SUCCESS=0,
)
class HipsolverError(GpuError): ...
