// One gather kernel with each kind of bounds check. Prints each one's best time in milliseconds.
#undef NDEBUG
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <enforce/enforce.hpp>
#include <vector>

#define GATHER(name, check)                                                                   \
  extern "C" __global__ void name(const float* table, unsigned size, const unsigned* indices, \
                                  float* out) {                                               \
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;                            \
    const unsigned i = indices[thread];                                                       \
    check;                                                                                    \
    out[thread] = table[i];                                                                   \
  }

GATHER(unchecked, static_cast<void>(size))
GATHER(by_hand, if (i >= size) return)
GATHER(with_assert, assert(i < size))
GATHER(hard, ENFORCE_LT(i, size))
GATHER(soft, if (!ENFORCE_SOFT(i < size, enforce::Kind::out_of_range, "index ", i)) return)

template <class T>
T* allocate(std::size_t count) {
  T* data = nullptr;
  ENFORCE_GPU_SUCCESS(cudaMalloc(&data, count * sizeof(T)));
  return data;
}

int main() {
  constexpr unsigned kCount = 1U << 26U;
  constexpr unsigned kRow = 64;  // rows are read whole, as an embedding's are
  constexpr unsigned kBlock = 256;
  std::vector<unsigned> order(kCount);
  for (unsigned i = 0; i < kCount; ++i)
    order[i] = (i / kRow * 2654435761U * kRow + i % kRow) % kCount;
  auto* table = allocate<float>(kCount);
  auto* out = allocate<float>(kCount);
  auto* indices = allocate<unsigned>(kCount);
  ENFORCE_GPU_SUCCESS(
      cudaMemcpy(indices, order.data(), kCount * sizeof(unsigned), cudaMemcpyDefault));

  struct {
    const char* name;
    decltype(&hard) kernel;
    float best = 1e9F;
  } variants[] = {
      {"by_hand", by_hand}, {"with_assert", with_assert}, {"hard", hard}, {"soft", soft}};
  cudaEvent_t start, stop;
  ENFORCE_GPU_SUCCESS(cudaEventCreate(&start));
  ENFORCE_GPU_SUCCESS(cudaEventCreate(&stop));
  for (int round = 0; round < 50; ++round) {
    for (auto& variant : variants) {
      ENFORCE_GPU_SUCCESS(cudaEventRecord(start));
      for (int launch = 0; launch < 10; ++launch) {
        variant.kernel<<<kCount / kBlock, kBlock>>>(table, kCount, indices, out);
      }
      ENFORCE_LAUNCH_SUCCESS(variant.name);
      ENFORCE_GPU_SUCCESS(cudaEventRecord(stop));
      ENFORCE_STREAM_SUCCESS(nullptr);
      float time = 0;
      ENFORCE_GPU_SUCCESS(cudaEventElapsedTime(&time, start, stop));
      variant.best = std::min(variant.best, time / 10);
    }
  }
  for (const auto& variant : variants) std::printf("%s %f\n", variant.name, variant.best);
}
