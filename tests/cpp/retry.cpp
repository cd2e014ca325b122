#include <cuda_runtime_api.h>

#include <chrono>
#include <enforce/enforce.hpp>
#include <enforce/retry.hpp>
#include <vector>

#include "harness.hpp"

using namespace std::chrono_literals;

namespace {

std::vector<double> waits;

}  // namespace

// The linker sends our waits here, so that they take no time.
extern "C" int __wrap_nanosleep(const timespec* time, timespec* /*rest*/) {
  waits.push_back(static_cast<double>(time->tv_sec) + static_cast<double>(time->tv_nsec) * 1e-9);
  return 0;
}

CASE(retry_goes_on_until_the_call_succeeds) {
  std::vector statuses{cudaSuccess, cudaErrorMemoryAllocation, cudaErrorDevicesUnavailable};
  std::vector<int> seen;
  enforce::RetryPolicy policy;
  policy.before_retry = [&](const enforce::Error& error, int attempt) {
    seen.insert(seen.end(), {error.code(), attempt});
    statuses.pop_back();
  };
  ENFORCE_GPU_RETRY(statuses.back(), policy);
  EXPECT(seen == std::vector{46, 1, 2, 2});
}

CASE(retry_leaves_alone_what_is_not_retryable) {
  for (const auto status : {cudaErrorInvalidValue, cudaErrorNotReady, cudaErrorIllegalAddress}) {
    EXPECT(THROWN(GpuError, ENFORCE_GPU_RETRY(status)).attempts() == 0);
  }
  EXPECT(waits.empty());
}

CASE(retry_waits_double_with_jitter_and_the_last_error_counts_the_attempts) {
  enforce::RetryPolicy policy;
  policy.attempts = 20;
  policy.wait = 1s;
  policy.max_wait = 8s;
  EXPECT_IN("attempts: 20",
            THROWN(BusyError, ENFORCE_GPU_RETRY(cudaErrorDevicesUnavailable, policy)).what());
  double ceiling = 1;
  for (const double wait : waits) {
    EXPECT(wait >= ceiling / 2 - 1e-6 && wait <= ceiling);
    ceiling = std::min(ceiling * 2, 8.0);
  }
  EXPECT(waits.size() == 19 && waits[17] != waits[18]);
}

CASE(retry_starts_no_wait_that_would_pass_the_timeout) {
  enforce::RetryPolicy policy;
  policy.wait = 1h;
  policy.max_wait = 1h;
  policy.timeout = 1min;
  EXPECT(THROWN(BusyError, ENFORCE_GPU_RETRY(cudaErrorDevicesUnavailable, policy)).attempts() == 1);
  EXPECT(waits.empty());
}

CASE(retry_starts_no_attempt_once_a_slow_hook_has_used_the_time_up) {
  int calls = 0;
  enforce::RetryPolicy policy;
  policy.wait = 0s;
  policy.timeout = 200ms;
  policy.before_retry = [](const enforce::Error&, int) { usleep(210'000); };
  const auto error =
      THROWN(BusyError, ENFORCE_GPU_RETRY((++calls, cudaErrorDevicesUnavailable), policy));
  EXPECT(calls == 1 && error.attempts() == 1);
}

CASE(a_bad_policy_is_refused_when_it_is_made) {
  enforce::RetryPolicy policy;
  EXPECT_IN("at least 1 attempt, got 0", THROWN(InvalidArgumentError, policy.attempts = 0).what());
  THROWN(InvalidArgumentError, policy.wait = -1ms);
  THROWN(InvalidArgumentError, policy.timeout = 0s);
  EXPECT(policy.attempts == 5);
}
