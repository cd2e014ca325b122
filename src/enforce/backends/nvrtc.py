"""Statuses of NVRTC."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import NvrtcError


class OutOfMemoryError(
    NvrtcError, _kinds.OutOfMemoryError, status_name="NVRTC_ERROR_OUT_OF_MEMORY", code=1
):
    """CUDA out of memory. The compiler ran out of host memory."""


class ProgramCreationFailureError(
    NvrtcError, _kinds.InternalError, status_name="NVRTC_ERROR_PROGRAM_CREATION_FAILURE", code=2
):
    """The compiler could not set up a program object."""


class InvalidInputError(
    NvrtcError, _kinds.InvalidCallError, status_name="NVRTC_ERROR_INVALID_INPUT", code=3
):
    """An argument, such as the source or an output pointer, is missing or wrong."""


class InvalidProgramError(
    NvrtcError, _kinds.InvalidCallError, status_name="NVRTC_ERROR_INVALID_PROGRAM", code=4
):
    """The program handle is null or was destroyed."""


class InvalidOptionError(
    NvrtcError, _kinds.CompilationError, status_name="NVRTC_ERROR_INVALID_OPTION", code=5
):
    """The compiler does not accept one of the options."""

    hint = "The program log names it. Often this compiler is older than the architecture asked for."


class CompilationError(
    NvrtcError, _kinds.CompilationError, status_name="NVRTC_ERROR_COMPILATION", code=6
):
    """The source has errors."""

    hint = "Read the program log, which nvrtcGetProgramLog gives."


class BuiltinOperationFailureError(
    NvrtcError, _kinds.CompilationError, status_name="NVRTC_ERROR_BUILTIN_OPERATION_FAILURE", code=7
):
    """The compiler could not use its built-in headers and functions."""

    recovery = _Recovery.fix_setup
    hint = "Its builtins library must be installed beside it, at the same version."


class NoNameExpressionsAfterCompilationError(
    NvrtcError,
    _kinds.InvalidCallError,
    status_name="NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
    code=8,
):
    """Name expressions can be added only before compiling."""


class NoLoweredNamesBeforeCompilationError(
    NvrtcError,
    _kinds.InvalidCallError,
    status_name="NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
    code=9,
):
    """Lowered names exist only after compiling."""


class NameExpressionNotValidError(
    NvrtcError,
    _kinds.InvalidCallError,
    status_name="NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
    code=10,
):
    """This name expression was not added before compiling."""


class InternalError(
    NvrtcError, _kinds.InternalError, status_name="NVRTC_ERROR_INTERNAL_ERROR", code=11
):
    """The compiler itself failed."""


class TimeFileWriteFailedError(
    NvrtcError, _kinds.CompilationError, status_name="NVRTC_ERROR_TIME_FILE_WRITE_FAILED", code=12
):
    """The file for the compiler's timings could not be written."""

    recovery = _Recovery.fix_setup


class NoPchCreateAttemptedError(
    NvrtcError, _kinds.InvalidCallError, status_name="NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED", code=13
):
    """The last compile did not try to make a precompiled header."""


class PchCreateHeapExhaustedError(
    NvrtcError,
    _kinds.CompilationError,
    status_name="NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED",
    code=14,
):
    """The precompiled header did not fit in its heap."""

    hint = (
        "Pass the size from nvrtcGetPCHHeapSizeRequired to nvrtcSetPCHHeapSize, and compile again."
    )


class PchCreateError(
    NvrtcError, _kinds.CompilationError, status_name="NVRTC_ERROR_PCH_CREATE", code=15
):
    """Something prevented the precompiled header from being written."""


class CancelledError(
    NvrtcError, _kinds.CompilationError, status_name="NVRTC_ERROR_CANCELLED", code=16
):
    """The program's own callback stopped the compile."""


class TimeTraceFileWriteFailedError(
    NvrtcError,
    _kinds.CompilationError,
    status_name="NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED",
    code=17,
):
    """The file for the compiler's time trace could not be written."""

    recovery = _Recovery.fix_setup


class BusyError(NvrtcError, _kinds.BusyError, status_name="NVRTC_ERROR_BUSY", code=18):
    """Another process is installing the bundled headers and holds their lock."""
