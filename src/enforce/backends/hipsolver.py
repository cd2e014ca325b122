"""Statuses of hipSOLVER."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import HipsolverError
from enforce.backends import cusolver as _cusolver
from enforce.backends import hipblas as _hipblas


class NotInitializedError(
    HipsolverError,
    _kinds.NotInitializedError,
    status_name="HIPSOLVER_STATUS_NOT_INITIALIZED",
    code=1,
    same_as=_cusolver.NotInitializedError,
): ...


class AllocFailedError(
    HipsolverError,
    _kinds.OutOfMemoryError,
    status_name="HIPSOLVER_STATUS_ALLOC_FAILED",
    code=2,
    same_as=_cusolver.AllocFailedError,
):
    """HIP out of memory. The library could not allocate what it needs."""


class InvalidValueError(
    HipsolverError,
    _kinds.InvalidCallError,
    status_name="HIPSOLVER_STATUS_INVALID_VALUE",
    code=3,
    same_as=_cusolver.InvalidValueError,
): ...


class MappingError(
    HipsolverError,
    _kinds.InternalError,
    status_name="HIPSOLVER_STATUS_MAPPING_ERROR",
    code=4,
    same_as=_cusolver.MappingError,
): ...


class ExecutionFailedError(
    HipsolverError,
    _kinds.InternalError,
    status_name="HIPSOLVER_STATUS_EXECUTION_FAILED",
    code=5,
    same_as=_cusolver.ExecutionFailedError,
): ...


class InternalError(
    HipsolverError,
    _kinds.InternalError,
    status_name="HIPSOLVER_STATUS_INTERNAL_ERROR",
    code=6,
    same_as=_cusolver.InternalError,
): ...


class NotSupportedError(
    HipsolverError,
    _kinds.UnsupportedError,
    status_name="HIPSOLVER_STATUS_NOT_SUPPORTED",
    code=7,
    same_as=_cusolver.NotSupportedError,
): ...


class ArchMismatchError(
    HipsolverError,
    _kinds.ArchMismatchError,
    status_name="HIPSOLVER_STATUS_ARCH_MISMATCH",
    code=8,
    same_as=_cusolver.ArchMismatchError,
): ...


class HandleIsNullptrError(
    HipsolverError,
    _kinds.InvalidCallError,
    status_name="HIPSOLVER_STATUS_HANDLE_IS_NULLPTR",
    code=9,
    same_as=_hipblas.HandleIsNullptrError,
): ...


class InvalidEnumError(
    HipsolverError,
    _kinds.InvalidCallError,
    status_name="HIPSOLVER_STATUS_INVALID_ENUM",
    code=10,
    same_as=_hipblas.InvalidEnumError,
): ...


class UnknownError(
    HipsolverError,
    _kinds.InternalError,
    status_name="HIPSOLVER_STATUS_UNKNOWN",
    code=11,
    same_as=_hipblas.UnknownError,
): ...


class ZeroPivotError(
    HipsolverError,
    _kinds.InvalidCallError,
    status_name="HIPSOLVER_STATUS_ZERO_PIVOT",
    code=12,
    same_as=_cusolver.ZeroPivotError,
): ...


class MatrixTypeNotSupportedError(
    HipsolverError,
    _kinds.UnsupportedError,
    status_name="HIPSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED",
    code=13,
    same_as=_cusolver.MatrixTypeNotSupportedError,
): ...
