// Written by tools/generate_simulator.py from the vendor's headers. Do not edit.
// clang-format off
#pragma once

#include <cstdint>

namespace simulator::hip_runtime {

constexpr auto HIP_VERSION_MAJOR = 7;
constexpr auto HIP_VERSION_MINOR = 1;
constexpr auto hipDeviceAttributeAmdSpecificBegin = 10000;
constexpr auto hipDeviceAttributeAmdSpecificEnd = 19999;
constexpr auto hipDeviceAttributeCanMapHostMemory = 3;
constexpr auto hipDeviceAttributeClockRate = 5;
constexpr auto hipDeviceAttributeComputeCapabilityMajor = 23;
constexpr auto hipDeviceAttributeComputeCapabilityMinor = 61;
constexpr auto hipDeviceAttributeConcurrentKernels = 8;
constexpr auto hipDeviceAttributeConcurrentManagedAccess = 9;
constexpr auto hipDeviceAttributeCooperativeLaunch = 10;
constexpr auto hipDeviceAttributeCudaCompatibleEnd = 9999;
constexpr auto hipDeviceAttributeHostRegisterSupported = 90;
constexpr auto hipDeviceAttributeL2CacheSize = 19;
constexpr auto hipDeviceAttributeManagedMemory = 24;
constexpr auto hipDeviceAttributeMaxBlockDimX = 26;
constexpr auto hipDeviceAttributeMaxBlockDimY = 27;
constexpr auto hipDeviceAttributeMaxBlockDimZ = 28;
constexpr auto hipDeviceAttributeMaxBlocksPerMultiProcessor = 25;
constexpr auto hipDeviceAttributeMaxGridDimX = 29;
constexpr auto hipDeviceAttributeMaxGridDimY = 30;
constexpr auto hipDeviceAttributeMaxGridDimZ = 31;
constexpr auto hipDeviceAttributeMaxPitch = 58;
constexpr auto hipDeviceAttributeMaxRegistersPerBlock = 71;
constexpr auto hipDeviceAttributeMaxRegistersPerMultiprocessor = 72;
constexpr auto hipDeviceAttributeMaxSharedMemoryPerBlock = 74;
constexpr auto hipDeviceAttributeMaxSharedMemoryPerMultiprocessor = 10002;
constexpr auto hipDeviceAttributeMaxThreadsPerBlock = 56;
constexpr auto hipDeviceAttributeMaxThreadsPerMultiProcessor = 57;
constexpr auto hipDeviceAttributeMemoryBusWidth = 59;
constexpr auto hipDeviceAttributeMemoryClockRate = 60;
constexpr auto hipDeviceAttributeMultiprocessorCount = 63;
constexpr auto hipDeviceAttributePciBusId = 67;
constexpr auto hipDeviceAttributeSharedMemPerBlockOptin = 75;
constexpr auto hipDeviceAttributeSharedMemPerMultiprocessor = 76;
constexpr auto hipDeviceAttributeStreamPrioritiesSupported = 78;
constexpr auto hipDeviceAttributeTotalConstantMemory = 83;
constexpr auto hipDeviceAttributeUnifiedAddressing = 85;
constexpr auto hipDeviceAttributeWarpSize = 87;
constexpr auto hipErrorCooperativeLaunchTooLarge = 720;
constexpr auto hipErrorInvalidValue = 1;
constexpr auto hipErrorUnknown = 999;
constexpr auto hipEventDisableSystemFence = 536870912;
constexpr auto hipEventReleaseToDevice = 1073741824;
constexpr auto hipEventReleaseToSystem = 2147483648;
constexpr auto hipFuncAttributeMaxDynamicSharedMemorySize = 8;
constexpr auto hipHostMallocCoherent = 1073741824;
constexpr auto hipHostMallocNonCoherent = 2147483648;
constexpr auto hipInvalidDeviceId = -2;
constexpr auto hipMemAttachGlobal = 1;
constexpr auto hipMemAttachHost = 2;
constexpr auto hipMemcpyDeviceToDevice = 3;
constexpr auto hipMemcpyDeviceToDeviceNoCU = 1024;
constexpr auto hipMemcpyDeviceToHost = 2;
constexpr auto hipMemcpyHostToDevice = 1;
constexpr auto hipMemoryTypeDevice = 2;
constexpr auto hipMemoryTypeHost = 1;
constexpr auto hipMemoryTypeManaged = 3;
constexpr auto hipSuccess = 0;
struct alignas(4) hipChannelFormatDesc {
  std::int32_t x;
  std::int32_t y;
  std::int32_t z;
  std::int32_t w;
  std::int32_t f;
};
struct alignas(8) hipDeviceProp_tR0000 {
  char name[256];
  std::uint64_t totalGlobalMem;
  std::uint64_t sharedMemPerBlock;
  std::int32_t regsPerBlock;
  std::int32_t warpSize;
  std::int32_t maxThreadsPerBlock;
  std::int32_t maxThreadsDim[3];
  std::int32_t maxGridSize[3];
  std::int32_t clockRate;
  std::int32_t memoryClockRate;
  std::int32_t memoryBusWidth;
  std::uint64_t totalConstMem;
  std::int32_t major;
  std::int32_t minor;
  std::int32_t multiProcessorCount;
  std::int32_t l2CacheSize;
  std::int32_t maxThreadsPerMultiProcessor;
  char unused_348[12];
  std::int32_t concurrentKernels;
  char unused_364[4];
  std::int32_t pciBusID;
  char unused_372[4];
  std::uint64_t maxSharedMemoryPerMultiProcessor;
  char unused_384[4];
  std::int32_t canMapHostMemory;
  char unused_392[4];
  char gcnArchName[256];
  char unused_652[4];
  std::int32_t cooperativeLaunch;
  char unused_660[52];
  std::uint64_t memPitch;
  char unused_720[52];
  std::int32_t managedMemory;
  char unused_776[4];
  std::int32_t concurrentManagedAccess;
  char unused_784[8];
};
struct alignas(8) hipDeviceProp_tR0600 {
  char name[256];
  char uuid[16];
  char unused_272[16];
  std::uint64_t totalGlobalMem;
  std::uint64_t sharedMemPerBlock;
  std::int32_t regsPerBlock;
  std::int32_t warpSize;
  std::uint64_t memPitch;
  std::int32_t maxThreadsPerBlock;
  std::int32_t maxThreadsDim[3];
  std::int32_t maxGridSize[3];
  std::int32_t clockRate;
  std::uint64_t totalConstMem;
  std::int32_t major;
  std::int32_t minor;
  char unused_368[20];
  std::int32_t multiProcessorCount;
  char unused_392[8];
  std::int32_t canMapHostMemory;
  char unused_404[172];
  std::int32_t concurrentKernels;
  char unused_580[4];
  std::int32_t pciBusID;
  char unused_588[16];
  std::int32_t unifiedAddressing;
  std::int32_t memoryClockRate;
  std::int32_t memoryBusWidth;
  std::int32_t l2CacheSize;
  char unused_620[4];
  std::int32_t maxThreadsPerMultiProcessor;
  std::int32_t streamPrioritiesSupported;
  char unused_632[8];
  std::uint64_t sharedMemPerMultiprocessor;
  std::int32_t regsPerMultiprocessor;
  std::int32_t managedMemory;
  char unused_656[20];
  std::int32_t concurrentManagedAccess;
  char unused_680[8];
  std::int32_t cooperativeLaunch;
  char unused_692[4];
  std::uint64_t sharedMemPerBlockOptin;
  char unused_704[8];
  std::int32_t maxBlocksPerMultiProcessor;
  char unused_716[12];
  std::int32_t hostRegisterSupported;
  char unused_732[428];
  char gcnArchName[256];
  std::uint64_t maxSharedMemoryPerMultiProcessor;
  char unused_1424[48];
};
struct alignas(8) hipFuncAttributes {
  char unused_0[24];
  std::int32_t maxDynamicSharedSizeBytes;
  std::int32_t maxThreadsPerBlock;
  char unused_32[24];
};
struct alignas(8) hipPointerAttribute_t {
  std::int32_t type;
  std::int32_t device;
  void* devicePointer;
  void* hostPointer;
  std::int32_t isManaged;
  char unused_28[4];
};

struct StatusRow { int code; const char* name; const char* text; };
inline constexpr StatusRow kStatuses[] = {
  {0, "hipSuccess", "no error"},
  {1, "hipErrorInvalidValue", "invalid argument"},
  {2, "hipErrorOutOfMemory", "out of memory"},
  {3, "hipErrorNotInitialized", "initialization error"},
  {4, "hipErrorDeinitialized", "driver shutting down"},
  {5, "hipErrorProfilerDisabled", "profiler disabled while using external profiling tool"},
  {6, "hipErrorProfilerNotInitialized", "profiler is not initialized"},
  {7, "hipErrorProfilerAlreadyStarted", "profiler already started"},
  {8, "hipErrorProfilerAlreadyStopped", "profiler already stopped"},
  {9, "hipErrorInvalidConfiguration", "invalid configuration argument"},
  {12, "hipErrorInvalidPitchValue", "invalid pitch argument"},
  {13, "hipErrorInvalidSymbol", "invalid device symbol"},
  {17, "hipErrorInvalidDevicePointer", "invalid device pointer"},
  {21, "hipErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
  {35, "hipErrorInsufficientDriver", "driver version is insufficient for runtime version"},
  {52, "hipErrorMissingConfiguration", "__global__ function call is not configured"},
  {53, "hipErrorPriorLaunchFailure", "unspecified launch failure in prior launch"},
  {98, "hipErrorInvalidDeviceFunction", "invalid device function"},
  {100, "hipErrorNoDevice", "no ROCm-capable device is detected"},
  {101, "hipErrorInvalidDevice", "invalid device ordinal"},
  {200, "hipErrorInvalidImage", "device kernel image is invalid"},
  {201, "hipErrorInvalidContext", "invalid device context"},
  {202, "hipErrorContextAlreadyCurrent", "context is already current context"},
  {205, "hipErrorMapFailed", "mapping of buffer object failed"},
  {206, "hipErrorUnmapFailed", "unmapping of buffer object failed"},
  {207, "hipErrorArrayIsMapped", "array is mapped"},
  {208, "hipErrorAlreadyMapped", "resource already mapped"},
  {209, "hipErrorNoBinaryForGpu", "no kernel image is available for execution on the device"},
  {210, "hipErrorAlreadyAcquired", "resource already acquired"},
  {211, "hipErrorNotMapped", "resource not mapped"},
  {212, "hipErrorNotMappedAsArray", "resource not mapped as array"},
  {213, "hipErrorNotMappedAsPointer", "resource not mapped as pointer"},
  {214, "hipErrorECCNotCorrectable", "uncorrectable ecc error encountered"},
  {215, "hipErrorUnsupportedLimit", "limit is not supported on this architecture"},
  {216, "hipErrorContextAlreadyInUse", "exclusive-thread device already in use by a different thread"},
  {217, "hipErrorPeerAccessUnsupported", "peer access is not supported between these two devices"},
  {218, "hipErrorInvalidKernelFile", "invalid kernel file"},
  {219, "hipErrorInvalidGraphicsContext", "invalid opengl or directx context"},
  {300, "hipErrorInvalidSource", "unknown error"},
  {301, "hipErrorFileNotFound", "file not found"},
  {302, "hipErrorSharedObjectSymbolNotFound", "shared object symbol not found"},
  {303, "hipErrorSharedObjectInitFailed", "shared object initialization failed"},
  {304, "hipErrorOperatingSystem", "os call failed or operation not supported on this os"},
  {400, "hipErrorInvalidHandle", "invalid resource handle"},
  {401, "hipErrorIllegalState", "the operation cannot be performed in the present state"},
  {500, "hipErrorNotFound", "named symbol not found"},
  {600, "hipErrorNotReady", "device not ready"},
  {700, "hipErrorIllegalAddress", "an illegal memory access was encountered"},
  {701, "hipErrorLaunchOutOfResources", "too many resources requested for launch"},
  {702, "hipErrorLaunchTimeOut", "the launch timed out and was terminated"},
  {704, "hipErrorPeerAccessAlreadyEnabled", "peer access is already enabled"},
  {705, "hipErrorPeerAccessNotEnabled", "peer access has not been enabled"},
  {708, "hipErrorSetOnActiveProcess", "cannot set while device is active in this process"},
  {709, "hipErrorContextIsDestroyed", "context is destroyed"},
  {710, "hipErrorAssert", "device-side assert triggered"},
  {712, "hipErrorHostMemoryAlreadyRegistered", "part or all of the requested memory range is already mapped"},
  {713, "hipErrorHostMemoryNotRegistered", "pointer does not correspond to a registered memory region"},
  {719, "hipErrorLaunchFailure", "unspecified launch failure"},
  {720, "hipErrorCooperativeLaunchTooLarge", "too many blocks in cooperative launch"},
  {801, "hipErrorNotSupported", "operation not supported"},
  {900, "hipErrorStreamCaptureUnsupported", "operation not permitted when stream is capturing"},
  {901, "hipErrorStreamCaptureInvalidated", "operation failed due to a previous error during capture"},
  {902, "hipErrorStreamCaptureMerge", "operation would result in a merge of separate capture sequences"},
  {903, "hipErrorStreamCaptureUnmatched", "capture was not ended in the same stream as it began"},
  {904, "hipErrorStreamCaptureUnjoined", "capturing stream has unjoined work"},
  {905, "hipErrorStreamCaptureIsolation", "dependency created on uncaptured work in another stream"},
  {906, "hipErrorStreamCaptureImplicit", "operation would make the legacy stream depend on a capturing blocking stream"},
  {907, "hipErrorCapturedEvent", "operation not permitted on an event last recorded in a capturing stream"},
  {908, "hipErrorStreamCaptureWrongThread", "attempt to terminate a thread-local capture sequence from another thread"},
  {910, "hipErrorGraphExecUpdateFailure", "the graph update was not performed because it included changes which violated"},
  {911, "hipErrorInvalidChannelDescriptor", "unknown error"},
  {912, "hipErrorInvalidTexture", "unknown error"},
  {999, "hipErrorUnknown", "unknown error"},
  {1052, "hipErrorRuntimeMemory", "runtime memory call returned error"},
  {1053, "hipErrorRuntimeOther", "runtime call other than memory returned error"},
  {1054, "hipErrorTbd", "unknown error"},
};

}
