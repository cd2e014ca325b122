"""Statuses of hipRAND."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import HiprandError
from enforce.backends import curand as _curand


class VersionMismatchError(
    HiprandError,
    _kinds.DriverError,
    status_name="HIPRAND_STATUS_VERSION_MISMATCH",
    code=100,
    same_as=_curand.VersionMismatchError,
): ...


class NotInitializedError(
    HiprandError,
    _kinds.NotInitializedError,
    status_name="HIPRAND_STATUS_NOT_INITIALIZED",
    code=101,
    same_as=_curand.NotInitializedError,
): ...


class AllocationFailedError(
    HiprandError,
    _kinds.OutOfMemoryError,
    status_name="HIPRAND_STATUS_ALLOCATION_FAILED",
    code=102,
    same_as=_curand.AllocationFailedError,
):
    """HIP out of memory. The generator's state could not be allocated."""

    hint = "This is also what comes back when there is no GPU at all: run enforce doctor."


class TypeError(
    HiprandError,
    _kinds.InvalidCallError,
    status_name="HIPRAND_STATUS_TYPE_ERROR",
    code=103,
    same_as=_curand.TypeError,
): ...


class OutOfRangeError(
    HiprandError,
    _kinds.InvalidCallError,
    status_name="HIPRAND_STATUS_OUT_OF_RANGE",
    code=104,
    same_as=_curand.OutOfRangeError,
): ...


class LengthNotMultipleError(
    HiprandError,
    _kinds.InvalidCallError,
    status_name="HIPRAND_STATUS_LENGTH_NOT_MULTIPLE",
    code=105,
    same_as=_curand.LengthNotMultipleError,
): ...


class DoublePrecisionRequiredError(
    HiprandError,
    _kinds.ArchMismatchError,
    status_name="HIPRAND_STATUS_DOUBLE_PRECISION_REQUIRED",
    code=106,
    same_as=_curand.DoublePrecisionRequiredError,
): ...


class LaunchFailureError(
    HiprandError,
    _kinds.InternalError,
    status_name="HIPRAND_STATUS_LAUNCH_FAILURE",
    code=201,
    same_as=_curand.LaunchFailureError,
): ...


class PreexistingFailureError(
    HiprandError,
    _kinds.InternalError,
    status_name="HIPRAND_STATUS_PREEXISTING_FAILURE",
    code=202,
    same_as=_curand.PreexistingFailureError,
): ...


class InitializationFailedError(
    HiprandError,
    _kinds.NotInitializedError,
    status_name="HIPRAND_STATUS_INITIALIZATION_FAILED",
    code=203,
    same_as=_curand.InitializationFailedError,
): ...


class ArchMismatchError(
    HiprandError,
    _kinds.ArchMismatchError,
    status_name="HIPRAND_STATUS_ARCH_MISMATCH",
    code=204,
    same_as=_curand.ArchMismatchError,
): ...


class InternalError(
    HiprandError,
    _kinds.InternalError,
    status_name="HIPRAND_STATUS_INTERNAL_ERROR",
    code=999,
    same_as=_curand.InternalError,
): ...


class NotImplementedError(
    HiprandError, _kinds.UnsupportedError, status_name="HIPRAND_STATUS_NOT_IMPLEMENTED", code=1000
):
    """The library beneath has no such generator or function."""
