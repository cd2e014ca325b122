"""Statuses of the HSA runtime."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import HsaError


class InvalidMemoryPoolError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_MEMORY_POOL", code=40
):
    """The memory pool is not a live one."""


class MemoryApertureViolationError(
    HsaError,
    _kinds.KernelFaultError,
    status_name="HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION",
    code=41,
):
    """A kernel used an address beyond any that is legal."""

    hint = (
        "Look for an index out of range in the inputs. AMD_SERIALIZE_KERNEL=3 with AMD_LOG_LEVEL=3 "
        "shows the kernel."
    )


class IllegalInstructionError(
    HsaError, _kinds.KernelFaultError, status_name="HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION", code=42
):
    """A kernel ran an instruction that this GPU does not have."""

    hint = (
        "Check that it was built for this card's gfx target, and that HSA_OVERRIDE_GFX_VERSION "
        "does not name another."
    )


class MemoryFaultError(
    HsaError, _kinds.KernelFaultError, status_name="HSA_STATUS_ERROR_MEMORY_FAULT", code=43
):
    """A kernel used memory that it may not reach."""

    hint = (
        "Look for an index out of range in the inputs. AMD_SERIALIZE_KERNEL=3 with AMD_LOG_LEVEL=3 "
        "shows the kernel."
    )


class OutOfRegistersError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_OUT_OF_REGISTERS", code=45
):
    """The kernel needs more vector registers than this GPU has."""


class ResourceBusyError(
    HsaError, _kinds.BusyError, status_name="HSA_STATUS_ERROR_RESOURCE_BUSY", code=46
):
    """What the call needs is in use for now."""


class NotSupportedError(
    HsaError, _kinds.UnsupportedError, status_name="HSA_STATUS_ERROR_NOT_SUPPORTED", code=47
):
    """This system cannot do that."""


class GenericError(HsaError, _kinds.InternalError, status_name="HSA_STATUS_ERROR", code=0x1000):
    """The runtime failed and gave no reason."""

    hint = "Read the kernel log."


class InvalidArgumentError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_ARGUMENT", code=0x1001
):
    """An argument is not acceptable."""


class InvalidQueueCreationError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_QUEUE_CREATION",
    code=0x1002,
):
    """This agent cannot have such a queue."""


class InvalidAllocationError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_ALLOCATION",
    code=0x1003,
):
    """The region does not allow this allocation, or one of this size."""


class InvalidAgentError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_AGENT", code=0x1004
):
    """The handle names no agent."""


class InvalidRegionError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_REGION", code=0x1005
):
    """The handle names no memory region."""


class InvalidSignalError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_SIGNAL", code=0x1006
):
    """The handle names no signal."""


class InvalidQueueError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_QUEUE", code=0x1007
):
    """The pointer is to no live queue."""


class OutOfResourcesError(
    HsaError, _kinds.OutOfMemoryError, status_name="HSA_STATUS_ERROR_OUT_OF_RESOURCES", code=0x1008
):
    """HIP out of memory. The runtime ran out of it, or of threads, queues or events."""

    hint = "hsa_init also gives this when it cannot open /dev/kfd: run enforce doctor."


class InvalidPacketFormatError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_PACKET_FORMAT",
    code=0x1009,
):
    """A packet in the queue is not well formed."""


class ResourceFreeError(
    HsaError, _kinds.InternalError, status_name="HSA_STATUS_ERROR_RESOURCE_FREE", code=0x100A
):
    """The runtime failed to release something."""


class NotInitializedError(
    HsaError,
    _kinds.NotInitializedError,
    status_name="HSA_STATUS_ERROR_NOT_INITIALIZED",
    code=0x100B,
):
    """hsa_init has not succeeded, or hsa_shut_down has undone it."""


class RefcountOverflowError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_REFCOUNT_OVERFLOW", code=0x100C
):
    """The object has as many references as it can count."""


class IncompatibleArgumentsError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS",
    code=0x100D,
):
    """The arguments do not suit each other."""

    hint = "When code is being loaded, check that it was built for this card's gfx target."


class InvalidIndexError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_INDEX", code=0x100E
):
    """An index is out of range."""


class InvalidIsaError(
    HsaError, _kinds.ArchMismatchError, status_name="HSA_STATUS_ERROR_INVALID_ISA", code=0x100F
):
    """The instruction set is not one that this GPU or runtime has."""

    hint = "Build for this card's gfx target, and check HSA_OVERRIDE_GFX_VERSION."


class InvalidCodeObjectError(
    HsaError,
    _kinds.ArchMismatchError,
    status_name="HSA_STATUS_ERROR_INVALID_CODE_OBJECT",
    code=0x1010,
):
    """The runtime cannot load this code object."""

    hint = "Check that it was built for this card, by a compiler no newer than the runtime."


class InvalidExecutableError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_EXECUTABLE",
    code=0x1011,
):
    """The handle names no executable."""


class FrozenExecutableError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_FROZEN_EXECUTABLE", code=0x1012
):
    """A frozen executable cannot be changed."""


class InvalidSymbolNameError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_SYMBOL_NAME",
    code=0x1013,
):
    """No symbol has this name."""


class VariableAlreadyDefinedError(
    HsaError,
    _kinds.CompilationError,
    status_name="HSA_STATUS_ERROR_VARIABLE_ALREADY_DEFINED",
    code=0x1014,
):
    """The variable has a definition already."""


class VariableUndefinedError(
    HsaError,
    _kinds.CompilationError,
    status_name="HSA_STATUS_ERROR_VARIABLE_UNDEFINED",
    code=0x1015,
):
    """The code uses a variable that nothing defines."""


class ExceptionError(
    HsaError, _kinds.KernelFaultError, status_name="HSA_STATUS_ERROR_EXCEPTION", code=0x1016
):
    """A kernel stopped on an exception or a trap."""

    hint = "A failed assert does this: read what the kernel printed."


class InvalidIsaNameError(
    HsaError, _kinds.ArchMismatchError, status_name="HSA_STATUS_ERROR_INVALID_ISA_NAME", code=0x1017
):
    """The runtime knows no instruction set of this name."""


class InvalidCodeSymbolError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_CODE_SYMBOL",
    code=0x1018,
):
    """The handle names no symbol of a code object."""


class InvalidExecutableSymbolError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_EXECUTABLE_SYMBOL",
    code=0x1019,
):
    """The handle names no symbol of an executable."""


class InvalidFileError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_FILE", code=0x1020
):
    """The file descriptor cannot be used."""


class InvalidCodeObjectReaderError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER",
    code=0x1021,
):
    """The handle names no reader of a code object."""


class InvalidCacheError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_CACHE", code=0x1022
):
    """The handle names no cache."""


class InvalidWavefrontError(
    HsaError, _kinds.InvalidCallError, status_name="HSA_STATUS_ERROR_INVALID_WAVEFRONT", code=0x1023
):
    """The handle names no wavefront."""


class InvalidSignalGroupError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_SIGNAL_GROUP",
    code=0x1024,
):
    """The handle names no group of signals."""


class InvalidRuntimeStateError(
    HsaError,
    _kinds.InvalidCallError,
    status_name="HSA_STATUS_ERROR_INVALID_RUNTIME_STATE",
    code=0x1025,
):
    """The runtime is past the stage at which it can be configured."""


class FatalError(HsaError, _kinds.InternalError, status_name="HSA_STATUS_ERROR_FATAL", code=0x1026):
    """A queue met an error that this process may not survive."""

    recovery = _Recovery.restart_process
    hint = "Read the kernel log."
