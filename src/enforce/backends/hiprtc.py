"""Statuses of hipRTC."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import HiprtcError
from enforce.backends import nvrtc as _nvrtc


class OutOfMemoryError(
    HiprtcError,
    _kinds.OutOfMemoryError,
    status_name="HIPRTC_ERROR_OUT_OF_MEMORY",
    code=1,
    same_as=_nvrtc.OutOfMemoryError,
):
    """HIP out of memory. The compiler ran out of host memory."""


class ProgramCreationFailureError(
    HiprtcError,
    _kinds.InternalError,
    status_name="HIPRTC_ERROR_PROGRAM_CREATION_FAILURE",
    code=2,
    same_as=_nvrtc.ProgramCreationFailureError,
): ...


class InvalidInputError(
    HiprtcError,
    _kinds.InvalidCallError,
    status_name="HIPRTC_ERROR_INVALID_INPUT",
    code=3,
    same_as=_nvrtc.InvalidInputError,
): ...


class InvalidProgramError(
    HiprtcError,
    _kinds.InvalidCallError,
    status_name="HIPRTC_ERROR_INVALID_PROGRAM",
    code=4,
    same_as=_nvrtc.InvalidProgramError,
): ...


class InvalidOptionError(
    HiprtcError,
    _kinds.CompilationError,
    status_name="HIPRTC_ERROR_INVALID_OPTION",
    code=5,
    same_as=_nvrtc.InvalidOptionError,
): ...


class CompilationError(
    HiprtcError,
    _kinds.CompilationError,
    status_name="HIPRTC_ERROR_COMPILATION",
    code=6,
    same_as=_nvrtc.CompilationError,
):
    hint = "Read the program log, which hiprtcGetProgramLog gives."


class BuiltinOperationFailureError(
    HiprtcError,
    _kinds.CompilationError,
    status_name="HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE",
    code=7,
    same_as=_nvrtc.BuiltinOperationFailureError,
):
    hint = "Check that ROCm's device libraries and comgr are installed."


class NoNameExpressionsAfterCompilationError(
    HiprtcError,
    _kinds.InvalidCallError,
    status_name="HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
    code=8,
    same_as=_nvrtc.NoNameExpressionsAfterCompilationError,
): ...


class NoLoweredNamesBeforeCompilationError(
    HiprtcError,
    _kinds.InvalidCallError,
    status_name="HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
    code=9,
    same_as=_nvrtc.NoLoweredNamesBeforeCompilationError,
): ...


class NameExpressionNotValidError(
    HiprtcError,
    _kinds.InvalidCallError,
    status_name="HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
    code=10,
    same_as=_nvrtc.NameExpressionNotValidError,
): ...


class InternalError(
    HiprtcError,
    _kinds.InternalError,
    status_name="HIPRTC_ERROR_INTERNAL_ERROR",
    code=11,
    same_as=_nvrtc.InternalError,
): ...


class LinkingError(
    HiprtcError, _kinds.CompilationError, status_name="HIPRTC_ERROR_LINKING", code=100
):
    """The compiled pieces could not be linked."""
