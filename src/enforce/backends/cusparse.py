"""Statuses of cuSPARSE."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CusparseError
from enforce.backends import cublas as _cublas


class NotInitializedError(
    CusparseError,
    _kinds.NotInitializedError,
    status_name="CUSPARSE_STATUS_NOT_INITIALIZED",
    code=1,
    same_as=_cublas.NotInitializedError,
): ...


class AllocFailedError(
    CusparseError,
    _kinds.OutOfMemoryError,
    status_name="CUSPARSE_STATUS_ALLOC_FAILED",
    code=2,
    same_as=_cublas.AllocFailedError,
): ...


class InvalidValueError(
    CusparseError, _kinds.InvalidCallError, status_name="CUSPARSE_STATUS_INVALID_VALUE", code=3
):
    """A size, pointer or other argument is not acceptable."""

    hint = "Check the dimensions, the index base and the number of non-zeros."


class ArchMismatchError(
    CusparseError,
    _kinds.ArchMismatchError,
    status_name="CUSPARSE_STATUS_ARCH_MISMATCH",
    code=4,
    same_as=_cublas.ArchMismatchError,
): ...


class MappingError(
    CusparseError,
    _kinds.InternalError,
    status_name="CUSPARSE_STATUS_MAPPING_ERROR",
    code=5,
    same_as=_cublas.MappingError,
): ...


class ExecutionFailedError(
    CusparseError,
    _kinds.InternalError,
    status_name="CUSPARSE_STATUS_EXECUTION_FAILED",
    code=6,
    same_as=_cublas.ExecutionFailedError,
): ...


class InternalError(
    CusparseError,
    _kinds.InternalError,
    status_name="CUSPARSE_STATUS_INTERNAL_ERROR",
    code=7,
    same_as=_cublas.InternalError,
): ...


class MatrixTypeNotSupportedError(
    CusparseError,
    _kinds.UnsupportedError,
    status_name="CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED",
    code=8,
):
    """The routine does not take a matrix of the type that its descriptor states."""


class ZeroPivotError(
    CusparseError, _kinds.InvalidCallError, status_name="CUSPARSE_STATUS_ZERO_PIVOT", code=9
):
    """The matrix has a zero or missing entry on its diagonal."""


class NotSupportedError(
    CusparseError, _kinds.UnsupportedError, status_name="CUSPARSE_STATUS_NOT_SUPPORTED", code=10
):
    """The routine does not take this combination of formats and types."""


class InsufficientResourcesError(
    CusparseError,
    _kinds.UnsupportedError,
    status_name="CUSPARSE_STATUS_INSUFFICIENT_RESOURCES",
    code=11,
):
    """The problem is too large for this algorithm's memory or index type."""

    hint = "Choose an algorithm that needs less, or split the matrix."
