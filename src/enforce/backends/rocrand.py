"""Statuses of rocRAND."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import RocrandError
from enforce.backends import hiprand as _hiprand


class VersionMismatchError(
    RocrandError,
    _kinds.DriverError,
    status_name="ROCRAND_STATUS_VERSION_MISMATCH",
    code=100,
    same_as=_hiprand.VersionMismatchError,
): ...


class NotCreatedError(
    RocrandError,
    _kinds.NotInitializedError,
    status_name="ROCRAND_STATUS_NOT_CREATED",
    code=101,
    same_as=_hiprand.NotInitializedError,
): ...


class AllocationFailedError(
    RocrandError,
    _kinds.OutOfMemoryError,
    status_name="ROCRAND_STATUS_ALLOCATION_FAILED",
    code=102,
    same_as=_hiprand.AllocationFailedError,
): ...


class TypeError(
    RocrandError,
    _kinds.InvalidCallError,
    status_name="ROCRAND_STATUS_TYPE_ERROR",
    code=103,
    same_as=_hiprand.TypeError,
): ...


class OutOfRangeError(
    RocrandError,
    _kinds.InvalidCallError,
    status_name="ROCRAND_STATUS_OUT_OF_RANGE",
    code=104,
    same_as=_hiprand.OutOfRangeError,
): ...


class LengthNotMultipleError(
    RocrandError,
    _kinds.InvalidCallError,
    status_name="ROCRAND_STATUS_LENGTH_NOT_MULTIPLE",
    code=105,
    same_as=_hiprand.LengthNotMultipleError,
):
    hint = "Round the count up. An output that is not aligned also gives this."


class DoublePrecisionRequiredError(
    RocrandError,
    _kinds.ArchMismatchError,
    status_name="ROCRAND_STATUS_DOUBLE_PRECISION_REQUIRED",
    code=106,
    same_as=_hiprand.DoublePrecisionRequiredError,
): ...


class LaunchFailureError(
    RocrandError,
    _kinds.InternalError,
    status_name="ROCRAND_STATUS_LAUNCH_FAILURE",
    code=107,
    same_as=_hiprand.LaunchFailureError,
): ...


class InternalError(
    RocrandError,
    _kinds.InternalError,
    status_name="ROCRAND_STATUS_INTERNAL_ERROR",
    code=108,
    same_as=_hiprand.InternalError,
): ...
