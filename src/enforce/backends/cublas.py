"""Statuses of cuBLAS."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CublasError


class NotInitializedError(
    CublasError, _kinds.NotInitializedError, status_name="CUBLAS_STATUS_NOT_INITIALIZED", code=1
):
    """The library could not start, or was given no live handle."""

    recovery = _Recovery.fix_setup
    hint = (
        "Seldom a missing call: the GPU is usually full or absent when the handle is made, or an "
        "earlier kernel has faulted."
    )


class AllocFailedError(
    CublasError, _kinds.OutOfMemoryError, status_name="CUBLAS_STATUS_ALLOC_FAILED", code=3
):
    """CUDA out of memory. The library could not allocate what it needs."""

    hint = (
        "If memory is not short, an earlier kernel may have faulted, as on an embedding index out "
        "of range."
    )


class InvalidValueError(
    CublasError, _kinds.InvalidCallError, status_name="CUBLAS_STATUS_INVALID_VALUE", code=7
):
    """A size, stride or other argument is not acceptable."""

    hint = (
        "Check the leading dimensions, and sizes beyond 32 bits. Libraries from different toolkit "
        "releases also cause this."
    )


class ArchMismatchError(
    CublasError, _kinds.ArchMismatchError, status_name="CUBLAS_STATUS_ARCH_MISMATCH", code=8
):
    """This GPU lacks a feature that the routine needs."""


class MappingError(
    CublasError, _kinds.InternalError, status_name="CUBLAS_STATUS_MAPPING_ERROR", code=11
):
    """The library could not reach GPU memory."""

    hint = "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."


class ExecutionFailedError(
    CublasError, _kinds.InternalError, status_name="CUBLAS_STATUS_EXECUTION_FAILED", code=13
):
    """One of the library's kernels could not run."""

    hint = "Look for an earlier kernel fault, and for a toolkit older than the card."


class InternalError(
    CublasError, _kinds.InternalError, status_name="CUBLAS_STATUS_INTERNAL_ERROR", code=14
):
    """An operation inside the library failed, often a copy."""

    hint = "Check that the buffers are still allocated, and that no earlier kernel has faulted."


class NotSupportedError(
    CublasError, _kinds.UnsupportedError, status_name="CUBLAS_STATUS_NOT_SUPPORTED", code=15
):
    """The library has no routine for these types and options on this GPU."""

    hint = (
        "Check the data types and alignment, and that the card is not older than the build allows."
    )


class LicenseError(
    CublasError, _kinds.UnsupportedError, status_name="CUBLAS_STATUS_LICENSE_ERROR", code=16
):
    """The licence that this feature needs could not be confirmed."""

    recovery = _Recovery.fix_setup
