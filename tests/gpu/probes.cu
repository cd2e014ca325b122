// Calls whose statuses a card and the simulator must agree on. Each prints a line: the call, its
// status, what it left in the last-error slot, and what NVIDIA documents for it.
//
// That last is a status's name less "cudaError", or "any failure" where the documents name none, or
// "?" where they are silent. They are the comments of cuda_runtime_api.h and driver_types.h.
#include <cuda_runtime.h>

#include <cstdio>

namespace {

const char* setting = "";

void print(const char* call, cudaError_t status, const char* documented) {
  std::printf("%s%s\t%s\t%s\t%s\n", setting, call, cudaGetErrorName(status),
              cudaGetErrorName(cudaGetLastError()), documented);
}

#define PROBE(documented, ...) print(#__VA_ARGS__, (__VA_ARGS__), documented)
#define LAUNCH(documented, ...) \
  print(#__VA_ARGS__, (__VA_ARGS__, cudaPeekAtLastError()), documented)

__global__ void idle() {}

__global__ void write_to(int* address) { *address = 1; }

__global__ void spin_until(const volatile int* flag) {
  while (*flag == 0) {
  }
}

char host[4096];
void* data = nullptr;
void* other = nullptr;
int number = 0;
std::size_t free_bytes = 0, total_bytes = 0;
cudaStream_t stream = nullptr, blocking = nullptr, non_blocking = nullptr;
cudaEvent_t before = nullptr, after = nullptr, untimed = nullptr;
cudaStreamCaptureStatus capture{};
cudaGraph_t graph = nullptr;

void probe_memory() {
  PROBE("MemoryAllocation", cudaMalloc(&data, std::size_t{1} << 46U));
  PROBE("?", cudaMalloc(&data, 0));
  PROBE("InvalidValue", cudaMalloc(nullptr, 8));
  PROBE("Success", cudaMalloc(&data, 1024));
  PROBE("InvalidValue", cudaFree(static_cast<char*>(data) + 8));
  PROBE("InvalidValue", cudaFree(host));
  PROBE("Success", cudaFree(nullptr));
  PROBE("?", cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice));
  PROBE("InvalidValue", cudaMemcpy(nullptr, host, 8, cudaMemcpyHostToDevice));
  PROBE("InvalidMemcpyDirection", cudaMemcpy(data, host, 8, static_cast<cudaMemcpyKind>(7)));
  PROBE("?", cudaMemset(data, 0, sizeof host));
  PROBE("Success", cudaFree(data));
  PROBE("InvalidValue", cudaFree(data));
  PROBE("InvalidValue", cudaFreeHost(host));
  PROBE("Success", cudaHostRegister(host, sizeof host, 0));
  PROBE("HostMemoryAlreadyRegistered", cudaHostRegister(host, sizeof host, 0));
  PROBE("Success", cudaHostUnregister(host));
  PROBE("HostMemoryNotRegistered", cudaHostUnregister(host));
  PROBE("Success", cudaMallocHost(&other, 64));
  PROBE("InvalidValue", cudaFree(other));
  PROBE("Success", cudaFreeHost(other));
}

void probe_devices() {
  PROBE("InvalidDevice", cudaSetDevice(99));
  PROBE("InvalidDevice", cudaSetDevice(-1));
  PROBE("InvalidValue", cudaDeviceGetAttribute(&number, cudaDeviceAttr{}, 0));
  PROBE("InvalidDevice", cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  PROBE("any failure", cudaDeviceEnablePeerAccess(0, 0));
}

void probe_launches() {
  constexpr auto kSharedBytes = cudaFuncAttributeMaxDynamicSharedMemorySize;
  LAUNCH("InvalidConfiguration", idle<<<1, 2048>>>());
  LAUNCH("InvalidConfiguration", idle<<<1, dim3(1, 1, 128)>>>());
  LAUNCH("InvalidConfiguration", idle<<<dim3(1, 70'000), 1>>>());
  LAUNCH("?", idle<<<0, 1>>>());
  LAUNCH("?", idle<<<1, 0>>>());
  LAUNCH("any failure", idle<<<1, 1, 60'000>>>());
  PROBE("InvalidValue", cudaFuncSetAttribute(idle, kSharedBytes, 1'000'000));
  PROBE("Success", cudaFuncSetAttribute(idle, kSharedBytes, 60'000));
  LAUNCH("Success", idle<<<1, 1, 60'000>>>());
  PROBE("InvalidDeviceFunction",
        cudaLaunchKernel(static_cast<const void*>(host), 1, 1, nullptr, 0, nullptr));
}

void probe_events() {
  float time = 0;
  int* flag = nullptr;
  PROBE("Success", cudaStreamCreate(&stream));
  PROBE("Success", cudaEventCreate(&before));
  PROBE("Success", cudaEventCreate(&after));
  PROBE("Success", cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  PROBE("Success", cudaMallocHost(&flag, sizeof *flag));
  *flag = 0;
  setting = "never recorded: ";
  PROBE("Success", cudaEventQuery(before));
  PROBE("InvalidResourceHandle", cudaEventElapsedTime(&time, before, after));
  setting = "while a kernel runs: ";
  cudaEventRecord(before, stream);
  spin_until<<<1, 1, 0, stream>>>(flag);
  cudaEventRecord(after, stream);
  cudaEventRecord(untimed, stream);
  PROBE("NotReady", cudaStreamQuery(stream));
  PROBE("NotReady", cudaEventQuery(after));
  PROBE("NotReady", cudaEventElapsedTime(&time, before, after));
  *static_cast<volatile int*>(flag) = 1;
  setting = "once it has ended: ";
  PROBE("Success", cudaStreamSynchronize(stream));
  PROBE("Success", cudaEventElapsedTime(&time, before, after));
  PROBE("InvalidResourceHandle", cudaEventElapsedTime(&time, before, untimed));
  setting = "";
}

// `ending` is what is documented for the end of the capture.
#define CAPTURING(documented, ending, ...)                     \
  setting = "in a capture: ";                                  \
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); \
  idle<<<1, 1, 0, stream>>>();                                 \
  PROBE(documented, __VA_ARGS__);                              \
  setting = "ending a capture after: ";                        \
  print(#__VA_ARGS__, cudaStreamEndCapture(stream, &graph), ending)

void probe_captures() {
  const char *refused = "StreamCaptureUnsupported", *spoilt = "StreamCaptureInvalidated";
  PROBE("Success", cudaStreamCreate(&blocking));
  PROBE("Success", cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking));
  PROBE("Success", cudaMalloc(&data, 64));
  PROBE("any failure", cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  PROBE("any failure", cudaStreamEndCapture(stream, &graph));
  CAPTURING(refused, spoilt, cudaStreamSynchronize(stream));
  CAPTURING(refused, spoilt, cudaStreamQuery(stream));
  CAPTURING(refused, spoilt, cudaDeviceSynchronize());
  CAPTURING(refused, spoilt, cudaMalloc(&other, 8));
  CAPTURING("StreamCaptureImplicit", "Success", cudaStreamIsCapturing(cudaStreamLegacy, &capture));
  CAPTURING("StreamCaptureImplicit", spoilt, cudaStreamQuery(cudaStreamLegacy));
  CAPTURING("StreamCaptureImplicit", spoilt, cudaMemcpy(host, data, 8, cudaMemcpyDeviceToHost));
  CAPTURING("any failure", "?", cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CAPTURING("CapturedEvent", spoilt, cudaEventRecord(after, stream), cudaEventQuery(after));
  CAPTURING("Success", "StreamCaptureUnjoined", cudaEventRecord(after, stream),
            cudaStreamWaitEvent(blocking, after), cudaMemsetAsync(data, 0, 8, blocking));
  CAPTURING(spoilt, spoilt, cudaStreamSynchronize(stream), cudaMemsetAsync(data, 0, 8, stream));
  CAPTURING("?", "?", cudaFree(nullptr));
  CAPTURING("?", "?", cudaMemGetInfo(&free_bytes, &total_bytes));
  CAPTURING("?", "?", cudaMallocHost(&other, 8));
  CAPTURING("?", "?", cudaStreamSynchronize(non_blocking));
  CAPTURING("?", "?", cudaStreamQuery(non_blocking));
  CAPTURING("?", "?", cudaEventQuery(before));
  CAPTURING("?", "?", cudaEventSynchronize(before));
}

void probe_a_lost_context() {
  setting = "after a fault: ";
  write_to<<<1, 1>>>(nullptr);
  PROBE("IllegalAddress", cudaDeviceSynchronize());
  PROBE("IllegalAddress", cudaMalloc(&other, 8));
  PROBE("IllegalAddress", cudaStreamQuery(stream));
  PROBE("IllegalAddress", cudaEventQuery(before));
  PROBE("IllegalAddress", cudaFree(data));
  LAUNCH("IllegalAddress", idle<<<1, 1>>>());
  PROBE("?", cudaPeekAtLastError());
  PROBE("?", cudaGetDevice(&number));
  PROBE("?", cudaGetDeviceCount(&number));
  PROBE("?", cudaSetDevice(0));
  PROBE("?", cudaMemGetInfo(&free_bytes, &total_bytes));
  PROBE("?", cudaStreamIsCapturing(stream, &capture));
  PROBE("?", cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  PROBE("?", cudaStreamDestroy(non_blocking));
  PROBE("?", cudaDeviceReset());
  setting = "after a fault and a reset: ";
  PROBE("any failure", cudaMalloc(&other, 8));
}

}  // namespace

int main() {
  probe_memory();
  probe_devices();
  probe_launches();
  probe_events();
  probe_captures();
  probe_a_lost_context();
}
