// From a failing status to its error.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "../report/build.hpp"
#include "status_checks.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline thread_local const Atomic<bool>* expected_injection = nullptr;

inline const Atomic<bool>* take_injection() noexcept {
  const Atomic<bool>* injection = expected_injection;
  expected_injection = nullptr;
  return injection;
}

ENFORCE_DETAIL_API void expect_injected(const Atomic<bool>* is_live) noexcept {
  expected_injection = is_live;
}

ENFORCE_DETAIL_WARM_API void dismiss(const Library& library, int code) noexcept {
  if (take_injection() == nullptr && library.clear_last_error != nullptr) {
    library.clear_last_error(code);
  }
}

ENFORCE_DETAIL_API char* joined(Parts parts) noexcept {
  ENFORCE_DETAIL_TRY {
    std::string text;
    append_parts(text, parts);
    void* copy = std::malloc(text.size() + 1);
    return copy == nullptr ? nullptr
                           : static_cast<char*>(std::memcpy(copy, text.c_str(), text.size() + 1));
  }
  ENFORCE_DETAIL_CATCH { return nullptr; }
}

// Some of HIP's statuses stand both for a refused call and for a dead device.
ENFORCE_DETAIL_COLD inline void settle_recovery(const Library& library,
                                                StatusInfo& status) noexcept {
  const int answer = library.ask_runtime();
  if (answer == 0 && is_fatal(status.recovery)) {
    status.recovery = Recovery::fix_call;
    status.hint = kRefusedHint;
  } else if (answer > 0 && !is_fatal(status.recovery) &&
             find_status(library, answer).kind != Kind::no_device) {
    status.recovery = Recovery::restart_process;
  }
}

ENFORCE_DETAIL_COLD inline void ask_the_library(const FailedCall& call, Error& error, Text& text) {
  const Library& library = *call.status.library;
  if (library.read_text != nullptr) {
    std::string vendors;
    // A launch check takes only the lines of a launch, whatever its kernel is called.
    const char* asked = call.blame == nullptr ? text.call.c_str() : "cudaGetLastError";
    library.read_text(error.code(), asked, vendors);
    append_joined(text.detail, "\n", vendors.c_str());
  }
  const int saved = call.message.errno_after_call;
  if (library.system_error_code != 0 && error.code() == library.system_error_code &&
      (saved == ENOSPC || saved == EAGAIN)) {
    append_joined(text.detail, "\n", kSharedMemoryDetail);
  }
  if (library.current_device != nullptr)
    ErrorAccess::facts(error).device = library.current_device();
}

ENFORCE_DETAIL_COLD inline void describe_call(const FailedCall& call, Text& text) {
  if (call.call == nullptr) {
    assign(text.call, call.site.argument(0));
  } else {
    text.call = call.call;
  }
  if (call.file != nullptr) {
    text.location.file = call.file;
    text.location.line = call.line;
  }
  text.detail = call.message.shown();
  if (call.status.reported_by != nullptr) {
    append_joined(text.detail, "\n", "reported as ");
    text.detail += call.status.reported_by;
  }
}

ENFORCE_DETAIL_API Error error_of(const FailedCall& call) noexcept {
  const Freed parts{call.message.text};
  const Library& library = *call.status.library;
  Draft draft{library.name, call.status.info, call.site, call.attempts, take_injection()};
  const bool is_real = draft.injection == nullptr;
  if (is_real) {
    dismiss(library, draft.status.code);
    if (library.is_ambiguous != nullptr && library.is_ambiguous(draft.status.code)) {
      settle_recovery(library, draft.status);
    }
  }
  return build_error(draft, [&](Error& error, Text& text) {
    describe_call(call, text);
    if (is_real) ask_the_library(call, error, text);
    if (call.blame != nullptr) call.blame(call, error, text);
    if (is_real && call.wants_evidence && library.gather != nullptr) {
      library.gather(error, text, call.site.packed);
    }
  });
}

ENFORCE_DETAIL_API Error with_attempts(const Error& error, int attempts) noexcept {
  Error counted = error;
  ErrorAccess::facts(counted).attempts = attempts;
  if (!ErrorAccess::has_text(error)) return counted;
  ErrorAccess::drop_text(counted);
  ENFORCE_DETAIL_TRY {
    Text& text = ErrorAccess::add_text(counted);
    static_cast<ErrorAccess::Words&>(text) = ErrorAccess::text(error);
    compose_message(counted, text);
  }
  ENFORCE_DETAIL_CATCH { ErrorAccess::drop_text(counted); }
  return counted;
}

ENFORCE_DETAIL_API void warn_of(const FailedCall& call) noexcept {
  const Library& library = *call.status.library;
  if (library.unloading_code == 0 || call.status.info.code != library.unloading_code) {
    return emit_warning(error_of(call));
  }
  std::free(call.message.text);
  take_injection();
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
