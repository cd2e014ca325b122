// Built with no sanitizer, since their allocators can themselves hang in a forked child.
#include <cuda_runtime_api.h>

#include <atomic>
#include <enforce/enforce.hpp>
#include <thread>
#include <vector>

#include "harness.hpp"

CASE(a_child_can_warn_whatever_its_parents_threads_were_doing) {
  const auto ignore = [](const enforce::Error&) {};
  std::atomic<bool> is_done{false};
  std::vector<std::thread> threads;
  enforce::set_warning_handler(ignore);
  for (int index = 0; index < 2; ++index) {
    threads.emplace_back([&] {
      while (!is_done) enforce::set_warning_handler(ignore);
    });
  }
  for (int round = 0; round < 100; ++round) {
    EXPECT_IN_CHILD({
      alarm(60);
      ENFORCE_GPU_WARN(cudaErrorInvalidValue);
    });
  }
  is_done = true;
  for (auto& thread : threads) thread.join();
}
