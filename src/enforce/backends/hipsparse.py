"""Statuses of hipSPARSE."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import HipsparseError
from enforce.backends import cusparse as _cusparse


class NotInitializedError(
    HipsparseError,
    _kinds.NotInitializedError,
    status_name="HIPSPARSE_STATUS_NOT_INITIALIZED",
    code=1,
    same_as=_cusparse.NotInitializedError,
): ...


class AllocFailedError(
    HipsparseError,
    _kinds.OutOfMemoryError,
    status_name="HIPSPARSE_STATUS_ALLOC_FAILED",
    code=2,
    same_as=_cusparse.AllocFailedError,
):
    """HIP out of memory. The library could not allocate what it needs."""


class InvalidValueError(
    HipsparseError,
    _kinds.InvalidCallError,
    status_name="HIPSPARSE_STATUS_INVALID_VALUE",
    code=3,
    same_as=_cusparse.InvalidValueError,
): ...


class ArchMismatchError(
    HipsparseError,
    _kinds.ArchMismatchError,
    status_name="HIPSPARSE_STATUS_ARCH_MISMATCH",
    code=4,
    same_as=_cusparse.ArchMismatchError,
): ...


class MappingError(
    HipsparseError,
    _kinds.InternalError,
    status_name="HIPSPARSE_STATUS_MAPPING_ERROR",
    code=5,
    same_as=_cusparse.MappingError,
): ...


class ExecutionFailedError(
    HipsparseError,
    _kinds.InternalError,
    status_name="HIPSPARSE_STATUS_EXECUTION_FAILED",
    code=6,
    same_as=_cusparse.ExecutionFailedError,
): ...


class InternalError(
    HipsparseError,
    _kinds.InternalError,
    status_name="HIPSPARSE_STATUS_INTERNAL_ERROR",
    code=7,
    same_as=_cusparse.InternalError,
): ...


class MatrixTypeNotSupportedError(
    HipsparseError,
    _kinds.UnsupportedError,
    status_name="HIPSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED",
    code=8,
    same_as=_cusparse.MatrixTypeNotSupportedError,
): ...


class ZeroPivotError(
    HipsparseError,
    _kinds.InvalidCallError,
    status_name="HIPSPARSE_STATUS_ZERO_PIVOT",
    code=9,
    same_as=_cusparse.ZeroPivotError,
): ...


class NotSupportedError(
    HipsparseError,
    _kinds.UnsupportedError,
    status_name="HIPSPARSE_STATUS_NOT_SUPPORTED",
    code=10,
    same_as=_cusparse.NotSupportedError,
): ...


class InsufficientResourcesError(
    HipsparseError,
    _kinds.UnsupportedError,
    status_name="HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES",
    code=11,
    same_as=_cusparse.InsufficientResourcesError,
): ...
