"""Statuses of nvJitLink."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import NvjitlinkError


class UnrecognizedOptionError(
    NvjitlinkError,
    _kinds.CompilationError,
    status_name="NVJITLINK_ERROR_UNRECOGNIZED_OPTION",
    code=1,
):
    """The linker does not know one of the options."""

    hint = "Read the log, which nvJitLinkGetErrorLog gives."


class MissingArchError(
    NvjitlinkError, _kinds.InvalidCallError, status_name="NVJITLINK_ERROR_MISSING_ARCH", code=2
):
    """No option names the architecture."""

    hint = "Pass one such as -arch=sm_90."


class InvalidInputError(
    NvjitlinkError, _kinds.InvalidCallError, status_name="NVJITLINK_ERROR_INVALID_INPUT", code=3
):
    """The linker cannot use an input or an argument."""

    hint = "Read the log, which nvJitLinkGetErrorLog gives."


class PtxCompileError(
    NvjitlinkError, _kinds.CompilationError, status_name="NVJITLINK_ERROR_PTX_COMPILE", code=4
):
    """The PTX could not be compiled."""

    hint = (
        "Read the log, which nvJitLinkGetErrorLog gives. PTX from a toolkit newer than the linker "
        "also causes this."
    )


class NvvmCompileError(
    NvjitlinkError, _kinds.CompilationError, status_name="NVJITLINK_ERROR_NVVM_COMPILE", code=5
):
    """The LTO IR could not be compiled."""

    hint = "Read the log, which nvJitLinkGetErrorLog gives."


class InternalError(
    NvjitlinkError, _kinds.InternalError, status_name="NVJITLINK_ERROR_INTERNAL", code=6
):
    """The link failed, and the status does not say why."""

    hint = "Read the log, which nvJitLinkGetErrorLog gives. Look for an undefined symbol."


class ThreadpoolError(
    NvjitlinkError, _kinds.InternalError, status_name="NVJITLINK_ERROR_THREADPOOL", code=7
):
    """The linker's threads could not be started or run."""


class UnrecognizedInputError(
    NvjitlinkError,
    _kinds.InvalidCallError,
    status_name="NVJITLINK_ERROR_UNRECOGNIZED_INPUT",
    code=8,
):
    """The input is in no format that the linker knows."""


class FinalizeError(
    NvjitlinkError, _kinds.CompilationError, status_name="NVJITLINK_ERROR_FINALIZE", code=9
):
    """The last step of making machine code failed."""

    hint = "Read the log, which nvJitLinkGetErrorLog gives."


class NullInputError(
    NvjitlinkError, _kinds.InvalidCallError, status_name="NVJITLINK_ERROR_NULL_INPUT", code=10
):
    """A pointer that the call needs is null."""


class IncompatibleOptionsError(
    NvjitlinkError,
    _kinds.CompilationError,
    status_name="NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS",
    code=11,
):
    """Two of the options cannot be used together."""


class IncorrectInputTypeError(
    NvjitlinkError,
    _kinds.InvalidCallError,
    status_name="NVJITLINK_ERROR_INCORRECT_INPUT_TYPE",
    code=12,
):
    """The input is not of the type that was stated for it."""


class ArchMismatchError(
    NvjitlinkError, _kinds.ArchMismatchError, status_name="NVJITLINK_ERROR_ARCH_MISMATCH", code=13
):
    """An input was built for an architecture that does not suit -arch."""


class OutdatedLibraryError(
    NvjitlinkError, _kinds.DriverError, status_name="NVJITLINK_ERROR_OUTDATED_LIBRARY", code=14
):
    """An input comes from a toolkit newer than the linker."""

    hint = "Install an nvJitLink that is at least as new, and check which copy the process loads."


class MissingFatbinError(
    NvjitlinkError, _kinds.InvalidCallError, status_name="NVJITLINK_ERROR_MISSING_FATBIN", code=15
):
    """The object or library holds no GPU code."""


class UnrecognizedArchError(
    NvjitlinkError,
    _kinds.CompilationError,
    status_name="NVJITLINK_ERROR_UNRECOGNIZED_ARCH",
    code=16,
):
    """The linker does not know the value of -arch."""

    hint = "Check its spelling, and that the linker is not older than the card."


class UnsupportedArchError(
    NvjitlinkError,
    _kinds.ArchMismatchError,
    status_name="NVJITLINK_ERROR_UNSUPPORTED_ARCH",
    code=17,
):
    """This release of the linker cannot build for that architecture."""


class LtoNotEnabledError(
    NvjitlinkError, _kinds.InvalidCallError, status_name="NVJITLINK_ERROR_LTO_NOT_ENABLED", code=18
):
    """This input or output needs the option -lto."""
