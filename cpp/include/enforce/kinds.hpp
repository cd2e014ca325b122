// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

namespace enforce {
inline namespace v3 {

/// What went wrong, in the same word on every vendor.
enum class Kind : unsigned char {
  out_of_memory,
  kernel_fault,
  hardware,
  no_device,
  driver,
  arch_mismatch,
  compilation,
  capture,
  communication,
  invalid_call,
  timed_out,
  busy,
  not_ready,
  not_initialized,
  unsupported,
  internal,
  invalid_argument,
  invalid_type,
  out_of_range,
  not_found,
  unimplemented,
  precondition,
  already_exists,
  permission_denied,
};

/// What can help.
enum class Recovery : unsigned char {
  retry,
  free_memory,
  wait,
  fix_call,
  fix_setup,
  new_communicator,
  restart_process,
  replace_device,
};

}  // namespace v3
}  // namespace enforce

#endif
