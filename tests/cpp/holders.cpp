// On a simulated card of 16 GiB, of which another process holds 12.
#include <cuda_runtime_api.h>

#include <enforce/enforce.hpp>
#include <enforce/retry.hpp>
#include <string>

#include "harness.hpp"

namespace {

constexpr long long kGib = 1LL << 30;
void* block = nullptr;

}  // namespace

CASE(out_of_memory_names_the_other_process) {
  ENFORCE_GPU_SUCCESS(cudaMalloc(&block, kGib));
  const auto error = THROWN(OutOfMemoryError, ENFORCE_GPU_SUCCESS(cudaMalloc(&block, 4 * kGib)));

  const enforce::Memory& memory = *error.memory();
  EXPECT(memory.total == 16 * kGib && memory.free == 3 * kGib && memory.own == kGib);
  EXPECT(memory.others.count == 1 && memory.others.begin()->size == 12 * kGib);
  EXPECT_IN(
      "\n  memory:   3.0 GiB of 16.0 GiB is free"
      "\n            this process holds 1.0 GiB"
      "\n            process 4194304 holds 12.0 GiB\n",
      error.what());
  EXPECT_TEXT(error.hint(), enforce::detail::kOthersHint);
  EXPECT(cudaGetLastError() == cudaSuccess);
}

CASE(pinning_the_hosts_memory_is_not_blamed_on_the_card) {
  const auto cudaMallocHost = [](long long /*size*/) { return cudaErrorMemoryAllocation; };
  const long long nHost = 8 * kGib;
  const auto pinned = ENFORCE_GPU_ERROR(cudaMallocHost(kGib));

  EXPECT(pinned->memory() == nullptr);
  EXPECT_TEXT(pinned->hint(), enforce::detail::kPinnedHint);
  const cudaError_t status = ::cudaMallocHost(&block, 1LL << 46);
  EXPECT_TEXT(ENFORCE_GPU_ERROR(status)->hint(), enforce::detail::kPinnedHint);
  EXPECT(ENFORCE_GPU_ERROR(cudaMalloc(&block, nHost))->memory() != nullptr);
  const auto cudaLaunchHostFunc = [] { return cudaErrorMemoryAllocation; };
  EXPECT(ENFORCE_GPU_ERROR(cudaLaunchHostFunc())->memory() != nullptr);
}

CASE(a_retry_measures_only_its_first_and_its_last_attempt) {
  std::string seen;
  enforce::RetryPolicy policy;
  policy.attempts = 4;
  policy.wait = std::chrono::seconds(0);
  policy.before_retry = [&](const enforce::Error& error, int /*attempt*/) {
    seen += error.memory() != nullptr ? 'y' : 'n';
  };
  const enforce::Guard during("loading");
  const auto last = THROWN(GpuError, ENFORCE_GPU_RETRY(cudaMalloc(&block, 8 * kGib), policy));

  EXPECT_TEXT(seen, "ynn");
  EXPECT(last.memory() != nullptr && last.labels()[0] == "loading");
}

CASE(measuring_leaves_a_capture_whole) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  ENFORCE_GPU_SUCCESS(cudaStreamCreate(&stream));
  ENFORCE_GPU_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));

  EXPECT(ENFORCE_GPU_ERROR(cudaErrorMemoryAllocation)->memory() != nullptr);
  ENFORCE_GPU_SUCCESS(cudaStreamEndCapture(stream, &graph));
}

CASE(code_for_another_card_gives_this_one_and_the_command) {
  ENFORCE_GPU_SUCCESS(cudaMalloc(&block, 1));
  const auto error = ENFORCE_GPU_ERROR(cudaErrorNoKernelImageForDevice);

  EXPECT_IN("This card is sm_90. ", error->detail());
  EXPECT_IN("enforce doctor '/", error->detail());
  EXPECT_IN("/program'", error->detail());
}
