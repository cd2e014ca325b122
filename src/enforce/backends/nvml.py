"""Statuses of NVML.

None is fatal: NVML sees every card of the node, and says nothing of this process's context.
"""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import NvmlError


class UninitializedError(
    NvmlError, _kinds.NotInitializedError, status_name="NVML_ERROR_UNINITIALIZED", code=1
):
    """nvmlInit has not been called, or nvmlShutdown has."""


class InvalidArgumentError(
    NvmlError, _kinds.InvalidCallError, status_name="NVML_ERROR_INVALID_ARGUMENT", code=2
):
    """A handle, index or pointer is not acceptable."""


class NotSupportedError(
    NvmlError, _kinds.UnsupportedError, status_name="NVML_ERROR_NOT_SUPPORTED", code=3
):
    """This GPU does not offer the query or setting."""

    hint = "Consumer, virtual and partitioned GPUs each lack some queries: allow this status."


class NoPermissionError(
    NvmlError, _kinds.UnsupportedError, status_name="NVML_ERROR_NO_PERMISSION", code=4
):
    """This user may not do that."""

    recovery = _Recovery.fix_setup
    hint = "Most settings need root."


class AlreadyInitializedError(
    NvmlError, _kinds.InvalidCallError, status_name="NVML_ERROR_ALREADY_INITIALIZED", code=5
):
    """The library was started twice, which only old releases refuse."""


class NotFoundError(NvmlError, _kinds.InvalidCallError, status_name="NVML_ERROR_NOT_FOUND", code=6):
    """Nothing matches what was searched for."""


class InsufficientSizeError(
    NvmlError, _kinds.InvalidCallError, status_name="NVML_ERROR_INSUFFICIENT_SIZE", code=7
):
    """The buffer is too small for the answer."""

    hint = "Call again with the count that came back."


class InsufficientPowerError(
    NvmlError, _kinds.HardwareError, status_name="NVML_ERROR_INSUFFICIENT_POWER", code=8
):
    """A GPU's power cables are not properly connected."""

    recovery = _Recovery.fix_setup
    hint = "Stop using that card until its cables have been checked."


class DriverNotLoadedError(
    NvmlError, _kinds.DriverError, status_name="NVML_ERROR_DRIVER_NOT_LOADED", code=9
):
    """The NVIDIA kernel module is not running."""

    hint = "Install the driver, or reboot after a kernel update."


class TimeoutError(NvmlError, _kinds.TimedOutError, status_name="NVML_ERROR_TIMEOUT", code=10):
    """Nothing happened within the time given."""


class IrqIssueError(NvmlError, _kinds.HardwareError, status_name="NVML_ERROR_IRQ_ISSUE", code=11):
    """The kernel module has trouble with a GPU's interrupts."""

    recovery = _Recovery.fix_setup
    hint = "Stop using that card, and read the kernel log."


class LibraryNotFoundError(
    NvmlError, _kinds.DriverError, status_name="NVML_ERROR_LIBRARY_NOT_FOUND", code=12
):
    """The NVML library itself could not be loaded."""

    hint = "It comes with the driver: install one, or give the container GPU access."


class FunctionNotFoundError(
    NvmlError, _kinds.DriverError, status_name="NVML_ERROR_FUNCTION_NOT_FOUND", code=13
):
    """The installed NVML is older than this function."""


class CorruptedInforomError(
    NvmlError, _kinds.HardwareError, status_name="NVML_ERROR_CORRUPTED_INFOROM", code=14
):
    """The card's stored configuration is damaged."""

    recovery = _Recovery.fix_setup
    hint = "The card may still compute, but its error records cannot be trusted: have it serviced."


class GpuIsLostError(
    NvmlError, _kinds.HardwareError, status_name="NVML_ERROR_GPU_IS_LOST", code=15
):
    """The GPU no longer answers on its bus."""

    recovery = _Recovery.fix_setup
    hint = "Exclude this node, and check its cooling, power and firmware."


class ResetRequiredError(
    NvmlError, _kinds.HardwareError, status_name="NVML_ERROR_RESET_REQUIRED", code=16
):
    """The GPU cannot be used until it is reset."""

    recovery = _Recovery.fix_setup
    hint = "End the processes that use it, then run nvidia-smi --gpu-reset, or reboot."


class OperatingSystemError(
    NvmlError, _kinds.DriverError, status_name="NVML_ERROR_OPERATING_SYSTEM", code=17
):
    """The operating system refused or failed the request."""

    hint = "Check that the container or cgroup may use the device."


class LibRmVersionMismatchError(
    NvmlError, _kinds.DriverError, status_name="NVML_ERROR_LIB_RM_VERSION_MISMATCH", code=18
):
    """The NVML library and the kernel module are of different versions."""

    hint = "The driver was upgraded under a running system: reboot."


class InUseError(NvmlError, _kinds.BusyError, status_name="NVML_ERROR_IN_USE", code=19):
    """Other work on the GPU prevents this."""


class MemoryError(NvmlError, _kinds.OutOfMemoryError, status_name="NVML_ERROR_MEMORY", code=20):
    """CUDA out of memory. NVML had too little memory for the request."""


class NoDataError(NvmlError, _kinds.UnsupportedError, status_name="NVML_ERROR_NO_DATA", code=21):
    """There is nothing to report for this query."""


class VgpuEccNotSupportedError(
    NvmlError, _kinds.UnsupportedError, status_name="NVML_ERROR_VGPU_ECC_NOT_SUPPORTED", code=22
):
    """This virtual GPU operation needs ECC to be off."""

    recovery = _Recovery.fix_setup


class InsufficientResourcesError(
    NvmlError, _kinds.BusyError, status_name="NVML_ERROR_INSUFFICIENT_RESOURCES", code=23
):
    """Something other than memory has run out."""

    recovery = _Recovery.fix_setup


class FreqNotSupportedError(
    NvmlError, _kinds.UnsupportedError, status_name="NVML_ERROR_FREQ_NOT_SUPPORTED", code=24
):
    """The GPU cannot run at that clock rate."""


class ArgumentVersionMismatchError(
    NvmlError, _kinds.InvalidCallError, status_name="NVML_ERROR_ARGUMENT_VERSION_MISMATCH", code=25
):
    """The version field of a structure is not one that this library knows."""


class DeprecatedError(
    NvmlError, _kinds.UnsupportedError, status_name="NVML_ERROR_DEPRECATED", code=26
):
    """This function has been withdrawn."""


class NotReadyError(NvmlError, _kinds.BusyError, status_name="NVML_ERROR_NOT_READY", code=27):
    """The system cannot serve the request yet."""


class GpuNotFoundError(
    NvmlError, _kinds.NoDeviceError, status_name="NVML_ERROR_GPU_NOT_FOUND", code=28
):
    """The driver manages no GPU."""


class InvalidStateError(
    NvmlError, _kinds.InvalidCallError, status_name="NVML_ERROR_INVALID_STATE", code=29
):
    """The object is in the wrong state for this call."""


class ResetTypeNotSupportedError(
    NvmlError, _kinds.UnsupportedError, status_name="NVML_ERROR_RESET_TYPE_NOT_SUPPORTED", code=30
):
    """This GPU cannot be reset in that way."""


class UnknownError(NvmlError, _kinds.InternalError, status_name="NVML_ERROR_UNKNOWN", code=999):
    """The driver failed and gave no reason."""

    hint = (
        "In a container that used to work, its access to the device may have been revoked: "
        "restart it."
    )
