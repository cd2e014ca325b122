// What the platform layer does on Windows. Our headers come before the runtime's.
#include <enforce/enforce.hpp>
#include <enforce/testing.hpp>
// clang-format off
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <windows.h>
// clang-format on

#include <atomic>
#include <chrono>
#include <ctime>
#include <thread>
#include <vector>

#include "harness.hpp"

namespace {

enum Cudnn { CUDNN_STATUS_SUCCESS, CUDNN_STATUS_BAD_PARAM = 2000 };
enum Hip { hipSuccess, hipErrorInvalidDevice = 101 };

cudaError_t allocate() { return cudaMalloc(nullptr, 1); }

template <class Result>
Result call_in(const char* library, const char* name) {
  void* function = reinterpret_cast<void*>(GetProcAddress(LoadLibraryA(library), name));
  return reinterpret_cast<Result (*)(int)>(function)(0);
}

}  // namespace

CASE(a_static_runtimes_last_error_is_cleared_unless_it_is_anothers) {
  EXPECT(!ENFORCE_GPU_ALLOW(allocate(), cudaErrorMemoryAllocation));
  ENFORCE_LAUNCH_SUCCESS("innocent");
  THROWN(OutOfMemoryError, enforce::check(allocate()));
  EXPECT(cudaPeekAtLastError() == cudaSuccess);
  allocate();
  EXPECT(ENFORCE_GPU_ERROR(cudaErrorInvalidValue));
  THROWN(OutOfMemoryError, ENFORCE_LAUNCH_SUCCESS("after an unchecked call"));
  THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(nullptr));
}

CASE(hips_last_error_is_cleared_in_its_dll) {
  THROWN(NoDeviceError, ENFORCE_GPU_SUCCESS(call_in<Hip>("amdhip64_6.dll", "hipSetDevice")));
  EXPECT(call_in<Hip>("amdhip64_6.dll", "hipPeekAtLastError") == hipSuccess);
}

CASE(only_dlls_that_are_loaded_are_asked) {
  const auto cuInit = [] { return CUDA_ERROR_INVALID_VALUE; };
  EXPECT(ENFORCE_GPU_ERROR(cuInit())->device() == -1 && GetModuleHandleA("nvcuda.dll") == nullptr);
  for (const char* name : {"nvcuda.dll", "nvml.dll", "cudnn64_9.dll"}) EXPECT(LoadLibraryA(name));
  const auto refused = ENFORCE_GPU_ERROR(cuInit());
  EXPECT(refused->device() == 3);
  EXPECT_IN("Bad flags\nReturning 1", refused->detail());
  EXPECT_TEXT(ENFORCE_GPU_ERROR(CUDNN_STATUS_BAD_PARAM)->detail(), "The filter has no channels.");
  EXPECT_IN("memory:   1.0 GiB of 8.0 GiB is free", ENFORCE_GPU_ERROR(allocate())->what());
}

CASE(an_error_knows_its_host_process_and_time) {
  char host[256] = {};
  DWORD size = sizeof host;
  GetComputerNameA(host, &size);
  const auto before = static_cast<double>(std::time(nullptr));
  const auto error = THROWN(Error, ENFORCE(false));
  EXPECT_TEXT(error.host(), host);
  EXPECT(error.pid() == static_cast<int>(GetCurrentProcessId()));
  EXPECT(error.time() > before - 1 && error.time() < static_cast<double>(std::time(nullptr)) + 2);
}

CASE(a_retry_waits_out_a_time_that_is_longer_than_one_sleep) {
  enforce::RetryPolicy policy;
  policy.attempts = 2;
  policy.wait = std::chrono::milliseconds(300);
  const auto start = std::chrono::steady_clock::now();
  EXPECT(THROWN(BusyError, ENFORCE_GPU_RETRY(cudaErrorDevicesUnavailable, policy)).attempts() == 2);
  EXPECT(std::chrono::steady_clock::now() - start > std::chrono::milliseconds(130));
}

CASE(threads_share_handlers_injections_and_the_first_fatal_error) {
  const enforce::testing::Inject fault(cudaErrorIllegalAddress, "allocate", 8);
  std::atomic<int> warnings{0};
  std::vector<std::thread> threads;
  std::vector<const enforce::GpuError*> seen(8);
  for (auto& first : seen) {
    threads.emplace_back([&] {
      enforce::set_warning_handler([&](const enforce::Error&) { ++warnings; });
      ENFORCE_GPU_WARN(allocate(), "in a thread");
      first = enforce::first_fatal();
    });
  }
  for (auto& thread : threads) thread.join();
  EXPECT(warnings == 8 && seen[0] != nullptr && seen == decltype(seen)(8, seen[0]));
}

CASE(traced_errors_say_that_there_is_no_stack) {
  EXPECT_IN("cannot walk the stack", THROWN(Error, ENFORCE(false)).backtrace());
}
