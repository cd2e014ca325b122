"""Statuses of rocSPARSE."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import RocsparseError
from enforce.backends import rocblas as _rocblas


class InvalidHandleError(
    RocsparseError,
    _kinds.InvalidCallError,
    status_name="rocsparse_status_invalid_handle",
    code=1,
    same_as=_rocblas.InvalidHandleError,
):
    hint = "From rocsparse_create_handle it also means that there is no GPU: run enforce doctor."


class NotImplementedError(
    RocsparseError,
    _kinds.UnsupportedError,
    status_name="rocsparse_status_not_implemented",
    code=2,
    same_as=_rocblas.NotImplementedError,
): ...


class InvalidPointerError(
    RocsparseError,
    _kinds.InvalidCallError,
    status_name="rocsparse_status_invalid_pointer",
    code=3,
    same_as=_rocblas.InvalidPointerError,
): ...


class InvalidSizeError(
    RocsparseError, _kinds.InvalidCallError, status_name="rocsparse_status_invalid_size", code=4
):
    """A dimension or a count of non-zeros is not acceptable."""


class MemoryError(
    RocsparseError,
    _kinds.OutOfMemoryError,
    status_name="rocsparse_status_memory_error",
    code=5,
    same_as=_rocblas.MemoryError,
): ...


class InternalError(
    RocsparseError, _kinds.InternalError, status_name="rocsparse_status_internal_error", code=6
):
    """An operation inside the library failed."""


class InvalidValueError(
    RocsparseError,
    _kinds.InvalidCallError,
    status_name="rocsparse_status_invalid_value",
    code=7,
    same_as=_rocblas.InvalidValueError,
): ...


class ArchMismatchError(
    RocsparseError,
    _kinds.ArchMismatchError,
    status_name="rocsparse_status_arch_mismatch",
    code=8,
    same_as=_rocblas.ArchMismatchError,
): ...


class ZeroPivotError(
    RocsparseError, _kinds.InvalidCallError, status_name="rocsparse_status_zero_pivot", code=9
):
    """The matrix has a zero on its diagonal, or lacks an entry there."""

    hint = (
        "From a zero_pivot query this is the answer, and the position says where: allow this "
        "status."
    )


class NotInitializedError(
    RocsparseError,
    _kinds.NotInitializedError,
    status_name="rocsparse_status_not_initialized",
    code=10,
):
    """A descriptor was never set up."""


class TypeMismatchError(
    RocsparseError, _kinds.InvalidCallError, status_name="rocsparse_status_type_mismatch", code=11
):
    """The operands' index types differ."""


class RequiresSortedStorageError(
    RocsparseError,
    _kinds.InvalidCallError,
    status_name="rocsparse_status_requires_sorted_storage",
    code=12,
):
    """The routine needs the matrix's indices in order."""


class ThrownExceptionError(
    RocsparseError, _kinds.InternalError, status_name="rocsparse_status_thrown_exception", code=13
):
    """An exception was thrown inside the library."""
