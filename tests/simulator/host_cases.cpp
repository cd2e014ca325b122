// Built against CUDA 12 and 13.
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <vector>

#include "cases.hpp"

CASE(properties_and_version_are_those_of_the_headers_release) {
  cudaDeviceProp properties{};
  OK(cudaGetDeviceProperties(&properties, 1));
  EXPECT_TEXT(properties.name, "Simulated GPU");
  EXPECT(properties.major == 9 && properties.minor == 0 && properties.totalGlobalMem == 16 * kGiB);
  EXPECT(properties.multiProcessorCount == 132 && properties.sharedMemPerBlockOptin == 227 * 1024);
  int version = 0;
  OK(cudaRuntimeGetVersion(&version));
  EXPECT(version / 1000 == CUDART_VERSION / 1000);
  GIVES(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, 2));
}

CASE(each_device_runs_out_of_its_own_memory) {
  char* most = on_device(10 * kGiB);
  void* more = nullptr;
  GIVES(cudaErrorMemoryAllocation, cudaMalloc(&more, 7 * kGiB));
  GIVES(cudaErrorMemoryAllocation, cudaMalloc(&more, SIZE_MAX));
  std::size_t free = 0, total = 0;
  OK(cudaMemGetInfo(&free, &total));
  EXPECT(free == 6 * kGiB && total == 16 * kGiB);
  OK(cudaSetDevice(1));
  cudaPointerAttributes where{};
  OK(cudaPointerGetAttributes(&where, on_device(7 * kGiB)));
  EXPECT(where.device == 1 && where.type == cudaMemoryTypeDevice);
  OK(cudaFree(most));
  OK(cudaSetDevice(0));
  on_device(16 * kGiB);
}

CASE(more_than_the_host_or_the_card_has_is_refused) {
  void* pinned = nullptr;
  const auto host = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  OK(cudaMallocHost(&pinned, 64));
  GIVES(cudaErrorMemoryAllocation, cudaMallocHost(&pinned, host));
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, kGiB));
  GIVES(cudaErrorMemoryAllocation, cudaDeviceSetLimit(cudaLimitMallocHeapSize, 17 * kGiB));
  std::size_t heap = 0;
  OK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  EXPECT(heap == kGiB);
}

CASE(the_card_says_that_it_allocates_in_streams) {
  int has_pools = 0;
  cudaDeviceProp properties{};
  OK(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, 0));
  OK(cudaGetDeviceProperties(&properties, 0));
  EXPECT(has_pools == 1 && properties.memoryPoolsSupported == 1);
}

CASE(bad_and_double_frees_are_refused) {
  char* data = on_device(64);
  void* pinned = nullptr;
  OK(cudaMallocHost(&pinned, 64));
  OK(cudaFree(nullptr));
  GIVES(cudaErrorInvalidValue, cudaFree(data + 1));
  GIVES(cudaErrorInvalidValue, cudaFree(&pinned));
  GIVES(cudaErrorInvalidValue, cudaFree(pinned));
  GIVES(cudaErrorInvalidValue, cudaFreeHost(data));
  OK(cudaFree(data));
  GIVES(cudaErrorInvalidValue, cudaFree(data));
  OK(cudaFreeHost(pinned));
}

CASE(copies_copy_and_keep_within_their_allocations) {
  // Zeros, a run of one value and a pattern each take their own way.
  std::vector<char> sent(50'000'003), received(sent.size());
  std::fill(sent.begin() + 1'000'000, sent.end() - 1'000'000, 7);
  for (std::size_t at = 500'000; at < 700'000; ++at) sent[at] = static_cast<char>(at);
  char* first = on_device(sent.size());
  char* second = on_device(sent.size() + 5) + 5;
  OK(cudaMemset(second, 1, sent.size()));
  OK(cudaMemcpy(first, sent.data(), sent.size(), cudaMemcpyHostToDevice));
  OK(cudaMemcpy(second, first, sent.size(), cudaMemcpyDefault));
  OK(cudaMemcpy(received.data(), second, sent.size(), cudaMemcpyDeviceToHost));
  EXPECT(received == sent && byte_at(second - 1) == 0);

  GIVES(cudaErrorInvalidValue, cudaMemcpy(first + 1, second, sent.size(), cudaMemcpyDefault));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(sent.data(), first, 1, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidValue, cudaMemset(first, 0, sent.size() + 1));
  GIVES(cudaErrorInvalidValue, cudaMemset(nullptr, 0, 4));
  GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpy(first, second, 1, cudaMemcpyKind(7)));
}

CASE(rows_are_copied_by_their_pitch) {
  void* rows = nullptr;
  std::size_t pitch = 0;
  OK(cudaMallocPitch(&rows, &pitch, 2, 2));
  OK(cudaMemcpy2D(rows, pitch, "abcd", 2, 2, 2, cudaMemcpyHostToDevice));
  EXPECT(pitch > 2 && byte_at(static_cast<char*>(rows) + pitch + 1) == 'd');
  GIVES(cudaErrorInvalidPitchValue, cudaMemcpy2D(rows, 1, "abcd", 2, 2, 2, cudaMemcpyDefault));
}

CASE(big_fills_and_copies_take_no_host_memory) {
  char* data = on_device(15 * kGiB);
  OK(cudaMemset(data, 0, 15 * kGiB));
  OK(cudaMemcpy(data + kGiB, data, kGiB, cudaMemcpyDeviceToDevice));
  OK(cudaMemset(data + 1, 9, 15 * kGiB - 2));
  EXPECT(byte_at(data) == 0 && byte_at(data + 7 * kGiB) == 9 && byte_at(data + 15 * kGiB - 2) == 9);
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  long peak_kib = 0;
  EXPECT(status >> peak_kib && peak_kib < 100 * 1024);
}

CASE(host_memory_is_registered_once) {
  static char memory[8192];
  OK(cudaHostRegister(memory + 16, 4096, 0));
  GIVES(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(memory, 32, 0));
  OK(cudaHostUnregister(memory + 16));
  GIVES(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(memory + 16));
}

CASE(the_last_error_is_each_threads_own_and_outlasts_a_success) {
  GIVES(cudaErrorInvalidDevice, cudaSetDevice(9));
  on_device(1);
  std::thread([] { OK(cudaGetLastError()); }).join();
  GIVES(cudaErrorInvalidDevice, cudaPeekAtLastError());
  GIVES(cudaErrorInvalidDevice, cudaGetLastError());
  OK(cudaGetLastError());
}

CASE(work_waits_behind_its_stream_and_its_events) {
  const auto first = new_stream(), second = new_stream(), unrelated = new_stream();
  char* data = on_device(1);
  Gate gate(first);
  const auto event = recorded_in(first);
  OK(cudaStreamWaitEvent(second, event, 0));
  char reused = 5;
  OK(cudaMemcpyAsync(data, &reused, 1, cudaMemcpyHostToDevice, second));
  reused = 6;
  GIVES(cudaErrorNotReady, cudaEventQuery(event));
  GIVES(cudaErrorNotReady, cudaStreamQuery(second));
  OK(cudaStreamQuery(unrelated));
  OK(cudaGetLastError());
  EXPECT(byte_at(data) == 0);
  gate.open();
  OK(cudaStreamSynchronize(second));
  OK(cudaEventQuery(event));
  EXPECT(byte_at(data) == 5);
}

CASE(the_legacy_stream_takes_turns_with_blocking_streams) {
  const auto blocking = new_stream(cudaStreamDefault);
  Gate gate(cudaStreamLegacy);
  const auto event = recorded_in(blocking);
  GIVES(cudaErrorNotReady, cudaEventQuery(event));
  OK(cudaEventQuery(recorded_in(new_stream())));
  gate.open();
  OK(cudaEventSynchronize(event));
}

CASE(a_callback_may_not_call_the_runtime) {
  cudaError_t status = cudaSuccess;
  const auto wait = [](void* out) { *static_cast<cudaError_t*>(out) = cudaDeviceSynchronize(); };
  OK(cudaLaunchHostFunc(nullptr, wait, &status));
  OK(cudaDeviceSynchronize());
  GIVES(cudaErrorNotPermitted, status);
}

CASE(stale_handles_are_refused) {
  const auto stream = new_stream();
  const auto event = recorded_in(stream);
  OK(cudaStreamDestroy(stream));
  GIVES(cudaErrorInvalidResourceHandle, cudaStreamQuery(stream));
  on_device(16 * kGiB);
  OK(cudaDeviceReset());
  GIVES(cudaErrorInvalidResourceHandle, cudaEventQuery(event));
  on_device(16 * kGiB);
}

CASE(a_graph_runs_only_when_it_is_launched) {
  const auto origin = new_stream(), branch = new_stream();
  char* data = on_device(2);
  OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  OK(cudaMemsetAsync(data, 3, 1, origin));
  OK(cudaStreamWaitEvent(branch, recorded_in(origin), 0));
  OK(cudaMemcpyAsync(data + 1, data, 1, cudaMemcpyDeviceToDevice, branch));
  OK(cudaStreamWaitEvent(origin, recorded_in(branch), 0));
  cudaStreamCaptureStatus state{};
  OK(cudaStreamGetCaptureInfo(branch, &state));
  EXPECT(state == cudaStreamCaptureStatusActive);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  OK(cudaStreamEndCapture(origin, &graph));
  OK(cudaGraphInstantiate(&instance, graph, 0));
  OK(cudaGraphDestroy(graph));
  EXPECT(byte_at(data + 1) == 0);
  OK(cudaGraphLaunch(instance, origin));
  OK(cudaStreamSynchronize(origin));
  EXPECT(byte_at(data + 1) == 3);

  OK(cudaFree(data));
  OK(cudaGraphLaunch(instance, origin));
  GIVES(cudaErrorIllegalAddress, cudaStreamSynchronize(origin));
}

namespace {

// What `during` gives, and then what ending the capture does.
template <class During>
std::string capture_with(cudaStreamCaptureMode mode, During during) {
  const auto stream = new_stream(cudaStreamDefault);
  OK(cudaStreamBeginCapture(stream, mode));
  const std::string first = cudaGetErrorName(during(stream));
  cudaGraph_t graph = nullptr;
  return first + " " + cudaGetErrorName(cudaStreamEndCapture(stream, &graph));
}

cudaError_t allocate(cudaStream_t) {
  void* data = nullptr;
  return cudaMalloc(&data, 1);
}

cudaError_t allocate_in_another_thread(cudaStream_t stream) {
  cudaError_t status{};
  std::thread([&] { status = allocate(stream); }).join();
  return status;
}

const std::string kSpoilt = " cudaErrorStreamCaptureInvalidated";
const std::string kUnsupported = "cudaErrorStreamCaptureUnsupported" + kSpoilt;
const std::string kWhole = "cudaSuccess cudaSuccess";

}  // namespace

CASE(a_wait_spoils_a_capture_in_any_mode) {
  const auto mode = cudaStreamCaptureModeRelaxed;
  EXPECT_TEXT(capture_with(mode, cudaStreamSynchronize), kUnsupported);
  EXPECT_TEXT(capture_with(mode, cudaStreamQuery), kUnsupported);
  EXPECT_TEXT(capture_with(mode, [](auto) { return cudaDeviceSynchronize(); }), kUnsupported);
  EXPECT_TEXT(capture_with(mode, [](auto stream) { return cudaEventQuery(recorded_in(stream)); }),
              "cudaErrorCapturedEvent" + kSpoilt);
  EXPECT_TEXT(capture_with(mode, [](auto) { return cudaStreamSynchronize(cudaStreamLegacy); }),
              "cudaErrorStreamCaptureImplicit" + kSpoilt);
}

CASE(the_mode_says_whose_allocation_spoils_a_capture) {
  EXPECT_TEXT(capture_with(cudaStreamCaptureModeGlobal, allocate_in_another_thread), kUnsupported);
  EXPECT_TEXT(capture_with(cudaStreamCaptureModeThreadLocal, allocate_in_another_thread), kWhole);
  EXPECT_TEXT(capture_with(cudaStreamCaptureModeThreadLocal, allocate), kUnsupported);
  EXPECT_TEXT(capture_with(cudaStreamCaptureModeRelaxed, allocate), kWhole);
  auto mode = cudaStreamCaptureModeRelaxed;
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
  EXPECT_TEXT(capture_with(mode, allocate), kWhole);
}

CASE(a_capture_must_end_with_its_branches_joined) {
  const auto branch = new_stream();
  char* data = on_device(1);
  EXPECT_TEXT(capture_with(cudaStreamCaptureModeGlobal,
                           [&](auto stream) {
                             OK(cudaStreamWaitEvent(branch, recorded_in(stream), 0));
                             return cudaMemsetAsync(data, 0, 1, branch);
                           }),
              "cudaSuccess cudaErrorStreamCaptureUnjoined");
  OK(cudaStreamSynchronize(branch));
}

CASE(a_forked_child_can_use_the_gpu_only_if_its_parent_has_not) {
  EXPECT_IN_CHILD({ on_device(16 * kGiB); });
  on_device(16 * kGiB);
  EXPECT_IN_CHILD({ GIVES(cudaErrorInitializationError, allocate(nullptr)); });
}

CASE(threads_share_the_device) {
  std::vector<std::thread> threads;
  for (char value = 1; value <= 8; ++value) {
    threads.emplace_back([value] {
      for (int round = 0; round < 100; ++round) {
        char* data = on_device(kGiB);
        Gate(cudaStreamPerThread).open();
        OK(cudaMemsetAsync(data, value, 1, cudaStreamPerThread));
        EXPECT(byte_at(data) == value);
        OK(cudaFree(data));
      }
    });
  }
  for (auto& thread : threads) thread.join();
  on_device(16 * kGiB);
}

CASE(a_program_can_exit_with_work_running_and_free_as_it_does) {
  static char* data = nullptr;
  std::atexit([] { OK(cudaFree(data)); });
  data = on_device(1);
  OK(cudaSetDevice(1));
  const Gate never_opened(nullptr);
}

CASE(a_call_that_is_not_modelled_says_so_once) {
  cudaMemPool_t pool = nullptr;
  EXPECT_TEXT(STDERR_OF(for (int round = 0; round < 2; ++round) {
                GIVES(cudaErrorNotSupported, cudaDeviceGetMemPool(&pool, 0));
              }),
              "enforce: the simulated GPU does not model cudaDeviceGetMemPool, which fails as not "
              "supported.\n");
  GIVES(cudaErrorNotSupported, cudaGetLastError());
}
