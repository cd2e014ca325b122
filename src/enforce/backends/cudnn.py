"""Statuses of cuDNN."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CudnnError


# cuDNN 8's status. cuDNN 9 splits it into the two subclasses below.
class AllocFailedError(
    CudnnError, _kinds.OutOfMemoryError, status_name="CUDNN_STATUS_ALLOC_FAILED", code=2
):
    """CUDA out of memory. The library could not allocate on the GPU or on the host."""

    hint = "Another process may hold the card: look at nvidia-smi."


class NotInitializedError(
    CudnnError,
    _kinds.NotInitializedError,
    status_name="CUDNN_STATUS_NOT_INITIALIZED",
    code=1001,
    old_code=1,
):
    """The library could not start."""

    recovery = _Recovery.fix_setup
    hint = (
        "Seldom a missing call: the driver is usually absent or too old, or the GPU is full when "
        "the handle is made."
    )


class SublibraryVersionMismatchError(
    CudnnError,
    _kinds.DriverError,
    status_name="CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH",
    code=1002,
    aliases=("CUDNN_STATUS_VERSION_MISMATCH",),
    old_code=14,
):
    """The library's parts are of different versions."""

    hint = "Two installations are mixed: leave one on the library search path."


class SerializationVersionMismatchError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_SERIALIZATION_VERSION_MISMATCH",
    code=1003,
):
    """This serialised plan was written by another version."""

    hint = "Build the plan again."


class DeprecatedError(
    CudnnError, _kinds.UnsupportedError, status_name="CUDNN_STATUS_DEPRECATED", code=1004
):
    """A function that is due for removal was used."""


class LicenseError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_LICENSE_ERROR",
    code=1005,
    old_code=10,
):
    """The licence that this feature needs could not be confirmed."""

    recovery = _Recovery.fix_setup


class RuntimeInProgressError(
    CudnnError,
    _kinds.NotReadyError,
    status_name="CUDNN_STATUS_RUNTIME_IN_PROGRESS",
    code=1006,
    old_code=12,
):
    """The kernels that were asked about are still running."""


class RuntimeFpOverflowError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_RUNTIME_FP_OVERFLOW",
    code=1007,
    old_code=13,
):
    """A value overflowed while the kernels ran."""


class SublibraryLoadingFailedError(
    CudnnError, _kinds.DriverError, status_name="CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED", code=1008
):
    """One of the library's parts could not be loaded."""

    hint = "Put the folder that holds all the libcudnn files on the library search path."


class BadParamError(
    CudnnError, _kinds.InvalidCallError, status_name="CUDNN_STATUS_BAD_PARAM", code=2000, old_code=3
):
    """An argument or descriptor is not acceptable."""

    hint = (
        "Check that shapes, strides and data types agree. CUDNN_LOGLEVEL_DBG=2 with "
        "CUDNN_LOGDEST_DBG=stderr logs the reason."
    )


class InvalidValueError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_INVALID_VALUE",
    code=2001,
    old_code=5,
):
    """A value is outside what this call accepts."""


class BadParamNullPointerError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_NULL_POINTER",
    code=2002,
):
    """A pointer that the call needs is null."""


class BadParamMisalignedPointerError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_MISALIGNED_POINTER",
    code=2003,
):
    """A buffer does not start on the boundary that the kernel needs."""


class BadParamNotFinalizedError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED",
    code=2004,
):
    """A descriptor was used before cudnnBackendFinalize was called on it."""


class BadParamOutOfBoundError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_OUT_OF_BOUND",
    code=2005,
):
    """An index or value is beyond its allowed range."""


class BadParamSizeInsufficientError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_SIZE_INSUFFICIENT",
    code=2006,
):
    """A buffer or workspace is too small."""


class BadParamStreamMismatchError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_STREAM_MISMATCH",
    code=2007,
):
    """The handle's stream is not the one that the operation expects."""


class BadParamShapeMismatchError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_SHAPE_MISMATCH",
    code=2008,
):
    """The tensors' dimensions do not agree with each other."""


class BadParamDuplicatedEntriesError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_DUPLICATED_ENTRIES",
    code=2009,
):
    """Something that must be unique, such as a tensor's id, appears twice."""


class BadParamAttributeTypeError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE",
    code=2010,
):
    """An attribute was read or set as the wrong type."""


class BadParamCudaGraphMismatchError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_CUDA_GRAPH_MISMATCH",
    code=2011,
):
    """The CUDA graph to update was not made from this plan."""


class BadParamDescriptorTypeError(
    CudnnError,
    _kinds.InvalidCallError,
    status_name="CUDNN_STATUS_BAD_PARAM_DESCRIPTOR_TYPE",
    code=2012,
):
    """A descriptor of another sort was expected."""


class NotSupportedError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED",
    code=3000,
    old_code=9,
):
    """No kernel handles this combination of shapes, types and layouts."""

    hint = (
        "Make the tensors contiguous, try a smaller batch, and check that cuDNN suits the toolkit."
    )


class NotSupportedGraphPatternError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_GRAPH_PATTERN",
    code=3001,
):
    """No engine can run this arrangement of operations."""


class NotSupportedShapeError(
    CudnnError, _kinds.UnsupportedError, status_name="CUDNN_STATUS_NOT_SUPPORTED_SHAPE", code=3002
):
    """The engine cannot handle tensors of these dimensions."""


class NotSupportedDataTypeError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE",
    code=3003,
):
    """The engine cannot handle this element type."""


class NotSupportedLayoutError(
    CudnnError, _kinds.UnsupportedError, status_name="CUDNN_STATUS_NOT_SUPPORTED_LAYOUT", code=3004
):
    """The engine cannot handle these strides."""

    hint = "Make the tensors contiguous."


class NotSupportedIncompatibleCudaDriverError(
    CudnnError,
    _kinds.DriverError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER",
    code=3005,
):
    """The engine needs another version of the driver."""

    hint = "Update the driver."


class NotSupportedIncompatibleCudartError(
    CudnnError,
    _kinds.DriverError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDART",
    code=3006,
):
    """The engine needs another version of the CUDA runtime."""


class NotSupportedArchMismatchError(
    CudnnError,
    _kinds.ArchMismatchError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH",
    code=3007,
    aliases=("CUDNN_STATUS_ARCH_MISMATCH",),
    old_code=6,
):
    """This GPU lacks a feature that the engine needs."""

    hint = "Use a cuDNN release that lists this card."


class NotSupportedRuntimePrerequisiteMissingError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING",
    code=3008,
    aliases=("CUDNN_STATUS_RUNTIME_PREREQUISITE_MISSING",),
    old_code=11,
):
    """A library that is needed at run time, such as NVRTC, was not found."""

    recovery = _Recovery.fix_setup


class NotSupportedSublibraryUnavailableError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE",
    code=3009,
):
    """The part of cuDNN that has this feature is not installed."""

    recovery = _Recovery.fix_setup


class NotSupportedSharedMemoryInsufficientError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_SHARED_MEMORY_INSUFFICIENT",
    code=3010,
):
    """The engine needs more shared memory than this GPU has."""


class NotSupportedPaddingError(
    CudnnError, _kinds.UnsupportedError, status_name="CUDNN_STATUS_NOT_SUPPORTED_PADDING", code=3011
):
    """The engine cannot handle this padding."""


class NotSupportedBadLaunchParamError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_BAD_LAUNCH_PARAM",
    code=3012,
):
    """The problem would need a launch beyond the GPU's limits."""


class NotSupportedCudaGraphNativeApiError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_CUDA_GRAPH_NATIVE_API",
    code=3013,
):
    """The engine cannot write itself into a CUDA graph directly."""

    hint = "Capture the stream instead."


class NotSupportedInvalidDynamicShapeError(
    CudnnError,
    _kinds.UnsupportedError,
    status_name="CUDNN_STATUS_NOT_SUPPORTED_INVALID_DYNAMIC_SHAPE",
    code=3014,
):
    """The plan cannot run with the shapes given at run time."""


class InternalError(
    CudnnError,
    _kinds.InternalError,
    status_name="CUDNN_STATUS_INTERNAL_ERROR",
    code=4000,
    old_code=4,
):
    """An operation inside the library failed."""

    hint = (
        "When the handle is made, this usually means a full GPU. In TensorFlow, switch on memory "
        "growth."
    )


class InternalErrorCompilationFailedError(
    CudnnError,
    _kinds.CompilationError,
    status_name="CUDNN_STATUS_INTERNAL_ERROR_COMPILATION_FAILED",
    code=4001,
):
    """A kernel that the library generated did not compile."""

    recovery = _Recovery.fix_setup
    hint = "Check that NVRTC is of the toolkit release that cuDNN was built for."


class InternalErrorUnexpectedValueError(
    CudnnError,
    _kinds.InternalError,
    status_name="CUDNN_STATUS_INTERNAL_ERROR_UNEXPECTED_VALUE",
    code=4002,
):
    """The library found its own state inconsistent."""


class InternalErrorHostAllocationFailedError(
    AllocFailedError, status_name="CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED", code=4003
):
    """CUDA out of memory. The library ran out of host memory, not the GPU's."""

    hint = "Look at the machine's memory and the container's limit."


class InternalErrorDeviceAllocationFailedError(
    AllocFailedError, status_name="CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", code=4004
):
    """CUDA out of memory. The library could not allocate on the GPU."""

    hint = "Another process may hold the card: look at nvidia-smi."


class InternalErrorBadLaunchParamError(
    CudnnError,
    _kinds.InternalError,
    status_name="CUDNN_STATUS_INTERNAL_ERROR_BAD_LAUNCH_PARAM",
    code=4005,
):
    """The library chose a launch that the GPU refused."""


class InternalErrorTextureCreationFailedError(
    CudnnError,
    _kinds.InternalError,
    status_name="CUDNN_STATUS_INTERNAL_ERROR_TEXTURE_CREATION_FAILED",
    code=4006,
    aliases=("CUDNN_STATUS_MAPPING_ERROR",),
    old_code=7,
):
    """The library could not reach GPU memory through a texture."""

    hint = "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."


class ExecutionFailedError(
    CudnnError,
    _kinds.InternalError,
    status_name="CUDNN_STATUS_EXECUTION_FAILED",
    code=5000,
    old_code=8,
):
    """One of the library's kernels could not run."""

    hint = "Look for an earlier kernel fault, a full GPU, and a toolkit older than the card."


class ExecutionFailedCudaDriverError(
    CudnnError,
    _kinds.InternalError,
    status_name="CUDNN_STATUS_EXECUTION_FAILED_CUDA_DRIVER",
    code=5001,
):
    """A driver call failed while the library ran its work."""


class ExecutionFailedCublasError(
    CudnnError, _kinds.InternalError, status_name="CUDNN_STATUS_EXECUTION_FAILED_CUBLAS", code=5002
):
    """A cuBLAS call failed while the library ran its work."""


class ExecutionFailedCudartError(
    CudnnError, _kinds.InternalError, status_name="CUDNN_STATUS_EXECUTION_FAILED_CUDART", code=5003
):
    """A CUDA runtime call failed while the library ran its work."""


class ExecutionFailedCurandError(
    CudnnError, _kinds.InternalError, status_name="CUDNN_STATUS_EXECUTION_FAILED_CURAND", code=5004
):
    """A cuRAND call failed while the library ran its work."""


VersionMismatchError = SublibraryVersionMismatchError
ArchMismatchError = NotSupportedArchMismatchError
RuntimePrerequisiteMissingError = NotSupportedRuntimePrerequisiteMissingError
MappingError = InternalErrorTextureCreationFailedError
