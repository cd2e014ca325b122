// Stands in for NVIDIA's driver, with two GPUs. STANDIN_DRIVER chooses how it misbehaves.
#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

namespace {

bool is_set_to(const char* name, const char* value) {
  const char* actual = std::getenv(name);
  return actual != nullptr && std::strcmp(actual, value) == 0;
}

bool is(const char* mode) { return is_set_to("STANDIN_DRIVER", mode); }

bool is_started = false;
thread_local int pushed = 0;
thread_local bool has_context = false;
int retained = 0;
CUresult fault = CUDA_SUCCESS;
bool is_capturing = false;
bool is_capture_spoilt = false;
std::string unread_log;

}  // namespace

CUresult cuInit(unsigned /*flags*/) {
  std::puts("{\"loaded\": \"a driver may print anything\"");
  std::fflush(stdout);
  while (is("hanging")) pause();
  if (is("crashing")) std::abort();
  if (is("mismatched")) return CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
  if (is_set_to("CUDA_VISIBLE_DEVICES", "")) return CUDA_ERROR_NO_DEVICE;
  is_started = has_context = true;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = is("old") ? 11080 : 13000;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = 2;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  if (is("vague")) return CUDA_ERROR_UNKNOWN;
  std::snprintf(name, static_cast<size_t>(size), "Stand-in %d", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice /*device*/) {
  *bytes = size_t{16} << 30U;
  return is("vague") ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  if (attribute == CU_DEVICE_ATTRIBUTE_WARP_SIZE) *value = 32;
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    *value = is("mixed") ? 8 + device : 9;
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = 0;
  return is("vague") ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = has_context || pushed > 0 ? reinterpret_cast<CUcontext>(&is_started) : nullptr;
  return is_started ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

// The mode belongs to the thread, and is one for driver and runtime.
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  void* of_runtime = dlsym(RTLD_DEFAULT, "cudaThreadExchangeStreamCaptureMode");
  if (of_runtime == nullptr) return CUDA_SUCCESS;
  return reinterpret_cast<decltype(&cuThreadExchangeStreamCaptureMode)>(of_runtime)(mode);
}

// Only the second GPU has a context.
CUresult cuCtxGetDevice(CUdevice* device) {
  *device = 1;
  return has_context || pushed > 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* /*flags*/, int* active) {
  *active = static_cast<int>(device == 1);
  return is_started ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* /*context*/, CUdevice device) {
  if (device != 1 || !is_started) std::abort();  // it would make a context
  ++retained;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice /*device*/) {
  --retained;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext /*context*/) {
  ++pushed;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext* /*context*/) {
  --pushed;
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream /*stream*/, CUstreamCaptureStatus* status) {
  *status = is_capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream /*stream*/) {
  is_capture_spoilt = is_capture_spoilt || is_capturing;
  if (!has_context && pushed == 0) return CUDA_ERROR_INVALID_CONTEXT;
  return fault == CUDA_SUCCESS ? CUDA_ERROR_NOT_READY : fault;
}

CUresult cuLogsDumpToMemory(CUlogIterator* /*cursor*/, char* buffer, size_t* size,
                            unsigned /*flags*/) {
  *size = unread_log.copy(buffer, *size);
  unread_log.clear();
  return CUDA_SUCCESS;
}

extern "C" {
void standin_log(const char* line) {
  const std::time_t now = std::time(nullptr);
  char stamp[32];
  std::strftime(stamp, sizeof stamp, "[%T.000][", std::localtime(&now));
  unread_log += stamp + std::to_string(pthread_self()) + "][CUDA][E] " + line + '\n';
}
void standin_lose_context(int code) { fault = static_cast<CUresult>(code); }
void standin_capture_on_this_threads_stream() { is_capturing = true; }
int standin_is_as_it_was() {
  return static_cast<int>(retained == 0 && pushed == 0 && !is_capture_spoilt);
}
}
