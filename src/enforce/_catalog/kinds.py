"""One class for each kind."""

from enforce._base.taxonomy import Kind, Recovery
from enforce._errors import CheckError, Error, GpuError


class OutOfMemoryError(GpuError, MemoryError):
    """An allocation did not fit."""

    kind = Kind.out_of_memory
    recovery = Recovery.free_memory
    summary = "CUDA out of memory."


class KernelFaultError(GpuError):
    """An illegal address, a device assert or another failure inside a kernel."""

    kind = Kind.kernel_fault
    recovery = Recovery.restart_process
    summary = "A kernel faulted while it ran."


class HardwareError(GpuError):
    """An ECC or NVLink fault, or a lost GPU."""

    kind = Kind.hardware
    recovery = Recovery.replace_device
    summary = "The GPU hardware failed."


class NoDeviceError(GpuError):
    """No GPU is visible, or the ordinal names none."""

    kind = Kind.no_device
    recovery = Recovery.fix_setup
    summary = "The GPU that was asked for is not there."


class DriverError(GpuError):
    """The driver is missing, too old, mismatched or not ready."""

    kind = Kind.driver
    recovery = Recovery.fix_setup
    summary = "The GPU driver cannot be used."


class ArchMismatchError(GpuError):
    """The code was built for another architecture."""

    kind = Kind.arch_mismatch
    recovery = Recovery.fix_setup
    summary = "The program holds no code for this GPU."


class CompilationError(GpuError):
    """A compile or link at run time failed."""

    kind = Kind.compilation
    recovery = Recovery.fix_call
    summary = "GPU code failed to compile or link."


class CaptureError(GpuError):
    """Something illegal was done during a graph capture."""

    kind = Kind.capture
    recovery = Recovery.fix_call
    summary = "This is not allowed during a graph capture."


class CommunicationError(GpuError):
    """The network or shared memory failed, or a peer was lost."""

    kind = Kind.communication
    recovery = Recovery.new_communicator
    summary = "Communication between GPUs or processes failed."


class InvalidCallError(GpuError):
    """A bad value, handle or order of calls."""

    kind = Kind.invalid_call
    recovery = Recovery.fix_call
    summary = "The library refused the call."


class TimedOutError(GpuError):
    """A time limit passed."""

    kind = Kind.timed_out
    recovery = Recovery.retry
    summary = "The operation ran out of time."


class BusyError(GpuError):
    """Something else holds what the call needs."""

    kind = Kind.busy
    recovery = Recovery.retry
    summary = "A resource is in use."


class NotReadyError(GpuError):
    """Work is still running: poll with `ready`."""

    kind = Kind.not_ready
    recovery = Recovery.wait
    summary = "The work has not finished."


class NotInitializedError(GpuError):
    """A library or context was not set up, or is already gone."""

    kind = Kind.not_initialized
    recovery = Recovery.fix_call
    summary = "The library or context is not initialised."


class UnsupportedError(GpuError):
    """This device, platform or release cannot do it."""

    kind = Kind.unsupported
    recovery = Recovery.fix_call
    summary = "The operation is not supported here."


class InternalError(GpuError):
    """Any other failure, and statuses newer than the catalog."""

    kind = Kind.internal
    recovery = Recovery.fix_setup
    summary = "The library failed without naming a cause."


class InvalidArgumentError(CheckError, ValueError):
    kind = Kind.invalid_argument
    summary = "An argument has a wrong value."


class InvalidTypeError(CheckError, TypeError):
    kind = Kind.invalid_type
    summary = "A value has a wrong type."


class OutOfRangeError(CheckError, IndexError):
    kind = Kind.out_of_range
    summary = "An index is out of range."


class NotFoundError(CheckError, LookupError):
    kind = Kind.not_found
    summary = "Something that is needed is missing."


class UnimplementedError(CheckError, NotImplementedError):
    kind = Kind.unimplemented
    summary = "This is not implemented."


class PreconditionError(CheckError, RuntimeError):
    kind = Kind.precondition
    summary = "A precondition does not hold."


class AlreadyExistsError(CheckError, RuntimeError):
    kind = Kind.already_exists
    summary = "This already exists."


class PermissionDeniedError(CheckError, RuntimeError):
    kind = Kind.permission_denied
    summary = "This is not permitted."


KIND_CLASSES: dict[Kind, type[Error]] = {
    cls.kind: cls
    for cls in (*GpuError.__subclasses__(), *CheckError.__subclasses__())
    if "kind" in vars(cls)
}
