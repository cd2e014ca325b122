"""Statuses of nvJPEG."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import NvjpegError
from enforce.backends import cublas as _cublas


class NotInitializedError(
    NvjpegError, _kinds.NotInitializedError, status_name="NVJPEG_STATUS_NOT_INITIALIZED", code=1
):
    """The handle or state was never set up."""


class InvalidParameterError(
    NvjpegError, _kinds.InvalidCallError, status_name="NVJPEG_STATUS_INVALID_PARAMETER", code=2
):
    """An argument is not acceptable, such as a null pointer."""


class BadJpegError(
    NvjpegError, _kinds.InvalidCallError, status_name="NVJPEG_STATUS_BAD_JPEG", code=3
):
    """The data cannot be read as a JPEG."""

    hint = "Look at the file: it may be damaged, or another format under a .jpg name."


class JpegNotSupportedError(
    NvjpegError, _kinds.UnsupportedError, status_name="NVJPEG_STATUS_JPEG_NOT_SUPPORTED", code=4
):
    """The decoder cannot handle this sort of JPEG."""

    hint = "Try another of the library's backends, or decode it on the CPU."


class AllocatorFailureError(
    NvjpegError, _kinds.OutOfMemoryError, status_name="NVJPEG_STATUS_ALLOCATOR_FAILURE", code=5
):
    """CUDA out of memory. An allocator of device or pinned memory failed."""


class ExecutionFailedError(
    NvjpegError, _kinds.InternalError, status_name="NVJPEG_STATUS_EXECUTION_FAILED", code=6
):
    """The library's work on the GPU could not run."""

    hint = (
        "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor."
    )


class ArchMismatchError(
    NvjpegError,
    _kinds.ArchMismatchError,
    status_name="NVJPEG_STATUS_ARCH_MISMATCH",
    code=7,
    same_as=_cublas.ArchMismatchError,
): ...


class InternalError(
    NvjpegError, _kinds.InternalError, status_name="NVJPEG_STATUS_INTERNAL_ERROR", code=8
):
    """An operation inside the library failed."""


class ImplementationNotSupportedError(
    NvjpegError,
    _kinds.UnsupportedError,
    status_name="NVJPEG_STATUS_IMPLEMENTATION_NOT_SUPPORTED",
    code=9,
):
    """The chosen backend cannot do this."""


class IncompleteBitstreamError(
    NvjpegError, _kinds.InvalidCallError, status_name="NVJPEG_STATUS_INCOMPLETE_BITSTREAM", code=10
):
    """The data ends before the image does."""

    hint = "Check that the whole file was read, and written."
