"""Statuses of cuFile."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CufileError


class DriverNotInitializedError(
    CufileError, _kinds.DriverError, status_name="CU_FILE_DRIVER_NOT_INITIALIZED", code=5001
):
    """The nvidia-fs kernel module is not loaded, or the library could not start."""

    hint = (
        "Load the module, or set allow_compat_mode in cufile.json. The file cufile.log says more."
    )


class DriverInvalidPropsError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_DRIVER_INVALID_PROPS", code=5002
):
    """A setting of the library is not acceptable."""

    recovery = _Recovery.fix_setup
    hint = "Check cufile.json."


class DriverUnsupportedLimitError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_DRIVER_UNSUPPORTED_LIMIT", code=5003
):
    """A size or limit that was set is out of range."""


class DriverVersionMismatchError(
    CufileError, _kinds.DriverError, status_name="CU_FILE_DRIVER_VERSION_MISMATCH", code=5004
):
    """The library and the nvidia-fs kernel module do not suit each other."""

    hint = "Install both from one release."


class DriverVersionReadError(
    CufileError, _kinds.DriverError, status_name="CU_FILE_DRIVER_VERSION_READ_ERROR", code=5005
):
    """The nvidia-fs kernel module did not give its version."""


class DriverClosingError(
    CufileError, _kinds.NotInitializedError, status_name="CU_FILE_DRIVER_CLOSING", code=5006
):
    """The library is shutting down, or is not open."""

    hint = "Call cuFileDriverOpen first, and close it only after the last use."


class PlatformNotSupportedError(
    CufileError, _kinds.UnsupportedError, status_name="CU_FILE_PLATFORM_NOT_SUPPORTED", code=5007
):
    """This machine cannot do GPUDirect Storage."""

    recovery = _Recovery.fix_setup
    hint = "gdscheck -p shows what it lacks."


class IoNotSupportedError(
    CufileError, _kinds.UnsupportedError, status_name="CU_FILE_IO_NOT_SUPPORTED", code=5008
):
    """This file cannot be used with GPUDirect Storage."""

    recovery = _Recovery.fix_setup
    hint = "Check its file system and mount options, or set allow_compat_mode in cufile.json."


class DeviceNotSupportedError(
    CufileError, _kinds.UnsupportedError, status_name="CU_FILE_DEVICE_NOT_SUPPORTED", code=5009
):
    """This GPU cannot do GPUDirect Storage."""

    recovery = _Recovery.fix_setup


class NvfsDriverError(
    CufileError, _kinds.DriverError, status_name="CU_FILE_NVFS_DRIVER_ERROR", code=5010
):
    """A request to the nvidia-fs kernel module failed."""

    hint = "Read the kernel log."


class CudaDriverCallError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_CUDA_DRIVER_ERROR", code=5011
):
    """A call to the GPU's driver failed inside the library."""

    hint = "This only wraps the real error, which is in the status's cu_err."


class CudaPointerInvalidError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_CUDA_POINTER_INVALID", code=5012
):
    """The pointer is not one to GPU memory."""


class CudaMemoryTypeInvalidError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_CUDA_MEMORY_TYPE_INVALID", code=5013
):
    """The library cannot use this sort of memory."""


class CudaPointerRangeError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_CUDA_POINTER_RANGE_ERROR", code=5014
):
    """The range runs past the end of the pointer's allocation."""


class CudaContextMismatchError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_CUDA_CONTEXT_MISMATCH", code=5015
):
    """The buffer belongs to another context than the current one."""


class InvalidMappingSizeError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_INVALID_MAPPING_SIZE", code=5016
):
    """The request is larger than the most that may be pinned."""


class InvalidMappingRangeError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_INVALID_MAPPING_RANGE", code=5017
):
    """The offset and size run past the registered buffer."""


class InvalidFileTypeError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_INVALID_FILE_TYPE", code=5018
):
    """The descriptor is of a sort of file that the library cannot use."""


class InvalidFileOpenFlagError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_INVALID_FILE_OPEN_FLAG", code=5019
):
    """The file was opened with a flag that the library does not allow."""


class DioNotSetError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_DIO_NOT_SET", code=5020
):
    """The file was opened without O_DIRECT."""


class InvalidValueError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_INVALID_VALUE", code=5022
):
    """An argument is not acceptable."""


class MemoryAlreadyRegisteredError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_MEMORY_ALREADY_REGISTERED", code=5023
):
    """This buffer is registered already."""


class MemoryNotRegisteredError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_MEMORY_NOT_REGISTERED", code=5024
):
    """This buffer is not registered."""


class PermissionDeniedError(
    CufileError, _kinds.UnsupportedError, status_name="CU_FILE_PERMISSION_DENIED", code=5025
):
    """This user may not open the file, or the kernel module's device."""

    recovery = _Recovery.fix_setup


class DriverAlreadyOpenError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_DRIVER_ALREADY_OPEN", code=5026
):
    """The library is open already."""

    hint = "Change its settings before cuFileDriverOpen."


class HandleNotRegisteredError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_HANDLE_NOT_REGISTERED", code=5027
):
    """This file is not registered."""


class HandleAlreadyRegisteredError(
    CufileError, _kinds.InvalidCallError, status_name="CU_FILE_HANDLE_ALREADY_REGISTERED", code=5028
):
    """This file is registered already."""


class DeviceNotFoundError(
    CufileError, _kinds.NoDeviceError, status_name="CU_FILE_DEVICE_NOT_FOUND", code=5029
):
    """The library found no such GPU."""


class InternalError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_INTERNAL_ERROR", code=5030
):
    """An operation inside the library failed."""

    hint = "The file cufile.log says more."


class GetnewfdFailedError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_GETNEWFD_FAILED", code=5031
):
    """The library could not get another file descriptor."""

    hint = "Check the limit on open files."


class NvfsSetupError(
    CufileError, _kinds.DriverError, status_name="CU_FILE_NVFS_SETUP_ERROR", code=5033
):
    """The nvidia-fs kernel module could not be set up."""


class IoDisabledError(
    CufileError, _kinds.UnsupportedError, status_name="CU_FILE_IO_DISABLED", code=5034
):
    """The configuration switches GPUDirect Storage off for this file."""

    recovery = _Recovery.fix_setup
    hint = "Check the lists of excluded mounts and devices in cufile.json."


class BatchSubmitFailedError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_BATCH_SUBMIT_FAILED", code=5035
):
    """The batch could not be submitted."""


class GpuMemoryPinningFailedError(
    CufileError, _kinds.OutOfMemoryError, status_name="CU_FILE_GPU_MEMORY_PINNING_FAILED", code=5036
):
    """CUDA out of memory. The library could not pin GPU memory."""

    hint = "Register less at once: the card's BAR1 size limits it."


class BatchFullError(CufileError, _kinds.BusyError, status_name="CU_FILE_BATCH_FULL", code=5037):
    """The batch's queue has no room left."""

    hint = "Collect the finished requests first."


class AsyncNotSupportedError(
    CufileError, _kinds.UnsupportedError, status_name="CU_FILE_ASYNC_NOT_SUPPORTED", code=5038
):
    """Reading and writing on a stream is not available here."""


class InternalBatchSetupError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_INTERNAL_BATCH_SETUP_ERROR", code=5039
):
    """The library failed to set up the batch this time."""

    recovery = _Recovery.retry


class InternalBatchSubmitError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_INTERNAL_BATCH_SUBMIT_ERROR", code=5040
):
    """The library failed to submit the batch this time."""

    recovery = _Recovery.retry


class InternalBatchGetstatusError(
    CufileError,
    _kinds.InternalError,
    status_name="CU_FILE_INTERNAL_BATCH_GETSTATUS_ERROR",
    code=5041,
):
    """The library failed to read the batch's progress this time."""

    recovery = _Recovery.retry


class InternalBatchCancelError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_INTERNAL_BATCH_CANCEL_ERROR", code=5042
):
    """The library failed to cancel the batch this time."""

    recovery = _Recovery.retry


class NomemError(
    CufileError, _kinds.OutOfMemoryError, status_name="CU_FILE_NOMEM_ERROR", code=5043
):
    """CUDA out of memory. The library could not allocate what it needs."""


class IoError(CufileError, _kinds.InternalError, status_name="CU_FILE_IO_ERROR", code=5044):
    """Reading or writing the file failed."""

    hint = "Read cufile.log and the kernel log."


class InternalBufRegisterError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_INTERNAL_BUF_REGISTER_ERROR", code=5045
):
    """The library failed to register the buffer."""


class HashOprError(
    CufileError, _kinds.InternalError, status_name="CU_FILE_HASH_OPR_ERROR", code=5046
):
    """The library failed to update one of its own tables."""


class InvalidContextError(
    CufileError, _kinds.NotInitializedError, status_name="CU_FILE_INVALID_CONTEXT_ERROR", code=5047
):
    """The library has no usable context for this call."""


class NvfsInternalDriverError(
    CufileError, _kinds.DriverError, status_name="CU_FILE_NVFS_INTERNAL_DRIVER_ERROR", code=5048
):
    """The nvidia-fs kernel module failed inside."""

    hint = "Read the kernel log."


class BatchNocompatError(
    CufileError, _kinds.UnsupportedError, status_name="CU_FILE_BATCH_NOCOMPAT_ERROR", code=5049
):
    """The batch needs compatibility mode, which is off."""

    recovery = _Recovery.fix_setup
    hint = "Set allow_compat_mode in cufile.json."
