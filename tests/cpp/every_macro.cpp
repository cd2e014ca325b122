// Every macro, for each compiler and mode. It catches nothing. With an argument, a check fails.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#endif

#include <cstdio>
#include <enforce/enforce.hpp>
#include <enforce/retry.hpp>
#include <optional>
#include <string>
#include <variant>

#if defined(__CUDACC__) || defined(__HIPCC__)
__global__ void kernel(const float* table, int size, int index, float* out) {
  ENFORCE(size > 0, "size ", size);
  ENFORCE_NOT_NULL(out);
  ENFORCE_GE(index, 0, enforce::Kind::out_of_range);
  if (size == 7) ENFORCE_THROW(enforce::Kind::unimplemented, "seven");
  if (ENFORCE_SOFT(index < size, "index ", index)) *out = ENFORCE_DEREF(table, "no table");
}
#endif

void wait_for_the_gpu() {
  ENFORCE_LAUNCH_SUCCESS("kernel", nullptr);
  ENFORCE_STREAM_SUCCESS(nullptr);
}

static int returned(GPU(Error_t) status) {
  ENFORCE_GPU_RETURN_IF_ERROR(status, -1);
  return 0;
}

int main(int count, char** /*arguments*/) {
  const std::optional<int> maybe = 1;
  const std::variant<int, float> held = 2;
  const std::string name = "part";
  enforce::set_failure_handler([](const enforce::Error&) { std::fputs("handled\n", stderr); });
  ENFORCE_GPU_SUCCESS(GPU(Success), name);
  ENFORCE_GPU_RETRY(GPU(Success));
  ENFORCE(ENFORCE_GPU_READY(GPU(Success)) && !ENFORCE_GPU_WARN(GPU(ErrorInvalidDevice), name));
  ENFORCE(!ENFORCE_GPU_ALLOW(GPU(ErrorNotReady), GPU(ErrorNotReady)) &&
          ENFORCE_WARN_NOT_NULL(&held, name));
  ENFORCE_EQ(ENFORCE_DEREF(maybe) + ENFORCE_GET(int, held), 3);
  ENFORCE_EQ(ENFORCE_GPU_ERROR(GPU(ErrorInvalidDevice), name)->detail(), name);
  ENFORCE_EQ(returned(GPU(ErrorInvalidDevice)), -1);
  enforce::check(GPU(Success));
  ENFORCE_GPU_SUCCESS(count == 1 ? GPU(Success) : GPU(ErrorMemoryAllocation));
}
