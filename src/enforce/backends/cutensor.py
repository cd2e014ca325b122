"""Statuses of cuTENSOR."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CutensorError
from enforce.backends import cublas as _cublas


class NotInitializedError(
    CutensorError, _kinds.NotInitializedError, status_name="CUTENSOR_STATUS_NOT_INITIALIZED", code=1
):
    """A handle, descriptor or plan was never set up."""


class AllocFailedError(
    CutensorError,
    _kinds.OutOfMemoryError,
    status_name="CUTENSOR_STATUS_ALLOC_FAILED",
    code=3,
    same_as=_cublas.AllocFailedError,
): ...


class InvalidValueError(
    CutensorError, _kinds.InvalidCallError, status_name="CUTENSOR_STATUS_INVALID_VALUE", code=7
):
    """An extent, stride, mode or other argument is not acceptable."""

    hint = "CUTENSOR_LOG_LEVEL=1 prints which."


class ArchMismatchError(
    CutensorError, _kinds.ArchMismatchError, status_name="CUTENSOR_STATUS_ARCH_MISMATCH", code=8
):
    """The library does not support this GPU, or the GPU is not ready."""


class MappingError(
    CutensorError,
    _kinds.InternalError,
    status_name="CUTENSOR_STATUS_MAPPING_ERROR",
    code=11,
    same_as=_cublas.MappingError,
): ...


class ExecutionFailedError(
    CutensorError,
    _kinds.InternalError,
    status_name="CUTENSOR_STATUS_EXECUTION_FAILED",
    code=13,
    same_as=_cublas.ExecutionFailedError,
): ...


class InternalError(
    CutensorError, _kinds.InternalError, status_name="CUTENSOR_STATUS_INTERNAL_ERROR", code=14
):
    """An operation inside the library failed."""


class NotSupportedError(
    CutensorError, _kinds.UnsupportedError, status_name="CUTENSOR_STATUS_NOT_SUPPORTED", code=15
):
    """The library has no kernel for these types, modes and layouts."""

    hint = "Check the data and compute types, and the alignment. CUTENSOR_LOG_LEVEL=1 may say more."


class LicenseError(
    CutensorError,
    _kinds.UnsupportedError,
    status_name="CUTENSOR_STATUS_LICENSE_ERROR",
    code=16,
    same_as=_cublas.LicenseError,
): ...


class CublasCallError(
    CutensorError, _kinds.InternalError, status_name="CUTENSOR_STATUS_CUBLAS_ERROR", code=17
):
    """A cuBLAS call failed inside the library."""


class CudaCallError(
    CutensorError, _kinds.InternalError, status_name="CUTENSOR_STATUS_CUDA_ERROR", code=18
):
    """A GPU runtime call failed inside the library."""

    hint = (
        "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor."
    )


class InsufficientWorkspaceError(
    CutensorError,
    _kinds.InvalidCallError,
    status_name="CUTENSOR_STATUS_INSUFFICIENT_WORKSPACE",
    code=19,
):
    """The workspace is smaller than the plan needs."""

    hint = "Ask the plan for CUTENSOR_PLAN_REQUIRED_WORKSPACE, and pass at least that."


class InsufficientDriverError(
    CutensorError, _kinds.DriverError, status_name="CUTENSOR_STATUS_INSUFFICIENT_DRIVER", code=20
):
    """The driver is too old for this library."""

    hint = "Upgrade the driver, or install the build for its CUDA release."


class IoError(CutensorError, _kinds.InternalError, status_name="CUTENSOR_STATUS_IO_ERROR", code=21):
    """A file, such as a plan cache, could not be read or written."""
