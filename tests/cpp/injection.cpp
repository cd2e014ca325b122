// It runs on the simulator, beside files that are built without ENFORCE_TESTING.
#define ENFORCE_TESTING
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <enforce/retry.hpp>
#include <enforce/testing.hpp>
#include <thread>

#include "harness.hpp"
#include "simulated_work.hpp"

using enforce::testing::Inject;

namespace {

int calls = 0;

cudaError_t copy() { return ++calls, cudaSuccess; }
cudaError_t copy_async() { return ++calls, cudaSuccess; }

}  // namespace

CASE(an_injected_status_comes_instead_of_the_call_and_only_once) {
  const Inject fault(cudaErrorMemoryAllocation, "copy");
  ENFORCE_GPU_SUCCESS(copy_async(), "copy");
  EXPECT(calls == 1 && fault.failures() == 0);
  EXPECT_TEXT(THROWN(OutOfMemoryError, ENFORCE_GPU_SUCCESS(copy())).call(), "copy()");
  EXPECT(calls == 1 && fault.failures() == 1);
  ENFORCE_GPU_SUCCESS([] { return copy(); }());
  EXPECT(calls == 2);
}

CASE(an_injection_lets_some_calls_pass_and_keeps_to_its_type) {
  const Inject other_type(CUDA_ERROR_INVALID_VALUE);
  const Inject fault(cudaErrorMemoryAllocation, "", 2, 1);
  ENFORCE_GPU_SUCCESS(copy());
  ENFORCE_GPU_RETRY(copy());
  EXPECT(calls == 2 && fault.failures() == 2 && other_type.failures() == 0);
}

CASE(every_macro_takes_an_injection_on_any_thread) {
  simulated::launch("idle");
  const Inject fault(cudaErrorInvalidValue, "", 8);
  EXPECT(ENFORCE_GPU_ERROR(copy(), "part") && !ENFORCE_GPU_ALLOW(copy(), cudaErrorInvalidValue));
  EXPECT_IN("cudaErrorInvalidValue", STDERR_OF(ENFORCE_GPU_WARN(copy())));
  EXPECT_IN("cudaErrorInvalidValue", STDERR_OF(ENFORCE_GPU_RETURN_IF_ERROR(copy(), )));
  THROWN(InvalidCallError, ENFORCE_GPU_READY(copy()));
  THROWN(InvalidCallError, ENFORCE_LAUNCH_SUCCESS("scale"));
  THROWN(InvalidCallError, ENFORCE_STREAM_SUCCESS(nullptr));
  std::thread([] { THROWN(InvalidCallError, ENFORCE_GPU_SUCCESS(copy())); }).join();
  EXPECT(calls == 0 && fault.failures() == 8 && !simulated::has_waited_since_launch());
}

CASE(an_injection_leaves_nothing_behind) {
  simulated::refuse_launch(cudaErrorIllegalAddress);
  for (int round = 0; round < 2; ++round) {
    const Inject unused(cudaErrorInvalidValue, "copy_async");
    const Inject fault(cudaErrorIllegalAddress, "copy");
    EXPECT(enforce::first_fatal() == nullptr);
    THROWN(KernelFaultError, ENFORCE_GPU_SUCCESS(copy()));
    EXPECT(enforce::first_fatal()->code() == 700);
  }
  ENFORCE_GPU_SUCCESS(copy_async());
  EXPECT(enforce::first_fatal() == nullptr && cudaGetLastError() == cudaErrorIllegalAddress);
}

CASE(a_real_fatal_error_outlasts_an_injection) {
  {
    const Inject fault(cudaErrorIllegalAddress, "copy");
    THROWN(KernelFaultError, ENFORCE_GPU_SUCCESS(copy()));
    THROWN(KernelFaultError, ENFORCE_GPU_SUCCESS(cudaErrorAssert));
  }
  EXPECT(enforce::first_fatal()->code() == 710);
}

CASE(an_injection_that_never_fires_says_so_and_names_the_calls_that_were_made) {
  const auto work = [] {
    for (int round = 0; round < 2; ++round) ENFORCE_GPU_SUCCESS(copy());
    ENFORCE_GPU_SUCCESS(copy_async());
  };
  EXPECT_TEXT(STDERR_OF(const Inject misspelt(cudaErrorInvalidValue, "cpy"); work()),
              "enforce warning: precondition (enforce): The Inject at \"cpy\" never fired. Checked "
              "calls with that name and its type: 0. With other names: copy, copy_async\n");
  EXPECT_IN("its type: 2.",
            STDERR_OF(const Inject late(cudaErrorInvalidValue, "copy", 1, 2); work()));
  EXPECT_TEXT(
      STDERR_OF(const Inject counted(cudaErrorInvalidValue); EXPECT(counted.failures() == 0)), "");
  EXPECT_TEXT(STDERR_OF(const Inject fired(cudaErrorInvalidValue); THROWN(GpuError, work())), "");
}

CASE(an_injection_that_could_never_fail_is_refused) {
  THROWN(InvalidArgumentError, const Inject fault(cudaSuccess));
  THROWN(InvalidArgumentError, const Inject fault(cudaErrorInvalidValue, "copy", 0));
}
