// Written by tools/generate_simulator.py from the vendor's headers. Do not edit.
// clang-format off
#pragma once

#include <cstdint>

namespace simulator::cuda_driver {

constexpr auto CUDA_ERROR_INVALID_HANDLE = 400;
constexpr auto CUDA_ERROR_INVALID_PTX = 218;
constexpr auto CUDA_ERROR_INVALID_VALUE = 1;
constexpr auto CUDA_ERROR_NOT_FOUND = 500;
constexpr auto CUDA_ERROR_UNSUPPORTED_LIMIT = 215;
constexpr auto CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222;
constexpr auto CUDA_SUCCESS = 0;
constexpr auto CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT = 40;
constexpr auto CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY = 19;
constexpr auto CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM = 91;
constexpr auto CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13;
constexpr auto CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
constexpr auto CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
constexpr auto CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS = 31;
constexpr auto CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS = 89;
constexpr auto CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH = 95;
constexpr auto CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH = 37;
constexpr auto CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED = 99;
constexpr auto CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = 38;
constexpr auto CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY = 83;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR = 106;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 3;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 4;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y = 6;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z = 7;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_PITCH = 11;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK = 12;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR = 82;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39;
constexpr auto CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36;
constexpr auto CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED = 115;
constexpr auto CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16;
constexpr auto CU_DEVICE_ATTRIBUTE_PCI_BUS_ID = 33;
constexpr auto CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK = 111;
constexpr auto CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED = 78;
constexpr auto CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT = 14;
constexpr auto CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY = 9;
constexpr auto CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING = 41;
constexpr auto CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED = 102;
constexpr auto CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10;
constexpr auto CU_FUNC_ATTRIBUTE_BINARY_VERSION = 6;
constexpr auto CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
constexpr auto CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0;
constexpr auto CU_FUNC_ATTRIBUTE_NUM_REGS = 4;
constexpr auto CU_FUNC_ATTRIBUTE_PTX_VERSION = 5;
constexpr auto CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM = 2;
constexpr auto CU_GET_PROC_ADDRESS_SUCCESS = 0;
constexpr auto CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND = 1;
constexpr auto CU_LIMIT_MALLOC_HEAP_SIZE = 2;
constexpr auto CU_LIMIT_PRINTF_FIFO_SIZE = 1;
constexpr auto CU_LIMIT_STACK_SIZE = 0;
constexpr auto CU_LOG_LEVEL_ERROR = 0;
constexpr auto CU_MEMORYTYPE_DEVICE = 2;
constexpr auto CU_MEMORYTYPE_HOST = 1;
constexpr auto CU_MEM_LOCATION_TYPE_DEVICE = 1;
constexpr auto CU_POINTER_ATTRIBUTE_CONTEXT = 1;
constexpr auto CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9;
constexpr auto CU_POINTER_ATTRIBUTE_DEVICE_POINTER = 3;
constexpr auto CU_POINTER_ATTRIBUTE_HOST_POINTER = 4;
constexpr auto CU_POINTER_ATTRIBUTE_IS_MANAGED = 8;
constexpr auto CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2;
constexpr auto CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12;
constexpr auto CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11;
constexpr auto CU_STREAM_WAIT_VALUE_AND = 2;
constexpr auto CU_STREAM_WAIT_VALUE_EQ = 1;
constexpr auto CU_STREAM_WAIT_VALUE_GEQ = 0;
constexpr auto CU_STREAM_WAIT_VALUE_NOR = 3;
struct alignas(8) CUlaunchConfig {
  std::uint32_t gridDimX;
  std::uint32_t gridDimY;
  std::uint32_t gridDimZ;
  std::uint32_t blockDimX;
  std::uint32_t blockDimY;
  std::uint32_t blockDimZ;
  std::uint32_t sharedMemBytes;
  char unused_28[4];
  void* hStream;
  char unused_40[16];
};
struct alignas(8) CUmemAllocationProp {
  char unused_0[8];
  std::int32_t location_type;
  std::int32_t location_id;
  char unused_16[16];
};

namespace v12 {
constexpr auto CUDA_VERSION = 12090;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX = 144;
}

namespace v13 {
constexpr auto CUDA_VERSION = 13050;
constexpr auto CU_DEVICE_ATTRIBUTE_MAX = 162;
}

struct StatusRow { int code; const char* name; const char* text; };
inline constexpr StatusRow kStatuses[] = {
  {0, "CUDA_SUCCESS", "no error"},
  {1, "CUDA_ERROR_INVALID_VALUE", "invalid argument"},
  {2, "CUDA_ERROR_OUT_OF_MEMORY", "out of memory"},
  {3, "CUDA_ERROR_NOT_INITIALIZED", "initialization error"},
  {4, "CUDA_ERROR_DEINITIALIZED", "driver shutting down"},
  {5, "CUDA_ERROR_PROFILER_DISABLED", "profiler disabled while using external profiling tool"},
  {6, "CUDA_ERROR_PROFILER_NOT_INITIALIZED", "profiler not initialized: call cudaProfilerInitialize()"},
  {7, "CUDA_ERROR_PROFILER_ALREADY_STARTED", "profiler already started"},
  {8, "CUDA_ERROR_PROFILER_ALREADY_STOPPED", "profiler already stopped"},
  {34, "CUDA_ERROR_STUB_LIBRARY", "CUDA driver is a stub library"},
  {36, "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER", "API call is not supported in the installed CUDA driver"},
  {46, "CUDA_ERROR_DEVICE_UNAVAILABLE", "CUDA-capable device(s) is/are busy or unavailable"},
  {47, "CUDA_ERROR_MULTICAST_RESOURCE_FULL", "unknown error"},
  {100, "CUDA_ERROR_NO_DEVICE", "no CUDA-capable device is detected"},
  {101, "CUDA_ERROR_INVALID_DEVICE", "invalid device ordinal"},
  {102, "CUDA_ERROR_DEVICE_NOT_LICENSED", "device doesn't have valid Grid license"},
  {200, "CUDA_ERROR_INVALID_IMAGE", "device kernel image is invalid"},
  {201, "CUDA_ERROR_INVALID_CONTEXT", "invalid device context"},
  {202, "CUDA_ERROR_CONTEXT_ALREADY_CURRENT", "context already current"},
  {205, "CUDA_ERROR_MAP_FAILED", "mapping of buffer object failed"},
  {206, "CUDA_ERROR_UNMAP_FAILED", "unmapping of buffer object failed"},
  {207, "CUDA_ERROR_ARRAY_IS_MAPPED", "array is mapped"},
  {208, "CUDA_ERROR_ALREADY_MAPPED", "resource already mapped"},
  {209, "CUDA_ERROR_NO_BINARY_FOR_GPU", "no kernel image is available for execution on the device"},
  {210, "CUDA_ERROR_ALREADY_ACQUIRED", "resource already acquired"},
  {211, "CUDA_ERROR_NOT_MAPPED", "resource not mapped"},
  {212, "CUDA_ERROR_NOT_MAPPED_AS_ARRAY", "resource not mapped as array"},
  {213, "CUDA_ERROR_NOT_MAPPED_AS_POINTER", "resource not mapped as pointer"},
  {214, "CUDA_ERROR_ECC_UNCORRECTABLE", "uncorrectable ECC error encountered"},
  {215, "CUDA_ERROR_UNSUPPORTED_LIMIT", "limit is not supported on this architecture"},
  {216, "CUDA_ERROR_CONTEXT_ALREADY_IN_USE", "exclusive-thread device already in use by a different thread"},
  {217, "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED", "peer access is not supported between these two devices"},
  {218, "CUDA_ERROR_INVALID_PTX", "a PTX JIT compilation failed"},
  {219, "CUDA_ERROR_INVALID_GRAPHICS_CONTEXT", "invalid OpenGL or DirectX context"},
  {220, "CUDA_ERROR_NVLINK_UNCORRECTABLE", "uncorrectable NVLink error detected during the execution"},
  {221, "CUDA_ERROR_JIT_COMPILER_NOT_FOUND", "PTX JIT compiler library not found"},
  {222, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "the provided PTX was compiled with an unsupported toolchain."},
  {223, "CUDA_ERROR_JIT_COMPILATION_DISABLED", "PTX JIT compilation was disabled"},
  {224, "CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY", "the provided execution affinity is not supported"},
  {225, "CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC", "the provided PTX contains unsupported call to cudaDeviceSynchronize"},
  {226, "CUDA_ERROR_CONTAINED", "Invalid access of peer GPU memory over nvlink or a hardware error"},
  {227, "CUDA_ERROR_INSUFFICIENT_LOADER_VERSION", "unknown error"},
  {300, "CUDA_ERROR_INVALID_SOURCE", "device kernel image is invalid"},
  {301, "CUDA_ERROR_FILE_NOT_FOUND", "file not found"},
  {302, "CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND", "shared object symbol not found"},
  {303, "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED", "shared object initialization failed"},
  {304, "CUDA_ERROR_OPERATING_SYSTEM", "OS call failed or operation not supported on this OS"},
  {400, "CUDA_ERROR_INVALID_HANDLE", "invalid resource handle"},
  {401, "CUDA_ERROR_ILLEGAL_STATE", "the operation cannot be performed in the present state"},
  {402, "CUDA_ERROR_LOSSY_QUERY", "attempted introspection would be semantically lossy"},
  {500, "CUDA_ERROR_NOT_FOUND", "named symbol not found"},
  {600, "CUDA_ERROR_NOT_READY", "device not ready"},
  {700, "CUDA_ERROR_ILLEGAL_ADDRESS", "an illegal memory access was encountered"},
  {701, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", "too many resources requested for launch"},
  {702, "CUDA_ERROR_LAUNCH_TIMEOUT", "the launch timed out and was terminated"},
  {703, "CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING", "launch uses incompatible texturing mode"},
  {704, "CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED", "peer access is already enabled"},
  {705, "CUDA_ERROR_PEER_ACCESS_NOT_ENABLED", "peer access has not been enabled"},
  {708, "CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE", "cannot set while device is active in this process"},
  {709, "CUDA_ERROR_CONTEXT_IS_DESTROYED", "context is destroyed"},
  {710, "CUDA_ERROR_ASSERT", "device-side assert triggered"},
  {711, "CUDA_ERROR_TOO_MANY_PEERS", "peer mapping resources exhausted"},
  {712, "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", "part or all of the requested memory range is already mapped"},
  {713, "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", "pointer does not correspond to a registered memory region"},
  {714, "CUDA_ERROR_HARDWARE_STACK_ERROR", "hardware stack error"},
  {715, "CUDA_ERROR_ILLEGAL_INSTRUCTION", "an illegal instruction was encountered"},
  {716, "CUDA_ERROR_MISALIGNED_ADDRESS", "misaligned address"},
  {717, "CUDA_ERROR_INVALID_ADDRESS_SPACE", "operation not supported on global/shared address space"},
  {718, "CUDA_ERROR_INVALID_PC", "invalid program counter"},
  {719, "CUDA_ERROR_LAUNCH_FAILED", "unspecified launch failure"},
  {720, "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", "too many blocks in cooperative launch"},
  {721, "CUDA_ERROR_TENSOR_MEMORY_LEAK", "tensor memory not completely freed"},
  {800, "CUDA_ERROR_NOT_PERMITTED", "operation not permitted"},
  {801, "CUDA_ERROR_NOT_SUPPORTED", "operation not supported"},
  {802, "CUDA_ERROR_SYSTEM_NOT_READY", "system not yet initialized"},
  {803, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "system has unsupported display driver / cuda driver combination"},
  {804, "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE", "forward compatibility was attempted on non supported HW"},
  {805, "CUDA_ERROR_MPS_CONNECTION_FAILED", "MPS client failed to connect to the MPS control daemon or the MPS server"},
  {806, "CUDA_ERROR_MPS_RPC_FAILURE", "the remote procedural call between the MPS server and the MPS client failed"},
  {807, "CUDA_ERROR_MPS_SERVER_NOT_READY", "MPS server is not ready to accept new MPS client requests"},
  {808, "CUDA_ERROR_MPS_MAX_CLIENTS_REACHED", "the hardware resources required to create MPS client have been exhausted"},
  {809, "CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED", "the hardware resources required to support device connections have been exhausted"},
  {810, "CUDA_ERROR_MPS_CLIENT_TERMINATED", "the MPS client has been terminated by the server"},
  {811, "CUDA_ERROR_CDP_NOT_SUPPORTED", "is using CUDA Dynamic Parallelism, but the current configuration, like MPS, does not support it"},
  {812, "CUDA_ERROR_CDP_VERSION_MISMATCH", "unsupported interaction between different versions of CUDA Dynamic Parallelism"},
  {900, "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED", "operation not permitted when stream is capturing"},
  {901, "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", "operation failed due to a previous error during capture"},
  {902, "CUDA_ERROR_STREAM_CAPTURE_MERGE", "operation would result in a merge of separate capture sequences"},
  {903, "CUDA_ERROR_STREAM_CAPTURE_UNMATCHED", "capture was not ended in the same stream as it began"},
  {904, "CUDA_ERROR_STREAM_CAPTURE_UNJOINED", "capturing stream has unjoined work"},
  {905, "CUDA_ERROR_STREAM_CAPTURE_ISOLATION", "dependency created on uncaptured work in another stream"},
  {906, "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT", "operation would make the legacy stream depend on a capturing blocking stream"},
  {907, "CUDA_ERROR_CAPTURED_EVENT", "operation not permitted on an event last recorded in a capturing stream"},
  {908, "CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD", "attempt to terminate a thread-local capture sequence from another thread"},
  {909, "CUDA_ERROR_TIMEOUT", "wait operation timed out"},
  {910, "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE", "the graph update was not performed because it included changes which violated constraints specific to instantiated graph update"},
  {911, "CUDA_ERROR_EXTERNAL_DEVICE", "an async error has occured in external entity outside of CUDA"},
  {912, "CUDA_ERROR_INVALID_CLUSTER_SIZE", "a kernel launch error has occurred due to cluster misconfiguration"},
  {913, "CUDA_ERROR_FUNCTION_NOT_LOADED", "the function handle is not loaded when calling an API that requires a loaded function"},
  {914, "CUDA_ERROR_INVALID_RESOURCE_TYPE", "one or more resources passed in are not valid resource types for the operation"},
  {915, "CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION", "one or more resources are insufficient or non-applicable for the operation"},
  {916, "CUDA_ERROR_KEY_ROTATION", "an error happened during the key rotation sequence"},
  {917, "CUDA_ERROR_STREAM_DETACHED", "API call not permitted since the green context associated with the stream has been destroyed"},
  {918, "CUDA_ERROR_GRAPH_RECAPTURE_FAILURE", "unknown error"},
  {919, "CUDA_ERROR_FABRIC_NOT_READY", "unknown error"},
  {999, "CUDA_ERROR_UNKNOWN", "unknown error"},
};

struct Change { const char* function; int version; };
inline constexpr Change kChanges[] = {
  {"cuArray3DCreate", 3020},
  {"cuArray3DGetDescriptor", 3020},
  {"cuArrayCreate", 3020},
  {"cuArrayGetDescriptor", 3020},
  {"cuCtxCreate", 3020}, {"cuCtxCreate", 11040}, {"cuCtxCreate", 12050},
  {"cuCtxDestroy", 4000},
  {"cuCtxGetDevice", 13000},
  {"cuCtxPopCurrent", 4000},
  {"cuCtxPushCurrent", 4000},
  {"cuCtxSynchronize", 13000},
  {"cuDeviceGetUuid", 11040},
  {"cuDevicePrimaryCtxRelease", 11000},
  {"cuDevicePrimaryCtxReset", 11000},
  {"cuDevicePrimaryCtxSetFlags", 11000},
  {"cuDeviceTotalMem", 3020},
  {"cuEventDestroy", 4000},
  {"cuEventElapsedTime", 12080},
  {"cuGetProcAddress", 12000},
  {"cuGraphAddDependencies", 12030},
  {"cuGraphAddKernelNode", 12000},
  {"cuGraphAddNode", 12030}, {"cuGraphAddNode", 13040},
  {"cuGraphExecKernelNodeSetParams", 12000},
  {"cuGraphExecUpdate", 12000},
  {"cuGraphGetEdges", 12030},
  {"cuGraphInstantiate", 11000},
  {"cuGraphKernelNodeGetParams", 12000},
  {"cuGraphKernelNodeSetParams", 12000},
  {"cuGraphNodeGetDependencies", 12030},
  {"cuGraphNodeGetDependentNodes", 12030},
  {"cuGraphNodeSetParams", 13040},
  {"cuGraphRemoveDependencies", 12030},
  {"cuGraphicsResourceGetMappedPointer", 3020},
  {"cuGraphicsResourceSetMapFlags", 6050},
  {"cuIpcOpenMemHandle", 11000},
  {"cuLaunchHostFunc", 13010},
  {"cuLinkAddData", 6050},
  {"cuLinkAddFile", 6050},
  {"cuLinkCreate", 6050},
  {"cuMemAdvise", 12020},
  {"cuMemAlloc", 3020},
  {"cuMemAllocHost", 3020},
  {"cuMemAllocPitch", 3020},
  {"cuMemFree", 3020},
  {"cuMemGetAddressRange", 3020},
  {"cuMemGetInfo", 3020},
  {"cuMemHostGetDevicePointer", 3020},
  {"cuMemHostRegister", 6050},
  {"cuMemPrefetchAsync", 12020},
  {"cuMemcpy2D", 3020},
  {"cuMemcpy2DAsync", 3020},
  {"cuMemcpy2DUnaligned", 3020},
  {"cuMemcpy3D", 3020},
  {"cuMemcpy3DAsync", 3020},
  {"cuMemcpy3DBatchAsync", 13000},
  {"cuMemcpyAtoA", 3020},
  {"cuMemcpyAtoD", 3020},
  {"cuMemcpyAtoH", 3020},
  {"cuMemcpyAtoHAsync", 3020},
  {"cuMemcpyBatchAsync", 13000},
  {"cuMemcpyDtoA", 3020},
  {"cuMemcpyDtoD", 3020},
  {"cuMemcpyDtoDAsync", 3020},
  {"cuMemcpyDtoH", 3020},
  {"cuMemcpyDtoHAsync", 3020},
  {"cuMemcpyHtoA", 3020},
  {"cuMemcpyHtoAAsync", 3020},
  {"cuMemcpyHtoD", 3020},
  {"cuMemcpyHtoDAsync", 3020},
  {"cuMemsetD16", 3020},
  {"cuMemsetD2D16", 3020},
  {"cuMemsetD2D32", 3020},
  {"cuMemsetD2D8", 3020},
  {"cuMemsetD32", 3020},
  {"cuMemsetD8", 3020},
  {"cuModuleGetGlobal", 3020},
  {"cuMulticastBindAddr", 13010},
  {"cuMulticastBindMem", 13010},
  {"cuStreamBatchMemOp", 11070},
  {"cuStreamBeginCapture", 10010},
  {"cuStreamDestroy", 4000},
  {"cuStreamGetCaptureInfo", 11030}, {"cuStreamGetCaptureInfo", 12030},
  {"cuStreamGetCtx", 12050},
  {"cuStreamUpdateCaptureDependencies", 12030},
  {"cuStreamWaitValue32", 11070},
  {"cuStreamWaitValue64", 11070},
  {"cuStreamWriteValue32", 11070},
  {"cuStreamWriteValue64", 11070},
  {"cuTexRefGetAddress", 3020},
  {"cuTexRefSetAddress", 3020},
  {"cuTexRefSetAddress2D", 3020}, {"cuTexRefSetAddress2D", 4010},
};

}
