// The host pass. `program KERNEL NUMBER` launches a kernel that has a hard check.
#include <hip/hip_runtime.h>

#include <enforce/gpu.hpp>

#include "harness.hpp"

void bound_softly(int), bound_hard(int), read_null(int), give_up(int);

CASE(racing_threads_leave_one_whole_record_and_are_all_counted) {
  for (int round = 0; round < 10; ++round) {
    launch(bound_softly, 4);
    const auto error = THROWN(OutOfRangeError, ENFORCE_STREAM_SUCCESS(nullptr));
    const int index = std::stoi(error.summary().substr(error.summary().rfind("index ") + 6));
    EXPECT_TEXT(error.detail(), "block (" + std::to_string(index / 16) + ", 0, 0), thread (" +
                                    std::to_string(index % 16) +
                                    ", 0, 0), the first of 60 failures");
  }
}

int main(int count, char** arguments) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // a trap flushes nothing
  const std::map<std::string, void (*)(int)> kernels{
      {"bound_hard", bound_hard}, {"read_null", read_null}, {"give_up", give_up}};
  if (count == 3) {
    launch(kernels.at(arguments[1]), std::stoi(arguments[2]));
  } else {
    harness::cases().at(arguments[1])();
  }
  std::puts("passed");
}
