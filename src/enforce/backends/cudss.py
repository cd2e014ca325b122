"""Statuses of cuDSS."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CudssError


class NotInitializedError(
    CudssError, _kinds.NotInitializedError, status_name="CUDSS_STATUS_NOT_INITIALIZED", code=1
):
    """A handle or other object was never set up."""


class AllocFailedError(
    CudssError, _kinds.OutOfMemoryError, status_name="CUDSS_STATUS_ALLOC_FAILED", code=2
):
    """CUDA out of memory. The library could not allocate what it needs."""

    hint = (
        "The factors can be far larger than the matrix. Hybrid memory mode keeps them on the host."
    )


class InvalidValueError(
    CudssError, _kinds.InvalidCallError, status_name="CUDSS_STATUS_INVALID_VALUE", code=3
):
    """A size, pointer or other argument is not acceptable."""

    hint = "CUDSS_LOG_LEVEL=1 prints which."


class NotSupportedError(
    CudssError, _kinds.UnsupportedError, status_name="CUDSS_STATUS_NOT_SUPPORTED", code=4
):
    """The library cannot do this with these types and settings."""


class ExecutionFailedError(
    CudssError, _kinds.InternalError, status_name="CUDSS_STATUS_EXECUTION_FAILED", code=5
):
    """The library's work on the GPU could not run."""

    hint = (
        "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor."
    )


class InternalError(
    CudssError, _kinds.InternalError, status_name="CUDSS_STATUS_INTERNAL_ERROR", code=6
):
    """An operation inside the library failed."""


class IrFailedError(
    CudssError, _kinds.InvalidCallError, status_name="CUDSS_STATUS_IR_FAILED", code=7
):
    """Iterative refinement of the solution failed."""

    hint = "Allow more steps or a looser tolerance, and check how well the matrix is conditioned."
