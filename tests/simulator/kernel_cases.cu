// A kernel whose name holds "broken" faults. A case whose name starts with "blocking" is run with
// CUDA_LAUNCH_BLOCKING=1. The null stream is each thread's own.
#include <dlfcn.h>

#include <cstring>

#include "cases.hpp"
#include "executor.h"

__device__ int total;

__global__ void idle() {}
__global__ void broken() {}
__global__ void greedy() {}
__global__ void add(char, int* out, int amount) { *out = total += amount; }

template <class Number>
__global__ void scale() {}

CASE(a_fault_arrives_at_the_next_wait_and_stays) {
  char* data = on_device(1);
  broken<<<1, 1>>>();
  idle<<<1, 1>>>();
  OK(cudaGetLastError());
  OK(cudaMemsetAsync(data, 0, 1));
  GIVES(cudaErrorIllegalAddress, cudaStreamSynchronize(nullptr));
  GIVES(cudaErrorIllegalAddress, cudaGetLastError());
  GIVES(cudaErrorIllegalAddress, cudaFree(data));
  OK(cudaDeviceReset());
  std::thread([] { GIVES(cudaErrorIllegalAddress, cudaFree(nullptr)); }).join();
}

CASE(a_fault_waits_its_turn_and_only_a_callback_hears_of_it) {
  static std::atomic<int> heard{-1}, ran{0};
  Gate gate(nullptr);
  broken<<<1, 1>>>();
  OK(cudaLaunchHostFunc(nullptr, [](void*) { ++ran; }, nullptr));
  OK(cudaStreamAddCallback(
      nullptr, [](cudaStream_t, cudaError_t status, void*) { heard = status; }, nullptr, 0));
  GIVES(cudaErrorNotReady, cudaStreamQuery(nullptr));
  gate.open();
  while (heard < 0) std::this_thread::yield();
  EXPECT(heard == cudaErrorIllegalAddress && ran == 0);
}

CASE(blocking_launches_report_their_own_fault) {
  broken<<<1, 1>>>();
  GIVES(cudaErrorIllegalAddress, cudaGetLastError());
}

CASE(a_kernel_is_known_by_its_name_in_the_source) {
  scale<int><<<1, 1>>>();
  OK(cudaDeviceSynchronize());
  scale<float><<<1, 1>>>();
  GIVES(cudaErrorAssert, cudaDeviceSynchronize());
}

CASE(a_status_that_is_not_fatal_refuses_the_launch) {
  greedy<<<1, 1>>>();
  GIVES(cudaErrorLaunchOutOfResources, cudaGetLastError());
  OK(cudaDeviceSynchronize());
}

CASE(a_kernel_is_not_ready_when_first_asked) {
  idle<<<1, 1>>>();
  GIVES(cudaErrorNotReady, cudaStreamQuery(nullptr));
  OK(cudaStreamQuery(nullptr));
  idle<<<1, 1>>>();
  const auto event = recorded_in(nullptr);
  OK(cudaDeviceSynchronize());
  OK(cudaEventQuery(event));
}

CASE(launches_are_refused_for_their_shape) {
  for (const dim3 block : {dim3(0), dim3(1025), dim3(1, 1, 65), dim3(64, 32)}) {
    idle<<<1, block>>>();
    GIVES(cudaErrorInvalidConfiguration, cudaGetLastError());
  }
  idle<<<dim3(1, 65536), 1>>>();
  GIVES(cudaErrorInvalidConfiguration, cudaGetLastError());
  idle<<<1, 1, 100'000>>>();
  GIVES(cudaErrorInvalidValue, cudaGetLastError());
  OK(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 100'000));
  idle<<<dim3(1U << 30U), 1024, 100'000>>>();
  OK(cudaGetLastError());
}

CASE(the_null_stream_is_each_threads_own) {
  Gate gate(nullptr);
  GIVES(cudaErrorNotReady, cudaStreamQuery(cudaStreamPerThread));
  std::thread([] { OK(cudaStreamQuery(nullptr)); }).join();
  gate.open();
}

namespace {

#define HOOK(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_DEFAULT, #name))

int run_add(void*, const enforce_simulator_launch* launch) {
  int* out = *static_cast<int**>(launch->arguments[1]);
  char* start = nullptr;
  std::size_t bytes = 0;
  if (HOOK(enforce_simulator_find_memory)(out, &start, &bytes) == 0) return 700;
  int& sum = *static_cast<int*>(HOOK(enforce_simulator_variable)(launch, "total", sizeof(int)));
  *out = sum += *static_cast<int*>(launch->arguments[2]) * static_cast<int>(launch->block[0]);
  return 0;
}

int find_body(const char* kernel, const void*, enforce_simulator_body* body) {
  static const std::size_t sizes[] = {sizeof(char), sizeof(int*), sizeof(int)};
  *body = {run_add, nullptr, 3, sizes, 0};
  return std::strstr(kernel, "add") != nullptr;
}

}  // namespace

CASE(an_executor_runs_kernels_in_streams_and_graphs_and_shares_variables) {
  HOOK(enforce_simulator_set_executor)(find_body);
  char* out = on_device(sizeof(int));
  int value = 1;
  OK(cudaMemcpyToSymbol(total, &value, sizeof value));
  OK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  add<<<1, 2>>>('x', reinterpret_cast<int*>(out), 10);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  OK(cudaStreamEndCapture(nullptr, &graph));
  OK(cudaGraphInstantiate(&instance, graph, 0));
  OK(cudaGraphLaunch(instance, nullptr));
  OK(cudaGraphLaunch(instance, nullptr));
  add<<<1, 1>>>('x', reinterpret_cast<int*>(out), 1);
  OK(cudaMemcpyFromSymbol(&value, total, sizeof value));
  EXPECT(value == 42 && byte_at(out) == 42);
  GIVES(cudaErrorInvalidValue, cudaMemcpyFromSymbol(&value, total, sizeof value, 1));
  add<<<1, 1>>>('x', &value, 1);
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
}
