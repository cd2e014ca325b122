// Kernels whose results are known. Where one function is built for both sides, the host's is right.
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "harness.hpp"

namespace {

template <class T>
T* zeroed(std::size_t count = 1) {
  T* values = nullptr;
  EXPECT(cudaMallocHost(&values, count * sizeof(T)) == cudaSuccess);
  std::memset(static_cast<void*>(values), 0, count * sizeof(T));
  return values;
}

struct Results {
  long long integers[16];
  double reals[7];
  bool comparisons[8];
};

__host__ __device__ __noinline__ Results compute(int a, int b, float x, float y) {
  const auto ua = static_cast<unsigned>(a), ub = static_cast<unsigned>(b);
  return {{ua + ub, ua - ub, ua * ub, static_cast<long long>(a) * b, a < b ? a : b,
           ua < ub ? ua : ub, a > b ? a : b, a >> (b & 31), ua >> (b & 31), ua << (b & 31), a & b,
           a | b, a ^ b, ~a, static_cast<signed char>(a), static_cast<unsigned short>(a)},
          {x + y, x - y, x * y, x / y, static_cast<float>(a), static_cast<float>(ua),
           static_cast<double>(x) / 3},
          {a < b, ua < ub, a >= b, a == b, x < y, !(x < y), x != y, x >= y}};
}

__global__ void compute_into(Results* out, int a, int b, float x, float y) {
  *out = compute(a, b, x, y);
}

__global__ void permute(unsigned* out, unsigned selector) {
  asm("prmt.b32 %0, 0x33221100, 0x77665584, %1;" : "=r"(*out) : "r"(selector));
}

__global__ void count_places(unsigned* counts) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  atomicAdd(&counts[block * blockDim.x * blockDim.y * blockDim.z + thread], 1U);
}

__global__ void reverse(unsigned* values) {
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const unsigned opposite = values[blockDim.x - 1 - threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = opposite;
}

__device__ unsigned counter = 40;

__global__ void use_atomics(unsigned* out) {
  out[0] = atomicAdd(&counter, 2U);
  out[1] = atomicCAS(&counter, 0U, 9U);
  out[2] = atomicCAS(&counter, 42U, 7U);
  out[3] = atomicExch(&counter, 100U);
}

__global__ void write_to(int* address) { *address = 1; }
__global__ void trap() { __trap(); }
__global__ void assert_small(unsigned limit) { assert(threadIdx.x < limit); }
__global__ void print(const char* text) {
  printf("%d %.2f %c %s %llx 5%%\n", -3, 0.5, 'x', text, 1ULL << 40U);
}

}  // namespace

CASE(arithmetic_agrees_with_the_hosts) {
  auto* found = zeroed<Results>();
  for (const int a : {0, 5, -7, 0x1234'56f8, INT32_MIN, INT32_MAX}) {
    for (const int b : {0, 5, -1, 31, INT32_MIN}) {
      for (const float y : {0.1F, -3.0F, 1e30F, NAN}) {
        compute_into<<<1, 1>>>(found, a, b, 0.1F, y);
        EXPECT(cudaDeviceSynchronize() == cudaSuccess);
        const Results known = compute(a, b, 0.1F, y);
        EXPECT(std::memcmp(found->integers, known.integers, sizeof known.integers) == 0);
        EXPECT(std::memcmp(found->comparisons, known.comparisons, sizeof known.comparisons) == 0);
        for (int at = 0; at < 7; ++at) {
          EXPECT(std::isnan(known.reals[at]) ? std::isnan(found->reals[at])
                                             : found->reals[at] == known.reals[at]);
        }
      }
    }
  }
}

CASE(bytes_are_permuted) {
  auto* out = zeroed<unsigned>();
  permute<<<1, 1>>>(out, 0xc172);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && *out == 0xff117722);
}

CASE(each_thread_of_a_grid_runs_once) {
  constexpr std::size_t kThreads = 2 * 3 * 4 * 5 * 3 * 2;
  auto* counts = zeroed<unsigned>(kThreads);
  count_places<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(counts);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  for (std::size_t at = 0; at < kThreads; ++at) EXPECT(counts[at] == 1);
}

CASE(a_barrier_holds_each_thread_until_all_have_come) {
  auto* values = zeroed<unsigned>(64);
  reverse<<<1, 64>>>(values);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  for (unsigned at = 0; at < 64; ++at) EXPECT(values[at] == 63 - at);
}

CASE(atomics_give_the_old_value_and_a_variable_is_initialised_once) {
  auto* out = zeroed<unsigned>(8);
  use_atomics<<<1, 1>>>(out);
  use_atomics<<<1, 1>>>(out + 4);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  const unsigned known[] = {40, 42, 42, 7, 100, 102, 102, 102};
  EXPECT(std::memcmp(out, known, sizeof known) == 0);
}

CASE(the_hosts_own_memory_is_an_illegal_address) {
  int value = 0;
  write_to<<<1, 1>>>(&value);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress && value == 0);
}

CASE(so_is_the_address_after_an_allocation) {
  write_to<<<1, 1>>>(zeroed<int>(4) + 4);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

CASE(an_odd_address_is_misaligned) {
  write_to<<<1, 1>>>(reinterpret_cast<int*>(zeroed<char>(8) + 1));
  EXPECT(cudaDeviceSynchronize() == cudaErrorMisalignedAddress);
}

CASE(a_trap_is_a_launch_failure) {
  trap<<<1, 1>>>();
  EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
}

CASE(each_thread_that_asserts_says_so) {
  const std::string said =
      STDERR_OF(assert_small<<<1, 4>>>(2); EXPECT(cudaDeviceSynchronize() == cudaErrorAssert));
  EXPECT_IN("block: [0,0,0], thread: [2,0,0] Assertion `threadIdx.x < limit` failed.\n", said);
  EXPECT_IN("thread: [3,0,0]", said);
  EXPECT(said.find("thread: [1,0,0]") == std::string::npos);
}

CASE(printf_takes_each_sort_of_value) {
  char* text = std::strcpy(zeroed<char>(8), "text");
  const std::string said = STDERR_OF({
    const int real = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    print<<<1, 1>>>(text);
    cudaDeviceSynchronize();
    dup2(real, STDOUT_FILENO);
  });
  EXPECT_TEXT(said, "-3 0.50 x text 10000000000 5%\n");
}
