// Programs that know nothing of enforce, for CUDA and HIP. The argument chooses one.
#include <cstdio>
#include <cstring>

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

__global__ void harmless() {}
__global__ void elsewhere() {}
__global__ void write_through_null(int* data) { data[threadIdx.x] = 1; }

namespace app {

constexpr size_t kTooMuch = size_t{1} << 46;

void drop(int status) { static_cast<void>(status); }

int drops_a_failure() {
  void* data = nullptr;
  for (int each = 0; each < 3; ++each) {
    drop(GPU(Malloc)(&data, kTooMuch));  // dropped
  }
  return 0;
}

int meets_a_stale_error() {
  void* data = nullptr;
  drop(GPU(Malloc)(&data, kTooMuch));  // left behind
  harmless<<<1, 1>>>();
  const GPU(Error_t) status = GPU(GetLastError)();  // innocent
  std::fprintf(stderr, "CUDA error: %s\n", GPU(GetErrorString)(status));
  return status == GPU(Success) ? 0 : 1;
}

int faults() {
  GPU(Stream_t) side{};
  drop(GPU(StreamCreateWithFlags)(&side, GPU(StreamNonBlocking)));
  harmless<<<1, 1>>>();
  drop(GPU(DeviceSynchronize)());
  elsewhere<<<1, 1, 0, side>>>();
  harmless<<<1, 1>>>();  // not waited for
  drop(GPU(StreamSynchronize)(side));
  write_through_null<<<1, 32, 0, side>>>(nullptr);  // faults
  drop(GPU(StreamSynchronize)(side));
  return GPU(DeviceSynchronize)() == GPU(Success) ? 0 : 1;
}

int runs_out() {
  void* held[4] = {};
  drop(GPU(Malloc)(&held[0], 4096));  // small
  for (int each = 1; each < 3; ++each) {
    drop(GPU(Malloc)(&held[each], 1 << 20));  // large
  }
  const GPU(Error_t) status = GPU(Malloc)(&held[3], kTooMuch);
  for (void* each : held) drop(GPU(Free)(each));
  return status == GPU(Success) ? 0 : 1;
}

int prints_statuses() {
  void* data = nullptr;
  int device = 0;
  for (int each = 0; each < 3; ++each) drop(GPU(GetLastError)());
  std::printf("%d ", GPU(Malloc)(&data, 64));
  std::printf("%d ", GPU(Malloc)(&data, 64));
  std::printf("%d ", GPU(PeekAtLastError)());
  std::printf("%d ", GPU(GetDevice)(&device));
  std::printf("%d ", GPU(GetLastError)());
  std::printf("%d ", GPU(GetLastError)());
  harmless<<<1, 1>>>();
  std::printf("%d ", GPU(GetLastError)());
  std::printf("%d\n", GPU(DeviceSynchronize)());
  return 0;
}

}  // namespace app

int main(int, char** arguments) {
#define CHOOSE(name) \
  if (std::strcmp(arguments[1], #name) == 0) return app::name()
  CHOOSE(drops_a_failure);
  CHOOSE(meets_a_stale_error);
  CHOOSE(faults);
  CHOOSE(runs_out);
  CHOOSE(prints_statuses);
  return 2;
}
