"""Statuses of cuRAND."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CurandError
from enforce.backends import cublas as _cublas


class VersionMismatchError(
    CurandError, _kinds.DriverError, status_name="CURAND_STATUS_VERSION_MISMATCH", code=100
):
    """The header and the library are of different versions."""


class NotInitializedError(
    CurandError, _kinds.NotInitializedError, status_name="CURAND_STATUS_NOT_INITIALIZED", code=101
):
    """The generator has not been created."""


class AllocationFailedError(
    CurandError, _kinds.OutOfMemoryError, status_name="CURAND_STATUS_ALLOCATION_FAILED", code=102
):
    """CUDA out of memory. The generator's state could not be allocated."""


class TypeError(
    CurandError, _kinds.InvalidCallError, status_name="CURAND_STATUS_TYPE_ERROR", code=103
):
    """This sort of generator cannot do what was asked."""


class OutOfRangeError(
    CurandError, _kinds.InvalidCallError, status_name="CURAND_STATUS_OUT_OF_RANGE", code=104
):
    """An argument is beyond what the generator allows."""


class LengthNotMultipleError(
    CurandError, _kinds.InvalidCallError, status_name="CURAND_STATUS_LENGTH_NOT_MULTIPLE", code=105
):
    """The count does not divide by the generator's dimensions, or by two for normal values."""

    hint = "Round the count up."


class DoublePrecisionRequiredError(
    CurandError,
    _kinds.ArchMismatchError,
    status_name="CURAND_STATUS_DOUBLE_PRECISION_REQUIRED",
    code=106,
):
    """The generator needs double precision, which this GPU lacks."""


class LaunchFailureError(
    CurandError, _kinds.InternalError, status_name="CURAND_STATUS_LAUNCH_FAILURE", code=201
):
    """The generator's kernel could not run."""

    hint = "Check that the output is device memory, and that the library has code for this GPU."


class PreexistingFailureError(
    CurandError, _kinds.InternalError, status_name="CURAND_STATUS_PREEXISTING_FAILURE", code=202
):
    """An error from earlier work was pending when the call began."""

    hint = "Check the launches before it: set ENFORCE_SYNC=1 to find the one."


class InitializationFailedError(
    CurandError,
    _kinds.NotInitializedError,
    status_name="CURAND_STATUS_INITIALIZATION_FAILED",
    code=203,
):
    """The library could not start the GPU runtime."""

    recovery = _Recovery.fix_setup
    hint = "Check that a driver and a GPU are present, with enforce doctor."


class ArchMismatchError(
    CurandError,
    _kinds.ArchMismatchError,
    status_name="CURAND_STATUS_ARCH_MISMATCH",
    code=204,
    same_as=_cublas.ArchMismatchError,
): ...


class InternalError(
    CurandError, _kinds.InternalError, status_name="CURAND_STATUS_INTERNAL_ERROR", code=999
):
    """An operation inside the library failed."""
