"""Statuses of cuSOLVER."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CusolverError
from enforce.backends import cublas as _cublas
from enforce.backends import cusparse as _cusparse


class NotInitializedError(
    CusolverError,
    _kinds.NotInitializedError,
    status_name="CUSOLVER_STATUS_NOT_INITIALIZED",
    code=1,
    same_as=_cublas.NotInitializedError,
): ...


class AllocFailedError(
    CusolverError,
    _kinds.OutOfMemoryError,
    status_name="CUSOLVER_STATUS_ALLOC_FAILED",
    code=2,
    same_as=_cublas.AllocFailedError,
): ...


class InvalidValueError(
    CusolverError, _kinds.InvalidCallError, status_name="CUSOLVER_STATUS_INVALID_VALUE", code=3
):
    """A size, pointer or other argument is not acceptable."""

    hint = "Check the leading dimensions, and that the input holds no NaN."


class ArchMismatchError(
    CusolverError,
    _kinds.ArchMismatchError,
    status_name="CUSOLVER_STATUS_ARCH_MISMATCH",
    code=4,
    same_as=_cublas.ArchMismatchError,
): ...


class MappingError(
    CusolverError,
    _kinds.InternalError,
    status_name="CUSOLVER_STATUS_MAPPING_ERROR",
    code=5,
    same_as=_cublas.MappingError,
): ...


class ExecutionFailedError(
    CusolverError,
    _kinds.InternalError,
    status_name="CUSOLVER_STATUS_EXECUTION_FAILED",
    code=6,
    same_as=_cublas.ExecutionFailedError,
): ...


class InternalError(
    CusolverError, _kinds.InternalError, status_name="CUSOLVER_STATUS_INTERNAL_ERROR", code=7
):
    """An operation inside the library failed."""

    hint = (
        "When the handle is made, the GPU is usually full, or the toolkit is older than the card."
    )


class MatrixTypeNotSupportedError(
    CusolverError,
    _kinds.UnsupportedError,
    status_name="CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED",
    code=8,
    same_as=_cusparse.MatrixTypeNotSupportedError,
): ...


class NotSupportedError(
    CusolverError, _kinds.UnsupportedError, status_name="CUSOLVER_STATUS_NOT_SUPPORTED", code=9
):
    """The solver does not take this combination of arguments."""


class ZeroPivotError(
    CusolverError, _kinds.InvalidCallError, status_name="CUSOLVER_STATUS_ZERO_PIVOT", code=10
):
    """The factorisation met a pivot of zero."""


class InvalidLicenseError(
    CusolverError,
    _kinds.UnsupportedError,
    status_name="CUSOLVER_STATUS_INVALID_LICENSE",
    code=11,
    same_as=_cublas.LicenseError,
): ...


class IrsParamsNotInitializedError(
    CusolverError,
    _kinds.NotInitializedError,
    status_name="CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED",
    code=12,
):
    """The refinement solver's settings object has not been created."""


class IrsParamsInvalidError(
    CusolverError,
    _kinds.InvalidCallError,
    status_name="CUSOLVER_STATUS_IRS_PARAMS_INVALID",
    code=13,
):
    """One of the refinement solver's settings is not acceptable."""


class IrsParamsInvalidPrecError(
    CusolverError,
    _kinds.InvalidCallError,
    status_name="CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC",
    code=14,
):
    """The refinement solver's main or lowest precision is unset or not acceptable."""


class IrsParamsInvalidRefineError(
    CusolverError,
    _kinds.InvalidCallError,
    status_name="CUSOLVER_STATUS_IRS_PARAMS_INVALID_REFINE",
    code=15,
):
    """The refinement method is unset or unknown."""


class IrsParamsInvalidMaxiterError(
    CusolverError,
    _kinds.InvalidCallError,
    status_name="CUSOLVER_STATUS_IRS_PARAMS_INVALID_MAXITER",
    code=16,
):
    """The limit on refinement iterations is not acceptable."""


class IrsInternalError(
    CusolverError, _kinds.InternalError, status_name="CUSOLVER_STATUS_IRS_INTERNAL_ERROR", code=20
):
    """The refinement solver failed inside."""


class IrsNotSupportedError(
    CusolverError, _kinds.UnsupportedError, status_name="CUSOLVER_STATUS_IRS_NOT_SUPPORTED", code=21
):
    """The refinement solver cannot run with these settings."""


class IrsOutOfRangeError(
    CusolverError, _kinds.InvalidCallError, status_name="CUSOLVER_STATUS_IRS_OUT_OF_RANGE", code=22
):
    """The data does not fit the refinement solver's lower precision."""


class IrsNrhsNotSupportedForRefineGmresError(
    CusolverError,
    _kinds.UnsupportedError,
    status_name="CUSOLVER_STATUS_IRS_NRHS_NOT_SUPPORTED_FOR_REFINE_GMRES",
    code=23,
):
    """Refinement by GMRES takes only one right-hand side."""


class IrsInfosNotInitializedError(
    CusolverError,
    _kinds.NotInitializedError,
    status_name="CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED",
    code=25,
):
    """The refinement solver's results object has not been created."""


class IrsInfosNotDestroyedError(
    CusolverError,
    _kinds.InvalidCallError,
    status_name="CUSOLVER_STATUS_IRS_INFOS_NOT_DESTROYED",
    code=26,
):
    """The refinement solver's results object is still in use and was not destroyed."""


class IrsMatrixSingularError(
    CusolverError,
    _kinds.InvalidCallError,
    status_name="CUSOLVER_STATUS_IRS_MATRIX_SINGULAR",
    code=30,
):
    """The matrix has no inverse, so refinement cannot solve the system."""


class InvalidWorkspaceError(
    CusolverError, _kinds.InvalidCallError, status_name="CUSOLVER_STATUS_INVALID_WORKSPACE", code=31
):
    """The workspace is smaller than the size query asked for."""
