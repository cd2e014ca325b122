"""Statuses of NPP, by their numbers from 13.2, which gave some old numbers new meanings."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import NppError
from enforce.backends import cublas as _cublas


class ReservedError(NppError, _kinds.InternalError, status_name="NPP_ERROR_RESERVED", code=-1):
    """The library gave a status that it keeps for itself."""


class GenericError(NppError, _kinds.InternalError, status_name="NPP_ERROR", code=-2):
    """The library failed and gave no reason."""


class NotImplementedError(
    NppError, _kinds.UnsupportedError, status_name="NPP_NOT_IMPLEMENTED_ERROR", code=-3
):
    """The library has no routine for this."""


class NoMemoryError(NppError, _kinds.OutOfMemoryError, status_name="NPP_NO_MEMORY_ERROR", code=-4):
    """CUDA out of memory. The library had too little for the request."""


class BadArgumentError(
    NppError, _kinds.InvalidCallError, status_name="NPP_BAD_ARGUMENT_ERROR", code=-5
):
    """An argument is not acceptable."""


class SizeError(NppError, _kinds.InvalidCallError, status_name="NPP_SIZE_ERROR", code=-6):
    """A length, or the width or height of a region, is not acceptable."""


class RangeError(NppError, _kinds.InvalidCallError, status_name="NPP_RANGE_ERROR", code=-7):
    """A range of values is not acceptable."""


class NullPointerError(
    NppError, _kinds.InvalidCallError, status_name="NPP_NULL_POINTER_ERROR", code=-8
):
    """A pointer that the routine needs is null."""


class MemoryAllocationError(
    NppError, _kinds.OutOfMemoryError, status_name="NPP_MEMORY_ALLOCATION_ERR", code=-9
):
    """CUDA out of memory. The library could not allocate what it needs."""


class DivideByZeroError(
    NppError, _kinds.InvalidCallError, status_name="NPP_DIVIDE_BY_ZERO_ERROR", code=-10
):
    """The routine would divide by zero."""


class OutOffRangeError(
    NppError, _kinds.InvalidCallError, status_name="NPP_OUT_OFF_RANGE_ERROR", code=-11
):
    """An argument is out of range."""


class ScaleRangeError(
    NppError, _kinds.InvalidCallError, status_name="NPP_SCALE_RANGE_ERROR", code=-12
):
    """The bounds to scale between are not acceptable."""

    hint = "Before NPP 13.2, -12 was NPP_DATA_TYPE_ERROR."


class ContextMatchError(
    NppError, _kinds.InvalidCallError, status_name="NPP_CONTEXT_MATCH_ERROR", code=-13
):
    """The context does not suit the operation."""

    hint = "Before NPP 13.2, -13 was NPP_SCALE_RANGE_ERROR."


class NotSupportedModeError(
    NppError,
    _kinds.UnsupportedError,
    status_name="NPP_NOT_SUPPORTED_MODE_ERROR",
    code=-14,
    old_code=-9999,
):
    """The routine does not offer this mode."""

    hint = "Before NPP 13.2, -14 was NPP_STEP_ERROR."


class StepError(NppError, _kinds.InvalidCallError, status_name="NPP_STEP_ERROR", code=-16):
    """A row step is zero, negative or too short."""

    hint = "Before NPP 13.2, -16 was NPP_FFT_FLAG_ERROR."


class FftOrderError(
    NppError, _kinds.InvalidCallError, status_name="NPP_FFT_ORDER_ERROR", code=-17, old_code=-15
):
    """The order of the transform is not acceptable."""

    hint = "Before NPP 13.2, -17 was NPP_CONTEXT_MATCH_ERROR."


class FftFlagError(NppError, _kinds.InvalidCallError, status_name="NPP_FFT_FLAG_ERROR", code=-18):
    """A flag of the transform is not acceptable."""

    hint = "Before NPP 13.2, -18 was NPP_THRESHOLD_ERROR."


class ThresholdError(
    NppError, _kinds.InvalidCallError, status_name="NPP_THRESHOLD_ERROR", code=-19
):
    """The thresholds are not acceptable."""

    hint = "Before NPP 13.2, -19 was NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR."


class ThresholdNegativeLevelError(
    NppError, _kinds.InvalidCallError, status_name="NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR", code=-20
):
    """A threshold is negative."""

    hint = "Before NPP 13.2, -20 was NPP_MOMENT_00_ZERO_ERROR."


class Moment00ZeroError(
    NppError, _kinds.InvalidCallError, status_name="NPP_MOMENT_00_ZERO_ERROR", code=-21
):
    """The image's moment of order zero is zero."""

    hint = "Before NPP 13.2, -21 was NPP_MIRROR_FLIP_ERROR."


class MirrorFlipError(
    NppError, _kinds.InvalidCallError, status_name="NPP_MIRROR_FLIP_ERROR", code=-22
):
    """The axis to mirror about is not acceptable."""

    hint = "Before NPP 13.2, -22 was NPP_INTERPOLATION_ERROR."


class InterpolationError(
    NppError, _kinds.InvalidCallError, status_name="NPP_INTERPOLATION_ERROR", code=-23
):
    """The routine does not offer this interpolation."""

    hint = "Before NPP 13.2, -23 was NPP_RESIZE_FACTOR_ERROR."


class ResizeFactorError(
    NppError, _kinds.InvalidCallError, status_name="NPP_RESIZE_FACTOR_ERROR", code=-24
):
    """A factor to resize by is not acceptable."""


class MaskSizeError(NppError, _kinds.InvalidCallError, status_name="NPP_MASK_SIZE_ERROR", code=-33):
    """The mask's size is not acceptable."""


class AnchorError(NppError, _kinds.InvalidCallError, status_name="NPP_ANCHOR_ERROR", code=-34):
    """The anchor does not lie in the mask."""


class StrideError(NppError, _kinds.InvalidCallError, status_name="NPP_STRIDE_ERROR", code=-37):
    """The stride is shorter than a row."""


class ChannelError(NppError, _kinds.InvalidCallError, status_name="NPP_CHANNEL_ERROR", code=-47):
    """The image has no channel of this index."""


class DivisorError(NppError, _kinds.InvalidCallError, status_name="NPP_DIVISOR_ERROR", code=-51):
    """The divisor may not be zero."""


class CoiError(NppError, _kinds.InvalidCallError, status_name="NPP_COI_ERROR", code=-52):
    """The chosen channel must be from 1 to 3."""


class NumberOfChannelsError(
    NppError, _kinds.InvalidCallError, status_name="NPP_NUMBER_OF_CHANNELS_ERROR", code=-53
):
    """The routine does not take this many channels."""


class CoefficientError(
    NppError, _kinds.InvalidCallError, status_name="NPP_COEFFICIENT_ERROR", code=-56
):
    """The transform's coefficients are not acceptable."""


class RectangleError(
    NppError, _kinds.InvalidCallError, status_name="NPP_RECTANGLE_ERROR", code=-57
):
    """The rectangle must be more than one pixel across."""


class QuadrangleError(
    NppError, _kinds.InvalidCallError, status_name="NPP_QUADRANGLE_ERROR", code=-58
):
    """The four corners do not make a convex shape."""


class DataTypeError(NppError, _kinds.InvalidCallError, status_name="NPP_DATA_TYPE_ERROR", code=-59):
    """The routine does not take this data type."""

    hint = "Before NPP 13.2, -59 was NPP_ZERO_MASK_VALUE_ERROR."


class ChannelOrderError(
    NppError, _kinds.InvalidCallError, status_name="NPP_CHANNEL_ORDER_ERROR", code=-60
):
    """The order given for the output's channels is not acceptable."""


class CorruptedDataError(
    NppError, _kinds.InvalidCallError, status_name="NPP_CORRUPTED_DATA_ERROR", code=-61
):
    """The input data is damaged."""


class ZeroMaskValueError(
    NppError, _kinds.InvalidCallError, status_name="NPP_ZERO_MASK_VALUE_ERROR", code=-62
):
    """The mask selects nothing."""


class LutNumberOfLevelsError(
    NppError, _kinds.InvalidCallError, status_name="NPP_LUT_NUMBER_OF_LEVELS_ERROR", code=-106
):
    """A look-up table needs at least two levels."""


class HistogramNumberOfLevelsError(
    NppError, _kinds.InvalidCallError, status_name="NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR", code=-107
):
    """A histogram needs at least two levels."""


class NotEvenStepError(
    NppError, _kinds.InvalidCallError, status_name="NPP_NOT_EVEN_STEP_ERROR", code=-108
):
    """A row step is not a whole number of pixels."""

    hint = "Steps are in bytes."


class OverflowError(NppError, _kinds.InvalidCallError, status_name="NPP_OVERFLOW_ERROR", code=-109):
    """A value does not fit its data type."""


class ResizeNoOperationError(
    NppError, _kinds.InvalidCallError, status_name="NPP_RESIZE_NO_OPERATION_ERROR", code=-201
):
    """The resized image would be under one pixel wide or high."""


class QualityIndexError(
    NppError, _kinds.InvalidCallError, status_name="NPP_QUALITY_INDEX_ERROR", code=-210
):
    """An image of one constant value has no quality index."""


class RoundModeNotSupportedError(
    NppError, _kinds.UnsupportedError, status_name="NPP_ROUND_MODE_NOT_SUPPORTED_ERROR", code=-213
):
    """The routine does not offer this way of rounding."""


class StreamCtxError(
    NppError, _kinds.InvalidCallError, status_name="NPP_STREAM_CTX_ERROR", code=-215
):
    """The routine needs a stream context."""

    hint = "Call its _Ctx form, with an NppStreamContext that is filled in."


class CudaKernelExecutionError(
    NppError, _kinds.InternalError, status_name="NPP_CUDA_KERNEL_EXECUTION_ERROR", code=-1000
):
    """One of the library's kernels could not run."""

    hint = (
        "Check the stream context, and look for an earlier kernel fault. It also comes when there "
        "is no GPU."
    )


class AlignmentError(
    NppError, _kinds.InvalidCallError, status_name="NPP_ALIGNMENT_ERROR", code=-1002
):
    """A pointer or step is not aligned as the routine needs."""


class MemcpyError(NppError, _kinds.InternalError, status_name="NPP_MEMCPY_ERROR", code=-1003):
    """A copy inside the library failed."""


class MemsetError(NppError, _kinds.InternalError, status_name="NPP_MEMSET_ERROR", code=-1004):
    """The library failed to fill a buffer."""


class MemfreeError(NppError, _kinds.InternalError, status_name="NPP_MEMFREE_ERROR", code=-1005):
    """The library failed to free a buffer."""


class HaarClassifierPixelMatchError(
    NppError,
    _kinds.InvalidCallError,
    status_name="NPP_HAAR_CLASSIFIER_PIXEL_MATCH_ERROR",
    code=-1006,
):
    """The Haar classifier does not fit the image's pixels."""


class WrongIntersectionRoiError(
    NppError, _kinds.InvalidCallError, status_name="NPP_WRONG_INTERSECTION_ROI_ERROR", code=-1020
):
    """The region of interest does not overlap the image as it must."""


class TextureBindError(
    NppError, _kinds.InternalError, status_name="NPP_TEXTURE_BIND_ERROR", code=-1024
):
    """The library could not bind a texture."""


class NotSufficientComputeCapabilityError(
    NppError,
    _kinds.ArchMismatchError,
    status_name="NPP_NOT_SUFFICIENT_COMPUTE_CAPABILITY",
    code=-1027,
    same_as=_cublas.ArchMismatchError,
): ...


class ZcModeNotSupportedError(
    NppError, _kinds.UnsupportedError, status_name="NPP_ZC_MODE_NOT_SUPPORTED_ERROR", code=-1028
):
    """The routine does not offer this way of counting zero crossings."""


class LutPaletteBitsizeError(
    NppError, _kinds.InvalidCallError, status_name="NPP_LUT_PALETTE_BITSIZE_ERROR", code=-1030
):
    """The palette's number of bits is not acceptable."""


class InvalidDevicePointerError(
    NppError, _kinds.InvalidCallError, status_name="NPP_INVALID_DEVICE_POINTER_ERROR", code=-1031
):
    """A pointer that must be to GPU memory is not."""


class InvalidHostPointerError(
    NppError, _kinds.InvalidCallError, status_name="NPP_INVALID_HOST_POINTER_ERROR", code=-1032
):
    """A pointer that must be to host memory is not."""


class LibraryVersionMismatchError(
    NppError, _kinds.DriverError, status_name="NPP_LIBRARY_VERSION_MISMATCH_ERROR", code=-9998
):
    """The program was built for another release of the library."""
