"""Statuses of hipBLAS."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import HipblasError
from enforce.backends import cublas as _cublas


class NotInitializedError(
    HipblasError,
    _kinds.NotInitializedError,
    status_name="HIPBLAS_STATUS_NOT_INITIALIZED",
    code=1,
    same_as=_cublas.NotInitializedError,
): ...


class AllocFailedError(
    HipblasError,
    _kinds.OutOfMemoryError,
    status_name="HIPBLAS_STATUS_ALLOC_FAILED",
    code=2,
    same_as=_cublas.AllocFailedError,
):
    """HIP out of memory. The library could not allocate what it needs."""


class InvalidValueError(
    HipblasError,
    _kinds.InvalidCallError,
    status_name="HIPBLAS_STATUS_INVALID_VALUE",
    code=3,
    same_as=_cublas.InvalidValueError,
): ...


class MappingError(
    HipblasError,
    _kinds.InternalError,
    status_name="HIPBLAS_STATUS_MAPPING_ERROR",
    code=4,
    same_as=_cublas.MappingError,
): ...


class ExecutionFailedError(
    HipblasError,
    _kinds.InternalError,
    status_name="HIPBLAS_STATUS_EXECUTION_FAILED",
    code=5,
    same_as=_cublas.ExecutionFailedError,
): ...


class InternalError(
    HipblasError,
    _kinds.InternalError,
    status_name="HIPBLAS_STATUS_INTERNAL_ERROR",
    code=6,
    same_as=_cublas.InternalError,
): ...


class NotSupportedError(
    HipblasError,
    _kinds.UnsupportedError,
    status_name="HIPBLAS_STATUS_NOT_SUPPORTED",
    code=7,
    same_as=_cublas.NotSupportedError,
):
    hint = (
        "If PyTorch chose hipBLASLt on a card that it does not serve, set "
        "TORCH_BLAS_PREFER_HIPBLASLT=0."
    )


class ArchMismatchError(
    HipblasError,
    _kinds.ArchMismatchError,
    status_name="HIPBLAS_STATUS_ARCH_MISMATCH",
    code=8,
    same_as=_cublas.ArchMismatchError,
): ...


class HandleIsNullptrError(
    HipblasError, _kinds.InvalidCallError, status_name="HIPBLAS_STATUS_HANDLE_IS_NULLPTR", code=9
):
    """The call was given a null handle."""


class InvalidEnumError(
    HipblasError, _kinds.InvalidCallError, status_name="HIPBLAS_STATUS_INVALID_ENUM", code=10
):
    """An option has a value that its enum does not define."""


class UnknownError(
    HipblasError, _kinds.InternalError, status_name="HIPBLAS_STATUS_UNKNOWN", code=11
):
    """The library beneath returned a status that has no equivalent here."""
