"""The vendors' functions that look as if they returned a status, and do not."""

import re

# C functions that return a string, a number or nothing. Through ctypes each looks like a status.
_NO_STATUS = r"""(cuda|nvrtc|cublas(Lt)?|cusparse|cudnn|nccl|hip|hiprtc|hipsparse|miopen)
        Get(Last)?(Error|Status)(Name|String)
    | cudnnGet(Cudart|MaxDevice)?Version | cublas(Lt)?GetCudartVersion | cublasLtGetVersion
    | cublasXerbla | cublasLtDisableCpuInstructionsSetMask
    | (cu|hip)sparseGetMat(Type|FillMode|DiagType|IndexBase)
    | (cuda|hip)CreateChannelDesc | nvmlErrorString
    | ncclGetLastError | ncclResetDebugInit | ncclParamDumpAll
    | hipApiName | hipKernelNameRef(ByPtr)? | hipGetStreamDeviceId | hipGetCmdName
    | hipblasStatusToString | rocblas_status_to_string | rocblas_initialize | rocblas_abort
    | rocblas_is_(device_memory_size_query|(user_)?managing_device_memory)
    | cutensorGet(ErrorString|(Cudart)?Version) | nppGetLibVersion | npp[is](Malloc_\w+|Free)
    | cuFile(Readv?|Writev?|UseCount|HandleDeregister|BatchIODestroy)
    | rocsparse_get_(mat_(type|diag_type|fill_mode|index_base|storage_mode)|status_\w+)
    | hsa_queue_(add|cas|load|store)_\w+ | hsa_signal_(?!create|destroy|group)\w+
    | hsa_amd_signal_wait_(any|all) | rocblas_pointer_to_mode"""


def returns_no_status(function: str) -> bool:
    return re.fullmatch(_NO_STATUS, function, re.VERBOSE) is not None
