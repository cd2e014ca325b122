// How a call to the model fails.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

namespace simulator {

// The numbers are those that CUDA and HIP have in common. A front translates where its API differs.
enum class Status : std::int32_t {  // NOLINT(performance-enum-size): a user may give any status
  ok = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_symbol = 13,
  invalid_direction = 21,
  missing_configuration = 52,
  invalid_kernel = 98,
  no_device = 100,
  invalid_device = 101,
  invalid_image = 200,
  invalid_context = 201,
  no_code_for_card = 209,
  file_not_found = 301,
  operating_system = 304,
  invalid_handle = 400,
  illegal_state = 401,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  peer_already_enabled = 704,
  peer_not_enabled = 705,
  context_destroyed = 709,
  already_registered = 712,
  not_registered = 713,
  not_permitted = 800,
  not_supported = 801,
  capture_unsupported = 900,
  capture_invalidated = 901,
  capture_merge = 902,
  capture_unmatched = 903,
  capture_unjoined = 904,
  capture_isolation = 905,
  capture_implicit = 906,
  captured_event = 907,
  capture_wrong_thread = 908,
};

// A library's own status, such as cuDNN's, is carried this far above those of the model.
constexpr int kLibraryStatuses = 1U << 20U;

inline Status of_library(int code) { return static_cast<Status>(kLibraryStatuses + code); }

inline int library_code(Status status, int otherwise) {
  const int code = static_cast<int>(status) - kLibraryStatuses;
  return code > 0 ? code : otherwise;
}

struct Outcome {
  Status status = Status::ok;
  std::string reason;
};

// The model throws it, and `enter` catches it.
struct Refusal : std::exception {
  explicit Refusal(Outcome why) : outcome(std::move(why)) {}
  Outcome outcome;
};

[[noreturn]] void refuse(Status status);
[[noreturn, gnu::format(printf, 2, 3)]] void refuse(Status status, const char* reason, ...);

inline void require(bool holds, Status otherwise = Status::invalid_value) {
  if (!holds) refuse(otherwise);
}

// Prints a line on stderr, unless this process has printed it before.
void say_once(const std::string& line);

// Says so, and refuses as not supported.
[[noreturn]] void not_modelled(const char* what);

}  // namespace simulator
