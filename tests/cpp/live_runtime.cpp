// What only a live runtime can say. CUDA's driver is the simulator's. HIP's runtime is stood in
// for, to count what it is asked and to give each status of a dead device.
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

#include <enforce/enforce.hpp>
#include <utility>

#include "harness.hpp"

namespace {

enum CudaStatus { cudaSuccess, cudaErrorInvalidValue };
enum MonitorStatus { NVML_SUCCESS, NVML_ERROR_UNINITIALIZED };

hipError_t answer = hipSuccess;
hipError_t last_error = hipSuccess;
int questions = 0;

}  // namespace

// As before ROCm 7, a success overwrites the last error too.
hipError_t hipGetDevice(int* device) {
  ++questions;
  *device = 2;
  return last_error = answer;
}

hipError_t hipPeekAtLastError() { return last_error; }
hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }

CASE(a_launch_that_hip_refused_is_not_fatal) {
  const auto error = ENFORCE_GPU_ERROR(hipErrorLaunchFailure).value();
  EXPECT(error.recovery() == enforce::Recovery::fix_call && enforce::first_fatal() == nullptr);
  EXPECT_IN("__launch_bounds__", error.hint());
  EXPECT(error.hint().find("asynchronously") == std::string::npos);
}

CASE(a_dead_hip_device_is_fatal_whatever_its_status) {
  for (const auto status : {hipErrorInvalidValue, hipErrorInvalidKernelFile, hipErrorInvalidSource,
                            hipErrorLaunchFailure, hipErrorUnknown}) {
    answer = status;
    EXPECT(ENFORCE_GPU_ERROR(status)->recovery() == enforce::Recovery::restart_process);
  }
  EXPECT(enforce::first_fatal()->code() == 1);
}

CASE(no_hip_device_is_not_a_dead_one) {
  answer = hipErrorNoDevice;
  const auto error = ENFORCE_GPU_ERROR(hipErrorInvalidValue).value();
  EXPECT(!error.fatal() && error.device() == -1 && last_error == hipSuccess);
}

CASE(hip_is_asked_only_on_a_failure_and_keeps_another_that_is_pending) {
  ENFORCE_GPU_SUCCESS(hipSuccess);
  EXPECT(!ENFORCE_GPU_READY(hipErrorNotReady) && questions == 0);
  EXPECT(ENFORCE_GPU_ERROR(hipErrorOutOfMemory)->device() == 2);
  last_error = hipErrorInvalidConfiguration;
  EXPECT(ENFORCE_GPU_ERROR(hipErrorOutOfMemory) && last_error == hipErrorInvalidConfiguration);
}

CASE(the_cuda_device_is_named_once_there_is_a_context_and_the_driver_is_never_loaded) {
  EXPECT(ENFORCE_GPU_ERROR(cudaErrorInvalidValue)->device() == -1);
  EXPECT(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) == nullptr);
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
  EXPECT(driver != nullptr && ENFORCE_GPU_ERROR(cudaErrorInvalidValue)->device() == -1);
  void* context = nullptr;
  reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"))(0);
  reinterpret_cast<int (*)(void**, int)>(dlsym(driver, "cuDevicePrimaryCtxRetain"))(&context, 1);
  reinterpret_cast<int (*)(void*)>(dlsym(driver, "cuCtxSetCurrent"))(context);
  const auto error = ENFORCE_GPU_ERROR(cudaErrorInvalidValue).value();
  EXPECT_IN("\n  on:       device 1 of " + error.host() + '\n', error.what());
  EXPECT(ENFORCE_GPU_ERROR(NVML_ERROR_UNINITIALIZED)->device() == -1);
}
