"""Statuses of cuFFT."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CufftError
from enforce.backends import cublas as _cublas


class InvalidPlanError(
    CufftError, _kinds.InvalidCallError, status_name="CUFFT_INVALID_PLAN", code=1
):
    """The handle names no live plan."""


class AllocFailedError(
    CufftError, _kinds.OutOfMemoryError, status_name="CUFFT_ALLOC_FAILED", code=2
):
    """CUDA out of memory. The plan or its work area could not be allocated."""

    hint = "Cached plans hold memory too: clear the framework's plan cache."


class InvalidTypeError(
    CufftError, _kinds.InvalidCallError, status_name="CUFFT_INVALID_TYPE", code=3
):
    """The transform's type is unknown, or is not the plan's."""


class InvalidValueError(
    CufftError, _kinds.InvalidCallError, status_name="CUFFT_INVALID_VALUE", code=4
):
    """A pointer or other argument is not acceptable."""


class InternalError(CufftError, _kinds.InternalError, status_name="CUFFT_INTERNAL_ERROR", code=5):
    """An operation inside the library failed."""

    hint = "Usually the GPU is nearly full or absent, or the toolkit is older than the card."


class ExecFailedError(CufftError, _kinds.InternalError, status_name="CUFFT_EXEC_FAILED", code=6):
    """The transform's kernels could not run."""

    hint = "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."


class SetupFailedError(
    CufftError, _kinds.NotInitializedError, status_name="CUFFT_SETUP_FAILED", code=7
):
    """The library could not start."""

    recovery = _Recovery.fix_setup


class InvalidSizeError(
    CufftError, _kinds.InvalidCallError, status_name="CUFFT_INVALID_SIZE", code=8
):
    """The library cannot plan a transform of these dimensions."""

    hint = "Look for a length or batch of zero."


class UnalignedDataError(
    CufftError, _kinds.InvalidCallError, status_name="CUFFT_UNALIGNED_DATA", code=9
):
    """The data does not start on the boundary that the transform needs."""


class IncompleteParameterListError(
    CufftError, _kinds.InvalidCallError, status_name="CUFFT_INCOMPLETE_PARAMETER_LIST", code=10
):
    """The call lacks arguments that this plan needs."""


class InvalidDeviceError(
    CufftError, _kinds.NoDeviceError, status_name="CUFFT_INVALID_DEVICE", code=11
):
    """The plan was run on another GPU than it was made for, or names one that is not there."""

    recovery = _Recovery.fix_call


class ParseError(CufftError, _kinds.InternalError, status_name="CUFFT_PARSE_ERROR", code=12):
    """The library could not read its own plan database."""


class NoWorkspaceError(
    CufftError, _kinds.InvalidCallError, status_name="CUFFT_NO_WORKSPACE", code=13
):
    """The plan was run before it was given a work area."""


class NotImplementedError(
    CufftError, _kinds.UnsupportedError, status_name="CUFFT_NOT_IMPLEMENTED", code=14
):
    """The library has no implementation for these parameters."""


class LicenseError(
    CufftError,
    _kinds.UnsupportedError,
    status_name="CUFFT_LICENSE_ERROR",
    code=15,
    same_as=_cublas.LicenseError,
): ...


class NotSupportedError(
    CufftError, _kinds.UnsupportedError, status_name="CUFFT_NOT_SUPPORTED", code=16
):
    """This plan cannot do what was asked with these parameters."""


class MissingDependencyError(
    CufftError, _kinds.DriverError, status_name="CUFFT_MISSING_DEPENDENCY", code=17
):
    """A library that is needed at run time is missing or of the wrong version."""


class NvrtcFailureError(
    CufftError, _kinds.CompilationError, status_name="CUFFT_NVRTC_FAILURE", code=18
):
    """NVRTC failed while the plan was being made."""

    recovery = _Recovery.fix_setup


class NvjitlinkFailureError(
    CufftError, _kinds.CompilationError, status_name="CUFFT_NVJITLINK_FAILURE", code=19
):
    """nvJitLink failed while the plan was being made."""

    recovery = _Recovery.fix_setup


class NvshmemFailureError(
    CufftError, _kinds.CommunicationError, status_name="CUFFT_NVSHMEM_FAILURE", code=20
):
    """NVSHMEM failed beneath a transform over many processes."""
