"""One class for each library that ships in the catalog, with what is special about it."""

from enforce._catalog import declarations  # noqa: F401 (reads the class statements)
from enforce._catalog.registry import Facts
from enforce._errors import GpuError

_UNLOADING = 4
_NCCL = Facts(
    "NCCL",
    "CUDA",
    prefix="nccl",
    sonames=("libnccl.so.2",),
    is_collective=True,
    text_function="ncclGetLastError",
    system_error_code=2,
)


class CudaError(
    GpuError,
    library="cuda",
    status_type="cudaError_t",
    success={"cudaSuccess": 0},
    _facts=Facts(
        "the CUDA runtime",
        "CUDA",
        prefix="cudaError",
        sonames=("libcudart.so.13", "libcudart.so.12", "libcudart.so.11.0"),
        has_last_error_slot=True,
        uses_driver_log=True,
        unloading_code=_UNLOADING,
    ),
): ...


class CudaDriverError(
    GpuError,
    library="cuda_driver",
    status_type="CUresult",
    success={"CUDA_SUCCESS": 0},
    _facts=Facts(
        "the CUDA driver API",
        "CUDA",
        prefix="CUDA_ERROR_",
        sonames=("libcuda.so.1",),
        uses_driver_log=True,
        unloading_code=_UNLOADING,
    ),
): ...


class NvrtcError(
    GpuError,
    library="nvrtc",
    status_type="nvrtcResult",
    success={"NVRTC_SUCCESS": 0},
    _facts=Facts("NVRTC", "CUDA", prefix="NVRTC_ERROR_", uses_current_device=False),
): ...


class CublasError(
    GpuError,
    library="cublas",
    status_type="cublasStatus_t",
    success={"CUBLAS_STATUS_SUCCESS": 0},
    _facts=Facts("cuBLAS", "CUDA", prefix="CUBLAS_STATUS_"),
): ...


class CudnnError(
    GpuError,
    library="cudnn",
    status_type="cudnnStatus_t",
    success={"CUDNN_STATUS_SUCCESS": 0},
    _facts=Facts(
        "cuDNN",
        "CUDA",
        prefix="CUDNN_STATUS_",
        sonames=("libcudnn.so.9",),
        text_function="cudnnGetLastErrorString",
    ),
): ...


class CurandError(
    GpuError,
    library="curand",
    status_type=("curandStatus", "curandStatus_t"),
    success={"CURAND_STATUS_SUCCESS": 0},
    _facts=Facts("cuRAND", "CUDA", prefix="CURAND_STATUS_"),
): ...


class CusparseError(
    GpuError,
    library="cusparse",
    status_type="cusparseStatus_t",
    success={"CUSPARSE_STATUS_SUCCESS": 0},
    _facts=Facts("cuSPARSE", "CUDA", prefix="CUSPARSE_STATUS_"),
): ...


class CusolverError(
    GpuError,
    library="cusolver",
    status_type="cusolverStatus_t",
    success={"CUSOLVER_STATUS_SUCCESS": 0},
    _facts=Facts("cuSOLVER", "CUDA", prefix="CUSOLVER_STATUS_"),
): ...


class CufftError(
    GpuError,
    library="cufft",
    status_type=("cufftResult", "cufftResult_t"),
    success={"CUFFT_SUCCESS": 0},
    _facts=Facts("cuFFT", "CUDA", prefix="CUFFT_"),
): ...


class NcclError(
    GpuError, library="nccl", status_type="ncclResult_t", success={"ncclSuccess": 0}, _facts=_NCCL
): ...


class NvmlError(
    GpuError,
    library="nvml",
    status_type="nvmlReturn_t",
    success={"NVML_SUCCESS": 0},
    _facts=Facts("NVML", "CUDA", prefix="NVML_ERROR_", uses_current_device=False),
): ...


class CutensorError(
    GpuError,
    library="cutensor",
    status_type="cutensorStatus_t",
    success={"CUTENSOR_STATUS_SUCCESS": 0},
    _facts=Facts("cuTENSOR", "CUDA", prefix="CUTENSOR_STATUS_"),
): ...


class CufileError(
    GpuError,
    library="cufile",
    status_type="CUfileOpError",
    success={"CU_FILE_SUCCESS": 0},
    _facts=Facts("cuFile", "CUDA", prefix="CU_FILE_", driver_error_code=5011),
): ...


class NvjitlinkError(
    GpuError,
    library="nvjitlink",
    status_type="nvJitLinkResult",
    success={"NVJITLINK_SUCCESS": 0},
    _facts=Facts("nvJitLink", "CUDA", prefix="NVJITLINK_ERROR_", uses_current_device=False),
): ...


class NvjpegError(
    GpuError,
    library="nvjpeg",
    status_type="nvjpegStatus_t",
    success={"NVJPEG_STATUS_SUCCESS": 0},
    _facts=Facts("nvJPEG", "CUDA", prefix="NVJPEG_STATUS_"),
): ...


class CudssError(
    GpuError,
    library="cudss",
    status_type="cudssStatus_t",
    success={"CUDSS_STATUS_SUCCESS": 0},
    _facts=Facts("cuDSS", "CUDA", prefix="CUDSS_STATUS_"),
): ...


class CuptiError(
    GpuError,
    library="cupti",
    status_type="CUptiResult",
    success={"CUPTI_SUCCESS": 0},
    _facts=Facts("CUPTI", "CUDA", prefix="CUPTI_ERROR_"),
): ...


class NppError(
    GpuError,
    library="npp",
    status_type="NppStatus",
    success={"NPP_SUCCESS": 0, "NPP_NO_ERROR": 0},
    _facts=Facts(
        "NPP",
        "CUDA",
        prefix="NPP_",
        positive_is_warning=True,
        renumbered_codes=(-12, -13, -14, *range(-24, -15), -59, -62),
    ),
): ...


class CutlassError(
    GpuError,
    library="cutlass",
    success={"kSuccess": 0},
    _facts=Facts("CUTLASS", "CUDA", prefix="k", known_by="kErrorMisalignedOperand"),
): ...


class HipError(
    GpuError,
    library="hip",
    status_type="hipError_t",
    success={"hipSuccess": 0},
    _facts=Facts(
        "the HIP runtime",
        "HIP",
        prefix="hipError",
        sonames=("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"),
        counterpart_of=("cuda", "cuda_driver"),
        # From ROCm 7 a dead device gives one of these to every call. A refused launch gives 719.
        ambiguous_codes=(1, 218, 300, 719, 999),
        has_last_error_slot=True,
        unloading_code=_UNLOADING,
    ),
): ...


class HiprtcError(
    GpuError,
    library="hiprtc",
    status_type="hiprtcResult",
    success={"HIPRTC_SUCCESS": 0},
    _facts=Facts(
        "hipRTC",
        "HIP",
        prefix="HIPRTC_ERROR_",
        uses_current_device=False,
        counterpart_of=("nvrtc",),
    ),
): ...


class RocblasError(
    GpuError,
    library="rocblas",
    status_type="rocblas_status",
    success={
        "rocblas_status_success": 0,
        "rocblas_status_perf_degraded": 7,
        "rocblas_status_size_increased": 9,
        "rocblas_status_size_unchanged": 10,
        "rocblas_status_continue": 12,
    },
    _facts=Facts("rocBLAS", "HIP", prefix="rocblas_status_"),
): ...


class HipblasError(
    GpuError,
    library="hipblas",
    status_type="hipblasStatus_t",
    success={"HIPBLAS_STATUS_SUCCESS": 0},
    _facts=Facts("hipBLAS", "HIP", prefix="HIPBLAS_STATUS_", counterpart_of=("cublas",)),
): ...


class MiopenError(
    GpuError,
    library="miopen",
    status_type="miopenStatus_t",
    success={"miopenStatusSuccess": 0, "miopenStatusGpuOperationsSkipped": 9},
    _facts=Facts("MIOpen", "HIP", prefix="miopenStatus", counterpart_of=("cudnn",)),
): ...


class RcclError(
    GpuError,
    library="rccl",
    status_type="ncclResult_t",
    success={"ncclSuccess": 0},
    _facts=_NCCL._replace(
        title="RCCL",
        platform="HIP",
        sonames=("librccl.so.1",),
        counterpart_of=("nccl",),
        shares_type_with="nccl",
    ),
): ...


class HipfftError(
    GpuError,
    library="hipfft",
    status_type=("hipfftResult", "hipfftResult_t"),
    success={"HIPFFT_SUCCESS": 0},
    _facts=Facts("hipFFT", "HIP", prefix="HIPFFT_", counterpart_of=("cufft",)),
): ...


class HiprandError(
    GpuError,
    library="hiprand",
    status_type=("hiprandStatus", "hiprandStatus_t"),
    success={"HIPRAND_STATUS_SUCCESS": 0},
    _facts=Facts("hipRAND", "HIP", prefix="HIPRAND_STATUS_", counterpart_of=("curand",)),
): ...


class HipsparseError(
    GpuError,
    library="hipsparse",
    status_type="hipsparseStatus_t",
    success={"HIPSPARSE_STATUS_SUCCESS": 0},
    _facts=Facts("hipSPARSE", "HIP", prefix="HIPSPARSE_STATUS_", counterpart_of=("cusparse",)),
): ...


class HipsolverError(
    GpuError,
    library="hipsolver",
    status_type="hipsolverStatus_t",
    success={"HIPSOLVER_STATUS_SUCCESS": 0},
    _facts=Facts("hipSOLVER", "HIP", prefix="HIPSOLVER_STATUS_", counterpart_of=("cusolver",)),
): ...


class RocrandError(
    GpuError,
    library="rocrand",
    status_type="rocrand_status",
    success={"ROCRAND_STATUS_SUCCESS": 0},
    _facts=Facts("rocRAND", "HIP", prefix="ROCRAND_STATUS_"),
): ...


class RocsparseError(
    GpuError,
    library="rocsparse",
    status_type="rocsparse_status",
    success={"rocsparse_status_success": 0, "rocsparse_status_continue": 14},
    _facts=Facts("rocSPARSE", "HIP", prefix="rocsparse_status_"),
): ...


class HsaError(
    GpuError,
    library="hsa",
    status_type="hsa_status_t",
    success={"HSA_STATUS_SUCCESS": 0, "HSA_STATUS_INFO_BREAK": 1, "HSA_STATUS_CU_MASK_REDUCED": 44},
    _facts=Facts("the HSA runtime", "HIP", prefix="HSA_STATUS_ERROR"),
): ...
