"""Statuses of rocBLAS."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import RocblasError
from enforce.backends import cublas as _cublas


class InvalidHandleError(
    RocblasError, _kinds.InvalidCallError, status_name="rocblas_status_invalid_handle", code=1
):
    """The handle is null, destroyed or was never made."""


class NotImplementedError(
    RocblasError, _kinds.UnsupportedError, status_name="rocblas_status_not_implemented", code=2
):
    """The library has no routine for this combination of arguments."""


class InvalidPointerError(
    RocblasError, _kinds.InvalidCallError, status_name="rocblas_status_invalid_pointer", code=3
):
    """A pointer that the routine needs is null."""


class InvalidSizeError(
    RocblasError, _kinds.InvalidCallError, status_name="rocblas_status_invalid_size", code=4
):
    """A dimension, stride or batch count is not acceptable."""

    hint = "Check that each leading dimension is at least the number of rows."


class MemoryError(
    RocblasError, _kinds.OutOfMemoryError, status_name="rocblas_status_memory_error", code=5
):
    """HIP out of memory. The library could not allocate, copy or free its workspace."""

    hint = "Another process may hold the card: look at amd-smi or rocm-smi."


class InternalError(
    RocblasError, _kinds.InternalError, status_name="rocblas_status_internal_error", code=6
):
    """An operation inside the library failed."""

    hint = (
        "If the log names a missing TensileLibrary file, this build has no kernels for the card's "
        "gfx target."
    )


class SizeQueryMismatchError(
    RocblasError, _kinds.InvalidCallError, status_name="rocblas_status_size_query_mismatch", code=8
):
    """The starts and stops of a workspace size query do not pair up."""


class InvalidValueError(
    RocblasError, _kinds.InvalidCallError, status_name="rocblas_status_invalid_value", code=11
):
    """An option or scalar argument is not acceptable."""


class CheckNumericsFailError(
    RocblasError, _kinds.InvalidCallError, status_name="rocblas_status_check_numerics_fail", code=13
):
    """Numeric checking found a NaN, an infinity or a denormal in the data."""


class ExcludedFromBuildError(
    RocblasError, _kinds.UnsupportedError, status_name="rocblas_status_excluded_from_build", code=14
):
    """This build of the library was made without the routine."""

    recovery = _Recovery.fix_setup


class ArchMismatchError(
    RocblasError,
    _kinds.ArchMismatchError,
    status_name="rocblas_status_arch_mismatch",
    code=15,
    same_as=_cublas.ArchMismatchError,
): ...
