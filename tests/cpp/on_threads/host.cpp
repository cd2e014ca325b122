// The host pass. `program KERNEL NUMBER` launches a kernel that has a hard check.
#include <hip/hip_runtime.h>

#include <enforce/gpu.hpp>

#include "harness.hpp"

namespace first {
void bound_softly(int), bound_hard(int), read_null(int), give_up(int);
}
namespace second {
void bound_softly(int);
}

CASE(checks_that_hold_do_nothing) {
  launch(first::bound_softly, 64);
  launch(first::bound_hard, 64);
  launch(first::read_null, 64);
  ENFORCE_STREAM_SUCCESS(nullptr);
}

CASE(one_soft_failure_is_read_back_with_its_thread_and_only_once) {
  launch(first::bound_softly, 63);
  const auto error = THROWN(OutOfRangeError, ENFORCE_STREAM_SUCCESS(nullptr));
  EXPECT_TEXT(error.summary(), "Expected index < size: index 63 of 63");
  EXPECT_TEXT(error.detail(), "block (3, 0, 0), thread (15, 0, 0)");
  EXPECT_TEXT(error.location().function, "bound_softly");
  ENFORCE_STREAM_SUCCESS(nullptr);
}

CASE(racing_threads_leave_one_whole_record_and_are_all_counted) {
  for (int round = 0; round < 10; ++round) {
    launch(first::bound_softly, 4);
    const auto error = THROWN(OutOfRangeError, ENFORCE_STREAM_SUCCESS(nullptr));
    const int index = std::stoi(error.summary().substr(error.summary().rfind("index ") + 6));
    EXPECT_TEXT(error.detail(), "block (" + std::to_string(index / 16) + ", 0, 0), thread (" +
                                    std::to_string(index % 16) +
                                    ", 0, 0), the first of 60 failures");
  }
}

CASE(the_failures_of_two_units_are_both_reported) {
  launch(first::bound_softly, 63);
  launch(second::bound_softly, 62);
  const std::string message = THROWN(OutOfRangeError, ENFORCE_STREAM_SUCCESS(nullptr)).what();
  EXPECT_IN(" of 63", message);
  EXPECT_IN(" of 62", message);
  ENFORCE_STREAM_SUCCESS(nullptr);
}

int main(int count, char** arguments) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // a trap flushes nothing
  const std::map<std::string, void (*)(int)> kernels{{"bound_hard", first::bound_hard},
                                                     {"read_null", first::read_null},
                                                     {"give_up", first::give_up}};
  if (count == 3) {
    launch(kernels.at(arguments[1]), std::stoi(arguments[2]));
  } else {
    harness::cases().at(arguments[1])();
  }
  std::puts("passed");
}
