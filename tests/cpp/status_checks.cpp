// It runs on the simulator. The header comes before the vendor's here, and after elsewhere.
#include <enforce/gpu.hpp>
#include <enforce/retry.hpp>
// clang-format off
#include <cuda_runtime_api.h>
// clang-format on
#include <sys/wait.h>

#include <atomic>
#include <thread>
#include <vector>

#include "harness.hpp"
#include "simulated_work.hpp"

#ifdef ENFORCE
#error "gpu.hpp must leave this name to the project"
#endif

namespace {

using simulated::a_stream;
using simulated::allocate;
using simulated::collect_warnings;

}  // namespace

CASE(a_failure_throws_its_kind_with_every_field) {
  const auto error = THROWN(OutOfMemoryError, ENFORCE_GPU_SUCCESS(allocate(4096), "layer ", 3));
  EXPECT(error.code() == 2 && error.retryable() && !error.fatal() && error.attempts() == 0);
  EXPECT(error.recovery() == enforce::Recovery::free_memory);
  EXPECT_TEXT(error.library() + ' ' + error.status_name(), "cuda cudaErrorMemoryAllocation");
  EXPECT_TEXT(error.call() + ' ' + simulated::parts_of(error.detail()), "allocate(4096) layer 3");
}

CASE(the_call_is_evaluated_once_and_parts_only_on_failure) {
  int calls = 0;
  int parts = 0;
  const auto status = [&] { return ++calls, cudaSuccess; };
  simulated::launch("idle");
  if (parts == 0)
    ENFORCE_GPU_SUCCESS(status(), ++parts);
  else
    ENFORCE_GPU_RETRY(status());
  ENFORCE_GPU_RETRY(status());
  EXPECT(ENFORCE_GPU_WARN(status(), ++parts));
  EXPECT(ENFORCE_GPU_READY(status()) && ENFORCE_GPU_ALLOW(status(), cudaErrorNotReady));
  EXPECT(calls == 5 && parts == 0 && !simulated::has_waited_since_launch());
}

CASE(ready_and_allow_throw_on_any_other_failure) {
  EXPECT(!ENFORCE_GPU_READY(cudaErrorNotReady));
  EXPECT(!ENFORCE_GPU_ALLOW(allocate(4096), cudaErrorNotReady, cudaErrorMemoryAllocation));
  EXPECT(ENFORCE_GPU_ALLOW(std::pair<int, cudaError_t>().second, cudaErrorNotReady));
  THROWN(OutOfMemoryError, ENFORCE_GPU_READY(allocate(4096)));
  THROWN(OutOfMemoryError, ENFORCE_GPU_ALLOW(allocate(4096), cudaErrorNotReady));
}

CASE(a_failure_that_we_check_is_cleared_and_another_is_not) {
  collect_warnings();
  THROWN(GpuError, ENFORCE_GPU_SUCCESS(allocate(4096)));
  EXPECT(cudaPeekAtLastError() == cudaSuccess);
  ENFORCE_GPU_WARN(allocate(4096));
  EXPECT(cudaPeekAtLastError() == cudaSuccess);
  ENFORCE_GPU_ALLOW(allocate(4096), cudaErrorMemoryAllocation);
  EXPECT(cudaPeekAtLastError() == cudaSuccess);
  std::size_t size = 4096;
  ENFORCE_GPU_RETRY(allocate(size /= 2));
  EXPECT(cudaPeekAtLastError() == cudaSuccess);
  simulated::refuse_launch(cudaErrorInvalidConfiguration);
  ENFORCE_GPU_WARN(cudaErrorInvalidValue);
  EXPECT_TEXT(THROWN(InvalidCallError, ENFORCE_LAUNCH_SUCCESS("scale")).call(), "scale");
  ENFORCE_LAUNCH_SUCCESS("next");
}

CASE(warn_never_throws_and_is_quiet_about_unloading) {
  const auto& warnings = collect_warnings();
  const auto broken_part = []() -> int { throw 1; };
  EXPECT(!ENFORCE_GPU_WARN(cudaErrorCudartUnloading) && warnings.empty());
  EXPECT(!ENFORCE_GPU_WARN(cudaErrorInvalidValue, broken_part()));
  EXPECT(warnings.size() == 1 && warnings[0].code() == 1);
  enforce::set_warning_handler([](const enforce::Error&) { throw 1; });
  EXPECT(!ENFORCE_GPU_WARN(cudaErrorInvalidValue));
  enforce::set_warning_handler(static_cast<void (*)(const enforce::Error&)>(nullptr));
  EXPECT(!ENFORCE_GPU_WARN(cudaErrorInvalidValue) && warnings.size() == 1);
}

CASE(without_sync_a_launch_waits_for_nothing) {
  simulated::fault_later(cudaErrorIllegalAddress);
  ENFORCE_LAUNCH_SUCCESS("culprit", a_stream());
  EXPECT(cudaPeekAtLastError() == cudaSuccess);  // a wait would have found the fault
  EXPECT_IN("earlier work's", THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(a_stream())).hint());
}

CASE(synced_launch_is_blamed_for_its_fault) {
  std::atomic<bool> has_ended{false};
  simulated::set_slowly(has_ended, a_stream());
  ENFORCE_LAUNCH_SUCCESS("innocent", a_stream());
  EXPECT(has_ended);
  simulated::fault_later(cudaErrorIllegalAddress);
  const auto error = THROWN(KernelFaultError, ENFORCE_LAUNCH_SUCCESS("culprit"));
  EXPECT(error.call() == "culprit" && error.hint().find("earlier") == std::string::npos);
}

CASE(synced_checks_leave_a_capture_whole) {
  for (const unsigned flags : {unsigned{cudaStreamDefault}, unsigned{cudaStreamNonBlocking}}) {
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, flags);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    ENFORCE_LAUNCH_SUCCESS("with its stream", stream);
    ENFORCE_LAUNCH_SUCCESS("without its stream");
    ENFORCE_STREAM_SUCCESS(stream);
    cudaGraph_t graph = nullptr;
    EXPECT(cudaPeekAtLastError() == cudaSuccess);
    EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  }
}

CASE(threads_agree_on_the_first_fatal_error) {
  std::atomic<int> warnings{0};
  std::vector<std::thread> threads;
  std::vector<const enforce::GpuError*> seen(8);
  for (auto& first : seen) {
    threads.emplace_back([&] {
      enforce::set_warning_handler([&](const enforce::Error&) { ++warnings; });
      ENFORCE_GPU_WARN(cudaErrorIllegalAddress);
      first = enforce::first_fatal();
    });
  }
  for (auto& thread : threads) thread.join();
  EXPECT(warnings == 8 && seen[0] != nullptr && seen == decltype(seen)(8, seen[0]));
  EXPECT_IN("follows:  the fatal error cudaErrorIllegalAddress (cuda 700) at ",
            THROWN(GpuError, ENFORCE_GPU_SUCCESS(cudaErrorInvalidValue)).what());
}

CASE(building_an_error_sets_nothing_and_a_forked_child_starts_clean) {
  EXPECT(enforce::KernelFaultError("made by hand").fatal() && enforce::first_fatal() == nullptr);
  THROWN(GpuError, ENFORCE_GPU_SUCCESS(cudaErrorAssert));
  if (fork() == 0) std::_Exit(enforce::first_fatal() == nullptr ? 0 : 1);
  int status = -1;
  wait(&status);
  EXPECT(status == 0 && enforce::first_fatal()->code() == 710);
}
