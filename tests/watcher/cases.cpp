// Programs that try the watcher. The argument chooses one.
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

namespace {

constexpr size_t kTooMuch = size_t{1} << 46;

void* allocate(size_t bytes) {
  void* data = nullptr;
  return cudaMalloc(&data, bytes) == cudaSuccess ? data : nullptr;
}

int does_nothing_wrong() { return cudaFree(allocate(64)); }

int is_killed() {
  allocate(kTooMuch);
  return std::raise(SIGKILL);
}

int uses_threads() {
  std::vector<std::thread> threads;
  for (int each = 0; each < 4; ++each) {
    threads.emplace_back([] {
      for (int round = 0; round < 500; ++round) {
        cudaFree(allocate(64));
        allocate(kTooMuch);
        cudaDeviceSynchronize();
        dlsym(RTLD_DEFAULT, "cudaMemset");
      }
      allocate(100);
    });
  }
  for (auto& each : threads) each.join();
  return 0;
}

// The other thread spends its time in the watcher. Its calls take no lock of the simulator's.
int forks() {
  std::atomic<bool> is_done{false};
  cudaGetDeviceCount(nullptr);
  std::thread busy([&] {
    while (!is_done) dlsym(RTLD_DEFAULT, "cudaMemset");
  });
  int worst = 0;
  for (int each = 0; each < 20; ++each) {
    if (fork() == 0) _exit(cudaRuntimeGetVersion(nullptr) == cudaErrorInvalidValue ? 0 : 1);
    int status = 0;
    wait(&status);
    worst |= status;
  }
  is_done = true;
  busy.join();
  return worst != 0 ? 1 : 0;
}

void* freed_at_exit;

int works_at_exit() {
  std::atexit([] {
    cudaFree(freed_at_exit);
    allocate(kTooMuch);
  });
  freed_at_exit = allocate(64);
  return 0;
}

int keeps_errno_and_descriptors() {
  cudaFree(nullptr);
  const int first_free = dup(0);
  close(first_free);
  errno = EDOM;
  cudaRuntimeGetVersion(nullptr);
  std::printf("%d ", errno == EDOM ? 1 : 0);
  std::printf("%d\n", dup(0) - first_free);
  return 0;
}

int may_write_no_file() {
  const rlimit none{0, 0};
  setrlimit(RLIMIT_FSIZE, &none);
  return cudaRuntimeGetVersion(nullptr) == cudaErrorInvalidValue ? 0 : 1;
}

// Each number takes another way down, and so has a stack of its own.
// NOLINTNEXTLINE(misc-no-recursion)
void fail_by_way(unsigned number, int depth) {
  if (depth == 0) {
    cudaRuntimeGetVersion(nullptr);
  } else if (number % 2 == 0) {
    fail_by_way(number / 2, depth - 1);
  } else {
    fail_by_way(number / 2, depth - 1);
  }
}

int fails_everywhere() {
  for (unsigned number = 0; number < 2048; ++number) fail_by_way(number, 11);
  return 0;
}

int answers_routinely() {
  void* cached = allocate(size_t{600} << 20);
  void* wanted = nullptr;
  while ((wanted = allocate(size_t{600} << 20)) == nullptr) {
    cudaGetLastError();
    cudaFree(cached);
  }
  static std::atomic<bool> has_asked;
  cudaLaunchHostFunc(
      nullptr,
      [](void* /*data*/) {
        while (!has_asked) std::this_thread::yield();
      },
      nullptr);
  cudaStreamQuery(nullptr);
  has_asked = true;
  return cudaFree(wanted);
}

int clears_an_error_and_then_runs_out() {
  allocate(kTooMuch);
  cudaDeviceSynchronize();
  cudaGetLastError();
  void* data = nullptr;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(cudaMalloc(&data, kTooMuch)));
  return 1;
}

int takes_two_of_a_size() {
  allocate(64);
  return cudaFree(allocate(64));
}

int handles_failure_in_every_way() {
  void* first = allocate(1000);  // reports
  if (first == nullptr) return 1;
  void* optional = allocate(10);  // does without
  cudaFree(optional);
  if (allocate(20) == nullptr) std::abort();  // crashes
  void* last = allocate(4000);                // leaks
  if (last == nullptr) return 0;
  cudaFree(first);
  return cudaFree(last);
}

int pins_a_typed_pointer() {
  float* data = nullptr;
  return cudaMallocHost(&data, 64);
}

int says_that_pinning_failed() {
  void* data = nullptr;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(cudaMallocHost(&data, kTooMuch)));
  return 1;
}

int waits_for_memory_for_ever() {
  if (allocate(64) == nullptr && std::fopen("stuck", "w") != nullptr) pause();
  return 0;
}

int gives_up_after_three_tries() {
  for (int each = 0; each < 3; ++each) {
    if (void* data = allocate(64)) return cudaFree(data);
    cudaGetLastError();
  }
  return 1;
}

int allocates_only_once() {
  if (std::fopen("has run", "wx") != nullptr) allocate(64);
  return 0;
}

int resets_the_device() {
  void* first = allocate(1000);
  if (first == nullptr || allocate(64) == nullptr) return cudaDeviceReset();
  return cudaFree(first);
}

}  // namespace

int main(int /*count*/, char** arguments) {
#define CHOOSE(name) \
  if (std::strcmp(arguments[1], #name) == 0) return name()
  CHOOSE(does_nothing_wrong);
  CHOOSE(is_killed);
  CHOOSE(uses_threads);
  CHOOSE(forks);
  CHOOSE(works_at_exit);
  CHOOSE(keeps_errno_and_descriptors);
  CHOOSE(may_write_no_file);
  CHOOSE(fails_everywhere);
  CHOOSE(answers_routinely);
  CHOOSE(clears_an_error_and_then_runs_out);
  CHOOSE(takes_two_of_a_size);
  CHOOSE(handles_failure_in_every_way);
  CHOOSE(waits_for_memory_for_ever);
  CHOOSE(gives_up_after_three_tries);
  CHOOSE(allocates_only_once);
  CHOOSE(resets_the_device);
  CHOOSE(pins_a_typed_pointer);
  CHOOSE(says_that_pinning_failed);
  return 2;
}
