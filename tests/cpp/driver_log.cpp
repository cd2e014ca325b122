// Linked to NVIDIA's real driver, which logs its reasons even with no GPU.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <ctime>
#include <enforce/enforce.hpp>
#include <thread>

#include "harness.hpp"

#define DETAIL(...) ENFORCE_GPU_ERROR(__VA_ARGS__).value().detail()

namespace {

std::time_t seconds_skipped = 0;

}  // namespace

// The linker sends our readings of the clock here, and not the driver's.
extern "C" std::time_t __real_time(std::time_t*);
extern "C" std::time_t __wrap_time(std::time_t*) { return __real_time(nullptr) + seconds_skipped; }

CASE(the_driver_says_why_it_refused) {
  EXPECT_TEXT(DETAIL(cuInit(5), "at start-up"),
              "at start-up\nCheck failed: Invalid flags, must be zero\n"
              "Returning 1 (CUDA_ERROR_INVALID_VALUE) from cuInit");
  EXPECT_IN("must be zero", THROWN(GpuError, enforce::check(cuInit(5))).what());
}

CASE(an_earlier_calls_lines_are_left_out) {
  cuInit(5);
  const std::string detail = DETAIL(cuDriverGetVersion(nullptr));
  EXPECT_IN("cannot be NULL", detail);
  EXPECT(detail.find("flags") == std::string::npos);
}

CASE(a_failure_that_logs_nothing_takes_no_other_calls_lines) {
  const auto cuMemFree_v2 = [] { return CUDA_ERROR_INVALID_VALUE; };
  const auto cudaMemcpy = [] { return cudaErrorInvalidValue; };
  cuInit(5);
  EXPECT_TEXT(DETAIL(cuMemFree_v2()), "");
  cuInit(5);
  EXPECT_TEXT(DETAIL(cudaMemcpy()), "");
  cuInit(5);
  EXPECT_TEXT(DETAIL(CUDA_ERROR_NOT_INITIALIZED), "");
}

CASE(lines_are_shown_once_and_only_while_they_are_recent) {
  EXPECT_IN("flags", DETAIL(cuInit(5)));
  EXPECT_TEXT(DETAIL(CUDA_ERROR_INVALID_VALUE), "");
  cuInit(5);
  seconds_skipped = 4;
  EXPECT_TEXT(DETAIL(CUDA_ERROR_INVALID_VALUE), "");
}

CASE(another_threads_lines_are_left_out) {
  std::thread([] { cuInit(5); }).join();
  EXPECT_TEXT(DETAIL(CUDA_ERROR_INVALID_VALUE), "");
  const CUresult mine = cuDriverGetVersion(nullptr);
  std::thread([] { cuInit(5); }).join();
  EXPECT_IN("cannot be NULL", DETAIL(mine));
}

CASE(a_log_that_has_rolled_over_still_ends_in_this_call) {
  for (int round = 0; round < 500; ++round) cuDriverGetVersion(nullptr);
  EXPECT_TEXT(DETAIL(cuInit(5)).substr(0, 27), "Check failed: Invalid flags");
}
