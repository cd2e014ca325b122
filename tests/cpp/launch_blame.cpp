// Whose failure a launch check reports. It runs on the simulator, with the stand-in's log.
#include <cuda_runtime_api.h>

#include <enforce/gpu.hpp>
#include <utility>

#include "harness.hpp"
#include "simulated_work.hpp"

extern "C" void standin_log(const char* line);

namespace {

enforce::GpuError found_after(cudaError_t left) {
  simulated::refuse_launch(left);
  return THROWN(GpuError, ENFORCE_LAUNCH_SUCCESS("scale"));
}

void expect_an_earlier_calls(const enforce::Error& error) {
  EXPECT(error.kernel().empty() && std::string(error.what()).find("scale") == std::string::npos);
  EXPECT(error.recovery() != enforce::Recovery::wait && !error.retryable());
  EXPECT_IN("An earlier, unchecked call", error.detail());
}

bool is_not_ready = false;

}  // namespace

// The simulator never leaves "not ready" in the slot, and a runtime may.
extern "C" cudaError_t __real_cudaGetLastError();
extern "C" cudaError_t __wrap_cudaGetLastError() {
  return std::exchange(is_not_ready, false) ? cudaErrorNotReady : __real_cudaGetLastError();
}

CASE(an_unchecked_allocation_is_not_blamed_on_the_next_kernel) {
  void* data = nullptr;
  EXPECT(cudaMalloc(&data, 4096) == cudaErrorMemoryAllocation);
  expect_an_earlier_calls(THROWN(OutOfMemoryError, ENFORCE_LAUNCH_SUCCESS("scale")));
  ENFORCE_LAUNCH_SUCCESS("next");
}

CASE(a_status_that_no_launch_gives_is_an_earlier_calls) {
  for (const auto left : {cudaErrorInvalidDevice, cudaErrorInvalidMemcpyDirection,
                          cudaErrorPeerAccessAlreadyEnabled, cudaErrorHostMemoryNotRegistered}) {
    expect_an_earlier_calls(found_after(left));
  }
  is_not_ready = true;
  expect_an_earlier_calls(THROWN(GpuError, ENFORCE_LAUNCH_SUCCESS("scale")));
}

CASE(a_status_that_only_a_launch_gives_names_the_kernel) {
  for (const auto left : {cudaErrorInvalidConfiguration, cudaErrorLaunchOutOfResources,
                          cudaErrorNoKernelImageForDevice, cudaErrorInvalidDeviceFunction}) {
    const auto error = found_after(left);
    EXPECT(error.kernel() == "scale" && error.detail().empty());
  }
}

CASE(a_status_that_any_call_gives_is_left_in_doubt) {
  for (const auto left : {cudaErrorInvalidValue, cudaErrorInvalidResourceHandle,
                          cudaErrorDevicesUnavailable, static_cast<cudaError_t>(998)}) {
    const auto error = found_after(left);
    EXPECT(error.kernel().empty() && error.call() == "scale" && !error.retryable());
    EXPECT_IN("may come from an earlier, unchecked call", error.detail());
  }
}

CASE(the_drivers_log_settles_whether_the_launch_ran_out_of_memory) {
  standin_log("No room for the allocation");
  standin_log("Returning 2 (CUDA_ERROR_OUT_OF_MEMORY) from cuMemAlloc_v2");
  expect_an_earlier_calls(found_after(cudaErrorMemoryAllocation));

  standin_log("No room for local memory");
  standin_log("Returning 2 (CUDA_ERROR_OUT_OF_MEMORY) from cuLaunchKernel");
  const auto error = found_after(cudaErrorMemoryAllocation);
  EXPECT(error.kernel() == "scale" && error.retryable());
  EXPECT_IN("No room for local memory", error.detail());
}

CASE(synced_fault_of_a_launch_that_was_checked_as_a_call_is_not_the_next_kernels) {
  const void* guilty = simulated::kernel_named("guilty");
  ENFORCE_GPU_SUCCESS(cudaLaunchKernel(guilty, 1, 1, nullptr, 0, nullptr));
  const std::string place = "launch_blame.cpp:" + std::to_string(__LINE__ - 1);
  simulated::fault_later(cudaErrorIllegalAddress);
  const auto error = THROWN(KernelFaultError, ENFORCE_LAUNCH_SUCCESS("innocent"));
  EXPECT_TEXT(error.kernel(), "");
  EXPECT_IN("earlier work", error.detail());
  EXPECT_IN(place + ": cudaLaunchKernel(guilty", error.detail());
}

CASE(synced_fault_that_came_before_the_check_is_earlier_work) {
  const auto error = found_after(cudaErrorIllegalAddress);
  EXPECT_TEXT(error.kernel(), "");
  EXPECT_IN("earlier work", error.detail());
}

CASE(synced_wait_that_is_refused_blames_no_kernel) {
  const auto destroyed = simulated::a_stream();
  cudaStreamDestroy(destroyed);
  EXPECT_TEXT(THROWN(InvalidCallError, ENFORCE_LAUNCH_SUCCESS("scale", destroyed)).kernel(), "");
}
