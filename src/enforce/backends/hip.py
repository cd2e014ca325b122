"""Statuses of the HIP runtime."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import HipError
from enforce.backends import cuda as _cuda
from enforce.backends import cuda_driver as _cuda_driver


class InvalidValueError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidValue",
    code=1,
    same_as=_cuda.InvalidValueError,
): ...


class OutOfMemoryError(
    HipError,
    _kinds.OutOfMemoryError,
    status_name="hipErrorOutOfMemory",
    code=2,
    aliases=("hipErrorMemoryAllocation",),
    same_as=_cuda.MemoryAllocationError,
):
    """HIP out of memory."""

    hint = "Another process may hold the card: look at amd-smi or rocm-smi."


class NotInitializedError(
    HipError,
    _kinds.NotInitializedError,
    status_name="hipErrorNotInitialized",
    code=3,
    aliases=("hipErrorInitializationError",),
    same_as=_cuda.InitializationError,
): ...


class DeinitializedError(
    HipError,
    _kinds.NotInitializedError,
    status_name="hipErrorDeinitialized",
    code=4,
    same_as=_cuda.CudartUnloadingError,
): ...


class ProfilerDisabledError(
    HipError,
    _kinds.UnsupportedError,
    status_name="hipErrorProfilerDisabled",
    code=5,
    same_as=_cuda.ProfilerDisabledError,
): ...


class ProfilerNotInitializedError(
    HipError,
    _kinds.NotInitializedError,
    status_name="hipErrorProfilerNotInitialized",
    code=6,
    same_as=_cuda.ProfilerNotInitializedError,
): ...


class ProfilerAlreadyStartedError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorProfilerAlreadyStarted",
    code=7,
    same_as=_cuda.ProfilerAlreadyStartedError,
): ...


class ProfilerAlreadyStoppedError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorProfilerAlreadyStopped",
    code=8,
    same_as=_cuda.ProfilerAlreadyStoppedError,
): ...


class InvalidConfigurationError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidConfiguration",
    code=9,
    same_as=_cuda.InvalidConfigurationError,
): ...


class InvalidPitchValueError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidPitchValue",
    code=12,
    same_as=_cuda.InvalidPitchValueError,
): ...


class InvalidSymbolError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidSymbol",
    code=13,
    same_as=_cuda.InvalidSymbolError,
): ...


class InvalidDevicePointerError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidDevicePointer",
    code=17,
    same_as=_cuda.InvalidDevicePointerError,
): ...


class InvalidMemcpyDirectionError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidMemcpyDirection",
    code=21,
    same_as=_cuda.InvalidMemcpyDirectionError,
): ...


class InsufficientDriverError(
    HipError,
    _kinds.DriverError,
    status_name="hipErrorInsufficientDriver",
    code=35,
    same_as=_cuda.InsufficientDriverError,
):
    hint = "Check that the amdgpu module is loaded, and that its release suits this ROCm."


class MissingConfigurationError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorMissingConfiguration",
    code=52,
    same_as=_cuda.MissingConfigurationError,
): ...


class PriorLaunchFailureError(
    HipError,
    _kinds.KernelFaultError,
    status_name="hipErrorPriorLaunchFailure",
    code=53,
    same_as=_cuda.PriorLaunchFailureError,
): ...


class InvalidDeviceFunctionError(
    HipError,
    _kinds.ArchMismatchError,
    status_name="hipErrorInvalidDeviceFunction",
    code=98,
    same_as=_cuda.InvalidDeviceFunctionError,
):
    hint = (
        "Build for this card's gfx target, or set HSA_OVERRIDE_GFX_VERSION to a close one that "
        "the build has. `enforce doctor PATH` shows what a program or library holds."
    )


class NoDeviceError(
    HipError,
    _kinds.NoDeviceError,
    status_name="hipErrorNoDevice",
    code=100,
    same_as=_cuda.NoDeviceError,
):
    hint = (
        "Check that rocminfo lists the card, that this user may open /dev/kfd, and "
        "HIP_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES."
    )


class InvalidDeviceError(
    HipError,
    _kinds.NoDeviceError,
    status_name="hipErrorInvalidDevice",
    code=101,
    same_as=_cuda.InvalidDeviceError,
):
    hint = (
        "Ordinals count from 0 among the visible GPUs. Check HIP_VISIBLE_DEVICES, and that "
        "rocminfo lists any GPU at all."
    )


class InvalidImageError(
    HipError,
    _kinds.ArchMismatchError,
    status_name="hipErrorInvalidImage",
    code=200,
    same_as=_cuda.InvalidKernelImageError,
):
    hint = "Check that it was built for this card's gfx target, with `enforce doctor PATH`."


class InvalidContextError(
    HipError,
    _kinds.NotInitializedError,
    status_name="hipErrorInvalidContext",
    code=201,
    same_as=_cuda.DeviceUninitializedError,
): ...


class ContextAlreadyCurrentError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorContextAlreadyCurrent",
    code=202,
    same_as=_cuda_driver.ContextAlreadyCurrentError,
): ...


class MapFailedError(
    HipError,
    _kinds.InternalError,
    status_name="hipErrorMapFailed",
    code=205,
    aliases=("hipErrorMapBufferObjectFailed",),
    same_as=_cuda.MapBufferObjectFailedError,
): ...


class UnmapFailedError(
    HipError,
    _kinds.InternalError,
    status_name="hipErrorUnmapFailed",
    code=206,
    same_as=_cuda.UnmapBufferObjectFailedError,
): ...


class ArrayIsMappedError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorArrayIsMapped",
    code=207,
    same_as=_cuda.ArrayIsMappedError,
): ...


class AlreadyMappedError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorAlreadyMapped",
    code=208,
    same_as=_cuda.AlreadyMappedError,
): ...


class NoBinaryForGpuError(
    HipError,
    _kinds.ArchMismatchError,
    status_name="hipErrorNoBinaryForGpu",
    code=209,
    same_as=_cuda.NoKernelImageForDeviceError,
):
    hint = (
        "Build for this card's gfx target, or set HSA_OVERRIDE_GFX_VERSION to a close one that "
        "the build has. `enforce doctor PATH` shows what a program or library holds."
    )


class AlreadyAcquiredError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorAlreadyAcquired",
    code=210,
    same_as=_cuda.AlreadyAcquiredError,
): ...


class NotMappedError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorNotMapped",
    code=211,
    same_as=_cuda.NotMappedError,
): ...


class NotMappedAsArrayError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorNotMappedAsArray",
    code=212,
    same_as=_cuda.NotMappedAsArrayError,
): ...


class NotMappedAsPointerError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorNotMappedAsPointer",
    code=213,
    same_as=_cuda.NotMappedAsPointerError,
): ...


class ECCNotCorrectableError(
    HipError,
    _kinds.HardwareError,
    status_name="hipErrorECCNotCorrectable",
    code=214,
    same_as=_cuda.ECCUncorrectableError,
): ...


class UnsupportedLimitError(
    HipError,
    _kinds.UnsupportedError,
    status_name="hipErrorUnsupportedLimit",
    code=215,
    same_as=_cuda.UnsupportedLimitError,
): ...


class ContextAlreadyInUseError(
    HipError,
    _kinds.BusyError,
    status_name="hipErrorContextAlreadyInUse",
    code=216,
    same_as=_cuda.DeviceAlreadyInUseError,
): ...


class PeerAccessUnsupportedError(
    HipError,
    _kinds.UnsupportedError,
    status_name="hipErrorPeerAccessUnsupported",
    code=217,
    same_as=_cuda.PeerAccessUnsupportedError,
): ...


class InvalidKernelFileError(
    HipError,
    _kinds.ArchMismatchError,
    _kinds.CompilationError,  # the runtime failed to build a program from the file
    status_name="hipErrorInvalidKernelFile",
    code=218,
):
    """The program or file holds no code that this GPU can load."""

    hint = (
        "Build for this card's gfx target, or install a build that has it. "
        "`enforce doctor PATH` shows the card's, and what a program or library holds."
    )


class InvalidGraphicsContextError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidGraphicsContext",
    code=219,
    same_as=_cuda.InvalidGraphicsContextError,
): ...


class InvalidSourceError(
    HipError,
    _kinds.CompilationError,
    status_name="hipErrorInvalidSource",
    code=300,
    same_as=_cuda.InvalidSourceError,
): ...


class FileNotFoundError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorFileNotFound",
    code=301,
    same_as=_cuda.FileNotFoundError,
): ...


class SharedObjectSymbolNotFoundError(
    HipError,
    _kinds.CompilationError,
    status_name="hipErrorSharedObjectSymbolNotFound",
    code=302,
    same_as=_cuda.SharedObjectSymbolNotFoundError,
): ...


class SharedObjectInitFailedError(
    HipError,
    _kinds.ArchMismatchError,
    status_name="hipErrorSharedObjectInitFailed",
    code=303,
    same_as=_cuda.SharedObjectInitFailedError,
): ...


class OperatingSystemError(
    HipError,
    _kinds.InternalError,
    status_name="hipErrorOperatingSystem",
    code=304,
    same_as=_cuda.OperatingSystemError,
): ...


class InvalidHandleError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidHandle",
    code=400,
    aliases=("hipErrorInvalidResourceHandle",),
    same_as=_cuda.InvalidResourceHandleError,
): ...


class IllegalStateError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorIllegalState",
    code=401,
    same_as=_cuda.IllegalStateError,
):
    hint = (
        "If a kernel with printf, assert or ENFORCE was refused, the machine may lack PCIe "
        "atomics: take out the first two, and build with -DENFORCE_NO_DEVICE_PRINTF."
    )


class NotFoundError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorNotFound",
    code=500,
    same_as=_cuda.SymbolNotFoundError,
): ...


class NotReadyError(
    HipError,
    _kinds.NotReadyError,
    status_name="hipErrorNotReady",
    code=600,
    same_as=_cuda.NotReadyError,
): ...


class IllegalAddressError(
    HipError,
    _kinds.KernelFaultError,
    status_name="hipErrorIllegalAddress",
    code=700,
    same_as=_cuda.IllegalAddressError,
):
    hint = (
        "Look for an index out of range in the inputs. AMD_SERIALIZE_KERNEL=3 with "
        "AMD_LOG_LEVEL=3 shows the kernel."
    )


class LaunchOutOfResourcesError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorLaunchOutOfResources",
    code=701,
    same_as=_cuda.LaunchOutOfResourcesError,
): ...


class LaunchTimeOutError(
    HipError,
    _kinds.TimedOutError,
    status_name="hipErrorLaunchTimeOut",
    code=702,
    same_as=_cuda.LaunchTimeoutError,
): ...


class PeerAccessAlreadyEnabledError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorPeerAccessAlreadyEnabled",
    code=704,
    same_as=_cuda.PeerAccessAlreadyEnabledError,
): ...


class PeerAccessNotEnabledError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorPeerAccessNotEnabled",
    code=705,
    same_as=_cuda.PeerAccessNotEnabledError,
): ...


class SetOnActiveProcessError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorSetOnActiveProcess",
    code=708,
    same_as=_cuda.SetOnActiveProcessError,
): ...


class ContextIsDestroyedError(
    HipError,
    _kinds.NotInitializedError,
    status_name="hipErrorContextIsDestroyed",
    code=709,
    same_as=_cuda.ContextIsDestroyedError,
): ...


class AssertError(
    HipError,
    _kinds.KernelFaultError,
    status_name="hipErrorAssert",
    code=710,
    same_as=_cuda.AssertError,
): ...


class HostMemoryAlreadyRegisteredError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorHostMemoryAlreadyRegistered",
    code=712,
    same_as=_cuda.HostMemoryAlreadyRegisteredError,
): ...


class HostMemoryNotRegisteredError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorHostMemoryNotRegistered",
    code=713,
    same_as=_cuda.HostMemoryNotRegisteredError,
): ...


class LaunchFailureError(
    HipError,
    _kinds.KernelFaultError,
    status_name="hipErrorLaunchFailure",
    code=719,
    same_as=_cuda.LaunchFailureError,
):
    """A kernel stopped on an exception or a trap, or its launch was refused."""

    hint = (
        "Read what the kernel printed. AMD_SERIALIZE_KERNEL=3 with AMD_LOG_LEVEL=3 shows which it "
        "was. A block over the kernel's __launch_bounds__ also gives this, before anything runs."
    )


class CooperativeLaunchTooLargeError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorCooperativeLaunchTooLarge",
    code=720,
    same_as=_cuda.CooperativeLaunchTooLargeError,
): ...


class NotSupportedError(
    HipError,
    _kinds.UnsupportedError,
    status_name="hipErrorNotSupported",
    code=801,
    same_as=_cuda.NotSupportedError,
): ...


class StreamCaptureUnsupportedError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorStreamCaptureUnsupported",
    code=900,
    same_as=_cuda.StreamCaptureUnsupportedError,
): ...


class StreamCaptureInvalidatedError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorStreamCaptureInvalidated",
    code=901,
    same_as=_cuda.StreamCaptureInvalidatedError,
): ...


class StreamCaptureMergeError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorStreamCaptureMerge",
    code=902,
    same_as=_cuda.StreamCaptureMergeError,
): ...


class StreamCaptureUnmatchedError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorStreamCaptureUnmatched",
    code=903,
    same_as=_cuda.StreamCaptureUnmatchedError,
): ...


class StreamCaptureUnjoinedError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorStreamCaptureUnjoined",
    code=904,
    same_as=_cuda.StreamCaptureUnjoinedError,
): ...


class StreamCaptureIsolationError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorStreamCaptureIsolation",
    code=905,
    same_as=_cuda.StreamCaptureIsolationError,
): ...


class StreamCaptureImplicitError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorStreamCaptureImplicit",
    code=906,
    same_as=_cuda.StreamCaptureImplicitError,
): ...


class CapturedEventError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorCapturedEvent",
    code=907,
    same_as=_cuda.CapturedEventError,
): ...


class StreamCaptureWrongThreadError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorStreamCaptureWrongThread",
    code=908,
    same_as=_cuda.StreamCaptureWrongThreadError,
): ...


class GraphExecUpdateFailureError(
    HipError,
    _kinds.CaptureError,
    status_name="hipErrorGraphExecUpdateFailure",
    code=910,
    same_as=_cuda.GraphExecUpdateFailureError,
): ...


class InvalidChannelDescriptorError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidChannelDescriptor",
    code=911,
    same_as=_cuda.InvalidChannelDescriptorError,
): ...


class InvalidTextureError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidTexture",
    code=912,
    same_as=_cuda.InvalidTextureError,
): ...


class InvalidResourceTypeError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidResourceType",
    code=914,
    same_as=_cuda.InvalidResourceTypeError,
): ...


class InvalidResourceConfigurationError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidResourceConfiguration",
    code=915,
    same_as=_cuda.InvalidResourceConfigurationError,
): ...


class StreamDetachedError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorStreamDetached",
    code=916,
    same_as=_cuda.StreamDetachedError,
): ...


class UnknownError(
    HipError,
    _kinds.InternalError,
    status_name="hipErrorUnknown",
    code=999,
    same_as=_cuda.UnknownError,
):
    hint = "Run again with AMD_LOG_LEVEL=3, and read the kernel log."


class RuntimeMemoryError(
    HipError, _kinds.InternalError, status_name="hipErrorRuntimeMemory", code=1052
):
    """A memory call failed in the HSA layer beneath HIP."""


class RuntimeOtherError(
    HipError, _kinds.InternalError, status_name="hipErrorRuntimeOther", code=1053
):
    """A call that is not about memory failed in the HSA layer beneath HIP."""


class InvalidClusterSizeError(
    HipError,
    _kinds.InvalidCallError,
    status_name="hipErrorInvalidClusterSize",
    code=1054,
    same_as=_cuda.InvalidClusterSizeError,
): ...


MemoryAllocationError = OutOfMemoryError
InitializationError = NotInitializedError
MapBufferObjectFailedError = MapFailedError
InvalidResourceHandleError = InvalidHandleError
