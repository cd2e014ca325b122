"""Statuses of hipFFT."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import HipfftError
from enforce.backends import cufft as _cufft


class InvalidPlanError(
    HipfftError,
    _kinds.InvalidCallError,
    status_name="HIPFFT_INVALID_PLAN",
    code=1,
    same_as=_cufft.InvalidPlanError,
): ...


class AllocFailedError(
    HipfftError,
    _kinds.OutOfMemoryError,
    status_name="HIPFFT_ALLOC_FAILED",
    code=2,
    same_as=_cufft.AllocFailedError,
):
    """HIP out of memory. The plan or its work area could not be allocated."""


class InvalidTypeError(
    HipfftError,
    _kinds.InvalidCallError,
    status_name="HIPFFT_INVALID_TYPE",
    code=3,
    same_as=_cufft.InvalidTypeError,
): ...


class InvalidValueError(
    HipfftError,
    _kinds.InvalidCallError,
    status_name="HIPFFT_INVALID_VALUE",
    code=4,
    same_as=_cufft.InvalidValueError,
): ...


class InternalError(
    HipfftError,
    _kinds.InternalError,
    status_name="HIPFFT_INTERNAL_ERROR",
    code=5,
    same_as=_cufft.InternalError,
): ...


class ExecFailedError(
    HipfftError,
    _kinds.InternalError,
    status_name="HIPFFT_EXEC_FAILED",
    code=6,
    same_as=_cufft.ExecFailedError,
): ...


class SetupFailedError(
    HipfftError,
    _kinds.NotInitializedError,
    status_name="HIPFFT_SETUP_FAILED",
    code=7,
    same_as=_cufft.SetupFailedError,
): ...


class InvalidSizeError(
    HipfftError,
    _kinds.InvalidCallError,
    status_name="HIPFFT_INVALID_SIZE",
    code=8,
    same_as=_cufft.InvalidSizeError,
): ...


class UnalignedDataError(
    HipfftError,
    _kinds.InvalidCallError,
    status_name="HIPFFT_UNALIGNED_DATA",
    code=9,
    same_as=_cufft.UnalignedDataError,
): ...


class IncompleteParameterListError(
    HipfftError,
    _kinds.InvalidCallError,
    status_name="HIPFFT_INCOMPLETE_PARAMETER_LIST",
    code=10,
    same_as=_cufft.IncompleteParameterListError,
): ...


class InvalidDeviceError(
    HipfftError,
    _kinds.NoDeviceError,
    status_name="HIPFFT_INVALID_DEVICE",
    code=11,
    same_as=_cufft.InvalidDeviceError,
): ...


class ParseError(
    HipfftError,
    _kinds.InternalError,
    status_name="HIPFFT_PARSE_ERROR",
    code=12,
    same_as=_cufft.ParseError,
): ...


class NoWorkspaceError(
    HipfftError,
    _kinds.InvalidCallError,
    status_name="HIPFFT_NO_WORKSPACE",
    code=13,
    same_as=_cufft.NoWorkspaceError,
): ...


class NotImplementedError(
    HipfftError,
    _kinds.UnsupportedError,
    status_name="HIPFFT_NOT_IMPLEMENTED",
    code=14,
    same_as=_cufft.NotImplementedError,
): ...


class NotSupportedError(
    HipfftError,
    _kinds.UnsupportedError,
    status_name="HIPFFT_NOT_SUPPORTED",
    code=16,
    same_as=_cufft.NotSupportedError,
): ...
