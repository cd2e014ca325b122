// What is known of a library.
#pragma once

#include <string>

#include "../../error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// The generator fills this from the Python catalog. What is particular to a library is reached only
// through these pointers, so a file compiles none of it for a library that it does not check.
struct Library {
  const char* name;
  // Six strings for each status: code, name, kind, recovery, summary and hint. One literal costs
  // the compiler next to nothing to read, and the loader nothing to relocate.
  const char* statuses = "";
  const char* platform = "";
  int unloading_code = 0;     // what every call gives while the process exits
  int system_error_code = 0;  // the status that errno says more of
  void (*clear_last_error)(int code) = nullptr;
  void (*read_text)(int code, const char* call, std::string& text) = nullptr;
  int (*current_device)() = nullptr;
  void (*gather)(const Error&, ErrorAccess::Text&, const void* site) = nullptr;
  bool (*is_ambiguous)(int code) = nullptr;  // only the runtime knows if the context is lost
  int (*ask_runtime)() = nullptr;            // the status of a call that fails only if it is
};

// What a library's tag in libraries.hpp says, unless it says otherwise.
struct UsualTag {
  static constexpr bool kHasOtherSuccesses = false;
  static constexpr int kDriverErrorCode = 0;  // the status that comes with the driver's own
  static constexpr bool is_other_success(int /*code*/) { return false; }
  static constexpr bool is_running(int /*code*/) { return false; }
  // The table's number for a status, where the library's releases differ.
  template <class T>
  static constexpr int listed_code(T status) {
    return static_cast<int>(status);
  }
};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
