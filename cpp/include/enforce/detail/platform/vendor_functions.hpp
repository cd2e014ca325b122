// The vendors' functions that an error calls.
#pragma once

// Each is found by `linked::accessor()`, which gives null if the program lacks it.
#define ENFORCE_DETAIL_EACH_LINKED(X)                                        \
  X(cuda_get_last_error, cuda, "cudaGetLastError", int, ())                  \
  X(cuda_peek_last_error, cuda, "cudaPeekAtLastError", int, ())              \
  X(hip_get_last_error, hip, "hipGetLastError", int, ())                     \
  X(hip_peek_last_error, hip, "hipPeekAtLastError", int, ())                 \
  X(hip_get_device, hip, "hipGetDevice", int, (int*))                        \
  X(hip_get_name, hip, "hipDeviceGetName", int, (char*, int, int))           \
  X(hip_get_bus_id, hip, "hipDeviceGetPCIBusId", int, (char*, int, int))     \
  X(hip_get_memory, hip, "hipMemGetInfo", int, (Size*, Size*))               \
  X(cudnn_last_error, cudnn, "cudnnGetLastErrorString", void, (char*, Size)) \
  X(nccl_last_error, nccl, "ncclGetLastError", const char*, (void*))
