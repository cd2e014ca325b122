"""Statuses of MIOpen."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import MiopenError
from enforce.backends import cudnn as _cudnn


class NotInitializedError(
    MiopenError, _kinds.NotInitializedError, status_name="miopenStatusNotInitialized", code=1
):
    """A handle or descriptor has not been set up."""


class InvalidValueError(
    MiopenError,
    _kinds.InvalidCallError,
    status_name="miopenStatusInvalidValue",
    code=2,
    same_as=_cudnn.InvalidValueError,
): ...


class BadParmError(
    MiopenError,
    _kinds.InvalidCallError,
    status_name="miopenStatusBadParm",
    code=3,
    same_as=_cudnn.BadParamError,
):
    hint = (
        "Check that shapes, strides and data types agree. MIOPEN_ENABLE_LOGGING=1 logs the "
        "arguments."
    )


class AllocFailedError(
    MiopenError,
    _kinds.OutOfMemoryError,
    status_name="miopenStatusAllocFailed",
    code=4,
    same_as=_cudnn.InternalErrorDeviceAllocationFailedError,
):
    """HIP out of memory. The library could not allocate what it needs."""

    hint = "Another process may hold the card: look at amd-smi or rocm-smi."


class InternalError(
    MiopenError,
    _kinds.InternalError,
    status_name="miopenStatusInternalError",
    code=5,
    same_as=_cudnn.InternalError,
):
    hint = (
        "Read the MIOpen lines before this. Often its database is unwritable or on network "
        "storage: point MIOPEN_USER_DB_PATH and MIOPEN_CUSTOM_CACHE_DIR at a local disk."
    )


class NotImplementedError(
    MiopenError, _kinds.UnsupportedError, status_name="miopenStatusNotImplemented", code=6
):
    """The library has no implementation of this case."""


class UnknownError(
    MiopenError, _kinds.InternalError, status_name="miopenStatusUnknownError", code=7
):
    """The library failed and gave no reason."""

    hint = (
        "Read the MIOpen lines before this. Often a kernel did not compile, as when the C++ "
        "standard headers are missing."
    )


class UnsupportedOpError(
    MiopenError, _kinds.UnsupportedError, status_name="miopenStatusUnsupportedOp", code=8
):
    """This operation cannot be part of the fusion."""


class VersionMismatchError(
    MiopenError, _kinds.InvalidCallError, status_name="miopenStatusVersionMismatch", code=10
):
    """The binary data given was written by another version."""
