// Stands in for a CUDA runtime that has a GPU: a last-error slot, late faults and captures.
#include "runtime.h"

#include <cuda_runtime_api.h>

#include <utility>

namespace {

thread_local cudaError_t last_error = cudaSuccess;
thread_local cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
cudaError_t pending = cudaSuccess;
cudaError_t sticky = cudaSuccess;
void* faulty_stream = nullptr;
void* capturing = nullptr;
bool capture_blocks = false;
bool capture_is_whole = true;
int waits = 0;
void* last_stream = nullptr;

cudaError_t report(cudaError_t status) {
  if (status != cudaSuccess) last_error = status;
  return status;
}

cudaError_t wait(bool spoils_capture, bool meets_fault) {
  ++waits;
  if (capturing != nullptr && (spoils_capture || capture_mode != cudaStreamCaptureModeRelaxed)) {
    capture_is_whole = false;
    return report(cudaErrorStreamCaptureUnsupported);
  }
  if (sticky == cudaSuccess && meets_fault) sticky = pending;
  return report(sticky);
}

}  // namespace

void standin_refuse_launch(int code) { report(static_cast<cudaError_t>(code)); }
void standin_fault_later(int code) { pending = static_cast<cudaError_t>(code); }
void standin_fault_only_on(void* stream) { faulty_stream = stream; }
int standin_capture_is_whole() { return capture_is_whole ? 1 : 0; }
int standin_waits() { return waits; }
void* standin_last_stream() { return last_stream; }

void standin_begin_capture(void* stream, int is_blocking) {
  capturing = stream;
  capture_blocks = is_blocking != 0;
}

cudaError_t cudaPeekAtLastError() { return sticky == cudaSuccess ? last_error : sticky; }

cudaError_t cudaGetLastError() {
  return sticky == cudaSuccess ? std::exchange(last_error, cudaSuccess) : sticky;
}

cudaError_t cudaMalloc(void** data, size_t size) {
  static char memory[1024];
  if (sticky != cudaSuccess) return report(sticky);
  if (size > sizeof memory) return report(cudaErrorMemoryAllocation);
  *data = memory;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* /*kernel*/, dim3 /*grid*/, dim3 /*block*/,
                             void** /*arguments*/, size_t /*shared*/, cudaStream_t /*stream*/) {
  return report(sticky);
}

cudaError_t cudaDeviceSynchronize() {
  last_stream = nullptr;
  return wait(true, true);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  last_stream = stream;
  return wait(stream == capturing || (stream == nullptr && capture_blocks),
              faulty_stream == nullptr || stream == faulty_stream);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  if (stream == nullptr && capture_blocks) return report(cudaErrorStreamCaptureImplicit);
  const bool is_active = stream != nullptr && stream == capturing;
  *status = is_active ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return report(sticky);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  std::swap(*mode, capture_mode);
  return cudaSuccess;
}
