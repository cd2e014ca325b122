"""Statuses of the CUDA driver API."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CudaDriverError
from enforce.backends import cuda as _cuda


class InvalidValueError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_INVALID_VALUE",
    code=1,
    same_as=_cuda.InvalidValueError,
): ...


class OutOfMemoryError(
    CudaDriverError,
    _kinds.OutOfMemoryError,
    status_name="CUDA_ERROR_OUT_OF_MEMORY",
    code=2,
    same_as=_cuda.MemoryAllocationError,
): ...


class NotInitializedError(
    CudaDriverError, _kinds.NotInitializedError, status_name="CUDA_ERROR_NOT_INITIALIZED", code=3
):
    """The driver has not been started in this process."""

    hint = (
        "Call cuInit first. If the parent used the GPU before a fork, start workers with the "
        "spawn method."
    )


class DeinitializedError(
    CudaDriverError,
    _kinds.NotInitializedError,
    status_name="CUDA_ERROR_DEINITIALIZED",
    code=4,
    same_as=_cuda.CudartUnloadingError,
): ...


class ProfilerDisabledError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_PROFILER_DISABLED",
    code=5,
    same_as=_cuda.ProfilerDisabledError,
): ...


class ProfilerNotInitializedError(
    CudaDriverError,
    _kinds.NotInitializedError,
    status_name="CUDA_ERROR_PROFILER_NOT_INITIALIZED",
    code=6,
    same_as=_cuda.ProfilerNotInitializedError,
): ...


class ProfilerAlreadyStartedError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_PROFILER_ALREADY_STARTED",
    code=7,
    same_as=_cuda.ProfilerAlreadyStartedError,
): ...


class ProfilerAlreadyStoppedError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_PROFILER_ALREADY_STOPPED",
    code=8,
    same_as=_cuda.ProfilerAlreadyStoppedError,
): ...


class StubLibraryError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_STUB_LIBRARY",
    code=34,
    same_as=_cuda.StubLibraryError,
): ...


class CallRequiresNewerDriverError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER",
    code=36,
    same_as=_cuda.CallRequiresNewerDriverError,
): ...


class DeviceUnavailableError(
    CudaDriverError,
    _kinds.BusyError,
    status_name="CUDA_ERROR_DEVICE_UNAVAILABLE",
    code=46,
    same_as=_cuda.DevicesUnavailableError,
): ...


class MulticastResourceFullError(
    CudaDriverError, _kinds.BusyError, status_name="CUDA_ERROR_MULTICAST_RESOURCE_FULL", code=47
):
    """The hardware has no slot left to bind memory to a multicast object."""

    recovery = _Recovery.fix_setup


class NoDeviceError(
    CudaDriverError,
    _kinds.NoDeviceError,
    status_name="CUDA_ERROR_NO_DEVICE",
    code=100,
    same_as=_cuda.NoDeviceError,
): ...


class InvalidDeviceError(
    CudaDriverError,
    _kinds.NoDeviceError,
    status_name="CUDA_ERROR_INVALID_DEVICE",
    code=101,
    same_as=_cuda.InvalidDeviceError,
): ...


class DeviceNotLicensedError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_DEVICE_NOT_LICENSED",
    code=102,
    same_as=_cuda.DeviceNotLicensedError,
): ...


class InvalidImageError(
    CudaDriverError,
    _kinds.ArchMismatchError,
    status_name="CUDA_ERROR_INVALID_IMAGE",
    code=200,
    same_as=_cuda.InvalidKernelImageError,
): ...


class InvalidContextError(
    CudaDriverError,
    _kinds.NotInitializedError,
    status_name="CUDA_ERROR_INVALID_CONTEXT",
    code=201,
    same_as=_cuda.DeviceUninitializedError,
): ...


class ContextAlreadyCurrentError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_CONTEXT_ALREADY_CURRENT",
    code=202,
):
    """This context is current already, which only old releases refuse."""


class MapFailedError(
    CudaDriverError,
    _kinds.InternalError,
    status_name="CUDA_ERROR_MAP_FAILED",
    code=205,
    same_as=_cuda.MapBufferObjectFailedError,
): ...


class UnmapFailedError(
    CudaDriverError,
    _kinds.InternalError,
    status_name="CUDA_ERROR_UNMAP_FAILED",
    code=206,
    same_as=_cuda.UnmapBufferObjectFailedError,
): ...


class ArrayIsMappedError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_ARRAY_IS_MAPPED",
    code=207,
    same_as=_cuda.ArrayIsMappedError,
): ...


class AlreadyMappedError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_ALREADY_MAPPED",
    code=208,
    same_as=_cuda.AlreadyMappedError,
): ...


class NoBinaryForGpuError(
    CudaDriverError,
    _kinds.ArchMismatchError,
    status_name="CUDA_ERROR_NO_BINARY_FOR_GPU",
    code=209,
    same_as=_cuda.NoKernelImageForDeviceError,
): ...


class AlreadyAcquiredError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_ALREADY_ACQUIRED",
    code=210,
    same_as=_cuda.AlreadyAcquiredError,
): ...


class NotMappedError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_NOT_MAPPED",
    code=211,
    same_as=_cuda.NotMappedError,
): ...


class NotMappedAsArrayError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_NOT_MAPPED_AS_ARRAY",
    code=212,
    same_as=_cuda.NotMappedAsArrayError,
): ...


class NotMappedAsPointerError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_NOT_MAPPED_AS_POINTER",
    code=213,
    same_as=_cuda.NotMappedAsPointerError,
): ...


class EccUncorrectableError(
    CudaDriverError,
    _kinds.HardwareError,
    status_name="CUDA_ERROR_ECC_UNCORRECTABLE",
    code=214,
    same_as=_cuda.ECCUncorrectableError,
): ...


class UnsupportedLimitError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_UNSUPPORTED_LIMIT",
    code=215,
    same_as=_cuda.UnsupportedLimitError,
): ...


class ContextAlreadyInUseError(
    CudaDriverError,
    _kinds.BusyError,
    status_name="CUDA_ERROR_CONTEXT_ALREADY_IN_USE",
    code=216,
    same_as=_cuda.DeviceAlreadyInUseError,
): ...


class PeerAccessUnsupportedError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_PEER_ACCESS_UNSUPPORTED",
    code=217,
    same_as=_cuda.PeerAccessUnsupportedError,
): ...


class InvalidPtxError(
    CudaDriverError,
    _kinds.CompilationError,
    status_name="CUDA_ERROR_INVALID_PTX",
    code=218,
    same_as=_cuda.InvalidPtxError,
): ...


class InvalidGraphicsContextError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_INVALID_GRAPHICS_CONTEXT",
    code=219,
    same_as=_cuda.InvalidGraphicsContextError,
): ...


class NvlinkUncorrectableError(
    CudaDriverError,
    _kinds.HardwareError,
    status_name="CUDA_ERROR_NVLINK_UNCORRECTABLE",
    code=220,
    same_as=_cuda.NvlinkUncorrectableError,
): ...


class JitCompilerNotFoundError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_JIT_COMPILER_NOT_FOUND",
    code=221,
    same_as=_cuda.JitCompilerNotFoundError,
): ...


class UnsupportedPtxVersionError(
    CudaDriverError,
    _kinds.ArchMismatchError,
    status_name="CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
    code=222,
    same_as=_cuda.UnsupportedPtxVersionError,
): ...


class JitCompilationDisabledError(
    CudaDriverError,
    _kinds.CompilationError,
    status_name="CUDA_ERROR_JIT_COMPILATION_DISABLED",
    code=223,
    same_as=_cuda.JitCompilationDisabledError,
): ...


class UnsupportedExecAffinityError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY",
    code=224,
    same_as=_cuda.UnsupportedExecAffinityError,
): ...


class UnsupportedDevsideSyncError(
    CudaDriverError,
    _kinds.CompilationError,
    status_name="CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC",
    code=225,
    same_as=_cuda.UnsupportedDevSideSyncError,
): ...


class ContainedError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_CONTAINED",
    code=226,
    same_as=_cuda.ContainedError,
): ...


class InsufficientLoaderVersionError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_INSUFFICIENT_LOADER_VERSION",
    code=227,
    same_as=_cuda.InsufficientLoaderVersionError,
): ...


class InvalidSourceError(
    CudaDriverError,
    _kinds.CompilationError,
    status_name="CUDA_ERROR_INVALID_SOURCE",
    code=300,
    same_as=_cuda.InvalidSourceError,
): ...


class FileNotFoundError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_FILE_NOT_FOUND",
    code=301,
    same_as=_cuda.FileNotFoundError,
): ...


class SharedObjectSymbolNotFoundError(
    CudaDriverError,
    _kinds.CompilationError,
    status_name="CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND",
    code=302,
    same_as=_cuda.SharedObjectSymbolNotFoundError,
): ...


class SharedObjectInitFailedError(
    CudaDriverError,
    _kinds.ArchMismatchError,
    status_name="CUDA_ERROR_SHARED_OBJECT_INIT_FAILED",
    code=303,
    same_as=_cuda.SharedObjectInitFailedError,
): ...


class OperatingSystemError(
    CudaDriverError,
    _kinds.InternalError,
    status_name="CUDA_ERROR_OPERATING_SYSTEM",
    code=304,
    same_as=_cuda.OperatingSystemError,
): ...


class InvalidHandleError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_INVALID_HANDLE",
    code=400,
    same_as=_cuda.InvalidResourceHandleError,
): ...


class IllegalStateError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_ILLEGAL_STATE",
    code=401,
    same_as=_cuda.IllegalStateError,
): ...


class LossyQueryError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_LOSSY_QUERY",
    code=402,
    same_as=_cuda.LossyQueryError,
): ...


class NotFoundError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_NOT_FOUND",
    code=500,
    same_as=_cuda.SymbolNotFoundError,
): ...


class NotReadyError(
    CudaDriverError,
    _kinds.NotReadyError,
    status_name="CUDA_ERROR_NOT_READY",
    code=600,
    same_as=_cuda.NotReadyError,
): ...


class IllegalAddressError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_ILLEGAL_ADDRESS",
    code=700,
    same_as=_cuda.IllegalAddressError,
): ...


class LaunchOutOfResourcesError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
    code=701,
    same_as=_cuda.LaunchOutOfResourcesError,
): ...


class LaunchTimeoutError(
    CudaDriverError,
    _kinds.TimedOutError,
    status_name="CUDA_ERROR_LAUNCH_TIMEOUT",
    code=702,
    same_as=_cuda.LaunchTimeoutError,
): ...


class LaunchIncompatibleTexturingError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING",
    code=703,
    same_as=_cuda.LaunchIncompatibleTexturingError,
): ...


class PeerAccessAlreadyEnabledError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED",
    code=704,
    same_as=_cuda.PeerAccessAlreadyEnabledError,
): ...


class PeerAccessNotEnabledError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_PEER_ACCESS_NOT_ENABLED",
    code=705,
    same_as=_cuda.PeerAccessNotEnabledError,
): ...


class PrimaryContextActiveError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE",
    code=708,
    same_as=_cuda.SetOnActiveProcessError,
): ...


class ContextIsDestroyedError(
    CudaDriverError,
    _kinds.NotInitializedError,
    status_name="CUDA_ERROR_CONTEXT_IS_DESTROYED",
    code=709,
    same_as=_cuda.ContextIsDestroyedError,
): ...


class AssertError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_ASSERT",
    code=710,
    same_as=_cuda.AssertError,
): ...


class TooManyPeersError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_TOO_MANY_PEERS",
    code=711,
    same_as=_cuda.TooManyPeersError,
): ...


class HostMemoryAlreadyRegisteredError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED",
    code=712,
    same_as=_cuda.HostMemoryAlreadyRegisteredError,
): ...


class HostMemoryNotRegisteredError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED",
    code=713,
    same_as=_cuda.HostMemoryNotRegisteredError,
): ...


class HardwareStackError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_HARDWARE_STACK_ERROR",
    code=714,
    same_as=_cuda.HardwareStackError,
): ...


class IllegalInstructionError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_ILLEGAL_INSTRUCTION",
    code=715,
    same_as=_cuda.IllegalInstructionError,
): ...


class MisalignedAddressError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_MISALIGNED_ADDRESS",
    code=716,
    same_as=_cuda.MisalignedAddressError,
): ...


class InvalidAddressSpaceError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_INVALID_ADDRESS_SPACE",
    code=717,
    same_as=_cuda.InvalidAddressSpaceError,
): ...


class InvalidPcError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_INVALID_PC",
    code=718,
    same_as=_cuda.InvalidPcError,
): ...


class LaunchFailedError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_LAUNCH_FAILED",
    code=719,
    same_as=_cuda.LaunchFailureError,
): ...


class CooperativeLaunchTooLargeError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE",
    code=720,
    same_as=_cuda.CooperativeLaunchTooLargeError,
): ...


class TensorMemoryLeakError(
    CudaDriverError,
    _kinds.KernelFaultError,
    status_name="CUDA_ERROR_TENSOR_MEMORY_LEAK",
    code=721,
    same_as=_cuda.TensorMemoryLeakError,
): ...


class NotPermittedError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_NOT_PERMITTED",
    code=800,
    same_as=_cuda.NotPermittedError,
): ...


class NotSupportedError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_NOT_SUPPORTED",
    code=801,
    same_as=_cuda.NotSupportedError,
): ...


class SystemNotReadyError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_SYSTEM_NOT_READY",
    code=802,
    same_as=_cuda.SystemNotReadyError,
):
    recovery = _Recovery.retry


class SystemDriverMismatchError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
    code=803,
    same_as=_cuda.SystemDriverMismatchError,
): ...


class CompatNotSupportedOnDeviceError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
    code=804,
    same_as=_cuda.CompatNotSupportedOnDeviceError,
): ...


class MpsConnectionFailedError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_MPS_CONNECTION_FAILED",
    code=805,
    same_as=_cuda.MpsConnectionFailedError,
): ...


class MpsRpcFailureError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_MPS_RPC_FAILURE",
    code=806,
    same_as=_cuda.MpsRpcFailureError,
): ...


class MpsServerNotReadyError(
    CudaDriverError,
    _kinds.BusyError,
    status_name="CUDA_ERROR_MPS_SERVER_NOT_READY",
    code=807,
    same_as=_cuda.MpsServerNotReadyError,
):
    recovery = _Recovery.retry


class MpsMaxClientsReachedError(
    CudaDriverError,
    _kinds.BusyError,
    status_name="CUDA_ERROR_MPS_MAX_CLIENTS_REACHED",
    code=808,
    same_as=_cuda.MpsMaxClientsReachedError,
): ...


class MpsMaxConnectionsReachedError(
    CudaDriverError,
    _kinds.BusyError,
    status_name="CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED",
    code=809,
    same_as=_cuda.MpsMaxConnectionsReachedError,
): ...


class MpsClientTerminatedError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_MPS_CLIENT_TERMINATED",
    code=810,
    same_as=_cuda.MpsClientTerminatedError,
): ...


class CdpNotSupportedError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_CDP_NOT_SUPPORTED",
    code=811,
    same_as=_cuda.CdpNotSupportedError,
): ...


class CdpVersionMismatchError(
    CudaDriverError,
    _kinds.UnsupportedError,
    status_name="CUDA_ERROR_CDP_VERSION_MISMATCH",
    code=812,
    same_as=_cuda.CdpVersionMismatchError,
): ...


class StreamCaptureUnsupportedError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED",
    code=900,
    same_as=_cuda.StreamCaptureUnsupportedError,
): ...


class StreamCaptureInvalidatedError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_STREAM_CAPTURE_INVALIDATED",
    code=901,
    same_as=_cuda.StreamCaptureInvalidatedError,
): ...


class StreamCaptureMergeError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_STREAM_CAPTURE_MERGE",
    code=902,
    same_as=_cuda.StreamCaptureMergeError,
): ...


class StreamCaptureUnmatchedError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_STREAM_CAPTURE_UNMATCHED",
    code=903,
    same_as=_cuda.StreamCaptureUnmatchedError,
): ...


class StreamCaptureUnjoinedError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_STREAM_CAPTURE_UNJOINED",
    code=904,
    same_as=_cuda.StreamCaptureUnjoinedError,
): ...


class StreamCaptureIsolationError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_STREAM_CAPTURE_ISOLATION",
    code=905,
    same_as=_cuda.StreamCaptureIsolationError,
): ...


class StreamCaptureImplicitError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_STREAM_CAPTURE_IMPLICIT",
    code=906,
    same_as=_cuda.StreamCaptureImplicitError,
): ...


class CapturedEventError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_CAPTURED_EVENT",
    code=907,
    same_as=_cuda.CapturedEventError,
): ...


class StreamCaptureWrongThreadError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD",
    code=908,
    same_as=_cuda.StreamCaptureWrongThreadError,
): ...


class TimeoutError(
    CudaDriverError,
    _kinds.TimedOutError,
    status_name="CUDA_ERROR_TIMEOUT",
    code=909,
    same_as=_cuda.TimeoutError,
): ...


class GraphExecUpdateFailureError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE",
    code=910,
    same_as=_cuda.GraphExecUpdateFailureError,
): ...


class ExternalDeviceError(
    CudaDriverError,
    _kinds.HardwareError,
    status_name="CUDA_ERROR_EXTERNAL_DEVICE",
    code=911,
    same_as=_cuda.ExternalDeviceError,
): ...


class InvalidClusterSizeError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_INVALID_CLUSTER_SIZE",
    code=912,
    same_as=_cuda.InvalidClusterSizeError,
): ...


class FunctionNotLoadedError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_FUNCTION_NOT_LOADED",
    code=913,
    same_as=_cuda.FunctionNotLoadedError,
): ...


class InvalidResourceTypeError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_INVALID_RESOURCE_TYPE",
    code=914,
    same_as=_cuda.InvalidResourceTypeError,
): ...


class InvalidResourceConfigurationError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION",
    code=915,
    same_as=_cuda.InvalidResourceConfigurationError,
): ...


class KeyRotationError(
    CudaDriverError, _kinds.InternalError, status_name="CUDA_ERROR_KEY_ROTATION", code=916
):
    """The driver failed while it was replacing its encryption keys."""


class StreamDetachedError(
    CudaDriverError,
    _kinds.InvalidCallError,
    status_name="CUDA_ERROR_STREAM_DETACHED",
    code=917,
    same_as=_cuda.StreamDetachedError,
): ...


class GraphRecaptureFailureError(
    CudaDriverError,
    _kinds.CaptureError,
    status_name="CUDA_ERROR_GRAPH_RECAPTURE_FAILURE",
    code=918,
    same_as=_cuda.GraphRecaptureFailureError,
): ...


class FabricNotReadyError(
    CudaDriverError,
    _kinds.DriverError,
    status_name="CUDA_ERROR_FABRIC_NOT_READY",
    code=919,
    same_as=_cuda.FabricNotReadyError,
):
    recovery = _Recovery.retry


class UnknownError(
    CudaDriverError,
    _kinds.InternalError,
    status_name="CUDA_ERROR_UNKNOWN",
    code=999,
    same_as=_cuda.UnknownError,
): ...
