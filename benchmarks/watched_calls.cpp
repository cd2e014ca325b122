// Makes one call many times, and prints the nanoseconds that each took in the best round. With
// VENDOR it is a library whose functions do nothing, so that only the watcher's cost is left.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>

struct Dim3 {
  unsigned x, y, z;
};

extern "C" {
int cudaGetDevice(int* device);
int cublasGemmEx();
int cudaMalloc(void** data, size_t bytes);
int cudaFree(void* data);
int cudaLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments, size_t shared,
                     void* stream);
}

#ifdef VENDOR
int cudaGetDevice(int* /*device*/) { return 0; }
int cublasGemmEx() { return 0; }
int cudaMalloc(void** data, size_t /*bytes*/) {
  static char arena[4096];
  static size_t next;
  *data = &arena[next++ % sizeof arena];
  return 0;
}
int cudaFree(void* /*data*/) { return 0; }
int cudaLaunchKernel(const void*, Dim3, Dim3, void**, size_t, void*) { return 0; }
#else
namespace {

// From as deep as a framework would, so that a stack has all the frames that are kept.
template <class Call>
__attribute__((noinline)) double best_round(int depth, long rounds, long calls, Call call) {
  if (depth > 0) {
    const volatile double result = best_round(depth - 1, rounds, calls, call);
    return result;
  }
  std::chrono::duration<double, std::nano> best{1e18};
  for (long round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (long each = 0; each < calls; ++each) call();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count() / static_cast<double>(calls);
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const auto measure = [&](std::string_view name, auto call) {
    if (name != arguments[1]) return;
    std::printf("%f\n", best_round(30, std::atol(arguments[2]), std::atol(arguments[3]), call));
  };
  void* data = nullptr;
  measure("call", [] { cudaGetDevice(nullptr); });
  measure("long call", [] { cublasGemmEx(); });
  measure("launch", [&] { cudaLaunchKernel(&data, {}, {}, nullptr, 0, nullptr); });
  measure("allocation", [&] {
    cudaMalloc(&data, 64);
    cudaFree(data);
  });
}
#endif
