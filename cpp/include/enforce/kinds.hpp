// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

// The numbers are promised, so these two stay in the first release's namespace.
namespace enforce {
inline namespace v1 {

/// What went wrong, in the same word on every vendor.
enum class Kind : unsigned char {
  out_of_memory = 0,
  kernel_fault = 1,
  hardware = 2,
  no_device = 3,
  driver = 4,
  arch_mismatch = 5,
  compilation = 6,
  capture = 7,
  communication = 8,
  invalid_call = 9,
  timed_out = 10,
  busy = 11,
  not_ready = 12,
  not_initialized = 13,
  unsupported = 14,
  internal = 15,
  invalid_argument = 16,
  invalid_type = 17,
  out_of_range = 18,
  not_found = 19,
  unimplemented = 20,
  precondition = 21,
  already_exists = 22,
  permission_denied = 23,
};

/// What can help.
enum class Recovery : unsigned char {
  retry = 0,
  free_memory = 1,
  wait = 2,
  fix_call = 3,
  fix_setup = 4,
  new_communicator = 5,
  restart_process = 6,
  replace_device = 7,
};

}  // namespace v1
}  // namespace enforce

#endif
