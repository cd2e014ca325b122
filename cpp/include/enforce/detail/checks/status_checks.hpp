// The functions behind the macros that take a status.
#pragma once

#include <cerrno>
#include <optional>

#include "../../handlers.hpp"
#include "../base/host_only.hpp"
#include "../catalog/status_type.hpp"
#include "../report/print.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline constexpr const char* kLostParts = "<evaluating the message threw an exception>";

ENFORCE_DETAIL_API char* joined(Parts parts) noexcept;

// A macro's parts, joined. It has no destructor, so that a site has nothing to clean up: the error
// that is made with it frees it.
struct Message {
  int errno_after_call = 0;  // read before the parts are evaluated, since they may change it
  bool is_lost = false;      // evaluating a part threw
  char* text = nullptr;

  ENFORCE_DETAIL_INLINE void take(Parts parts) noexcept { text = joined(parts); }
  ENFORCE_DETAIL_INLINE void lose() noexcept { is_lost = true; }
  const char* shown() const noexcept { return is_lost ? kLostParts : text == nullptr ? "" : text; }
};

struct FailedCall;

// For a launch check, whose call is a kernel's name: it says whose failure this is.
using Blame = void (*)(const FailedCall&, Error&, ErrorAccess::Text&);

struct FailedCall {
  Described status;
  Site site;
  Message message;
  int attempts = 0;
  const char* call = nullptr;  // it stands in for the macro's first argument
  Blame blame = nullptr;
  const char* unwaited_launch = nullptr;
  const char* file = nullptr;  // with the line, it stands in for the site's
  int line = 0;
  bool wants_evidence = true;
};

// These three also clear the library's last error.
ENFORCE_DETAIL_API Error error_of(const FailedCall& call) noexcept;
ENFORCE_DETAIL_API void warn_of(const FailedCall& call) noexcept;
ENFORCE_DETAIL_WARM_API void dismiss(const Library& library, int code) noexcept;
ENFORCE_DETAIL_API Error with_attempts(const Error& error, int attempts) noexcept;
// This thread's next failure is an injected one, whose Inject exists while `*is_live`.
ENFORCE_DETAIL_API void expect_injected(const Atomic<bool>* is_live) noexcept;

ENFORCE_DETAIL_INLINE Message no_message() noexcept { return {errno}; }

template <class T>
[[noreturn]] ENFORCE_DETAIL_COLD void fail_status(T status, Site site, Message message) {
  fail_with(error_of({describe(status, site), site, message}));
}

template <class T, If<!kHasOtherSuccesses<T>> = 0>
[[noreturn]] ENFORCE_DETAIL_COLD void fail_if_failed(T status, const char* packed,
                                                     const char* function) {
  fail_status(status, {packed, function}, no_message());
}

template <class T, If<kHasOtherSuccesses<T>> = 0>
ENFORCE_DETAIL_COLD void fail_if_failed(T status, const char* packed, const char* function) {
  if (has_failed(status)) fail_status(status, {packed, function}, no_message());
}

template <class T>
[[noreturn]] ENFORCE_DETAIL_COLD void fail_at(T status, Site site, const char* file, int line) {
  const Message message = no_message();
  FailedCall call{describe(status, site), site, message};
  call.file = file;
  call.line = line;
  fail_with(error_of(call));
}

template <class T>
struct Outcome {
  T status;
  Message message;
};

template <class T>
ENFORCE_DETAIL_INLINE Outcome<T> outcome_of(T status) {
  return {status, has_failed(status) ? no_message() : Message{}};
}

template <class T>
ENFORCE_DETAIL_COLD void warn_of_status(T status, Site site, Message message) noexcept {
  warn_of({describe(status, site), site, message});
}

template <class T>
ENFORCE_DETAIL_INLINE bool succeeds_or_warns(Site site, Outcome<T> outcome) {
  if (!has_failed(outcome.status)) return true;
  warn_of_status(outcome.status, site, outcome.message);
  return false;
}

template <class T>
ENFORCE_DETAIL_COLD std::optional<GpuError> error_of_status(T status, Site site,
                                                            Message message) noexcept {
  return ErrorAccess::as<GpuError>(error_of({describe(status, site), site, message}));
}

template <class T>
ENFORCE_DETAIL_INLINE std::optional<GpuError> error_if_failed(Site site, Outcome<T> outcome) {
  if (!has_failed(outcome.status)) return std::nullopt;
  return error_of_status(outcome.status, site, outcome.message);
}

// Polling and allowed failures come here often, so ours are not looked up.
template <class T>
ENFORCE_DETAIL_INLINE int code_of([[maybe_unused]] const T& status) {
  if constexpr (kIsBuiltIn<T>) {
    return StatusTraits<T>::code(status);
  } else {
    return describe(status, no_site()).info.code;
  }
}

template <class T>
ENFORCE_DETAIL_INLINE void dismiss_status([[maybe_unused]] const T& status) {
  if constexpr (kIsBuiltIn<T>) {
    dismiss(StatusTraits<T>::Tag::facts(), code_of(status));
  } else if constexpr (kIsStatus<T>) {
    dismiss(kUsersLibrary<T>, 0);
  }
}

template <class T>
ENFORCE_DETAIL_INLINE bool is_running(const T& status) {
  if constexpr (kIsBuiltIn<T>) {
    return StatusTraits<T>::Tag::is_running(code_of(status));
  } else {
    return describe(status, no_site()).info.kind == Kind::not_ready;
  }
}

template <class T>
ENFORCE_DETAIL_INLINE bool is_ready(Site site, T status) {
  if (!has_failed(status)) return true;
  if (!is_running(status)) fail_status(status, site, no_message());
  dismiss_status(status);
  return false;
}

template <class T, class... Allowed>
ENFORCE_DETAIL_INLINE bool allow(Site site, T status, Allowed... allowed) {
  static_assert((kIsAnyOf<Allowed, T, typename Member<T>::Type> && ...),
                "ENFORCE_GPU_ALLOW: each allowed status must be of the type that the call returns");
  if (!has_failed(status)) return true;
  if (((code_of(status) != code_of(allowed)) && ...)) fail_status(status, site, no_message());
  dismiss_status(status);
  return false;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

// Evaluating a part may throw, and the failure is then reported without the parts.
#define ENFORCE_DETAIL_TRY_PARTS(message, ...)                                       \
  ENFORCE_DETAIL_TRY { (message).take(::enforce::detail::parts_of({__VA_ARGS__})); } \
  ENFORCE_DETAIL_CATCH { (message).lose(); }

// nvcc allows no try block in a statement expression, and clang no structured binding in a lambda.
#ifdef __NVCC__
#define ENFORCE_DETAIL_PARTS_IN_EXPRESSION(message, ...)          \
  [&](auto& enforce_detail_message) {                             \
    ENFORCE_DETAIL_TRY_PARTS(enforce_detail_message, __VA_ARGS__) \
  }(message);
#else
#define ENFORCE_DETAIL_PARTS_IN_EXPRESSION ENFORCE_DETAIL_TRY_PARTS
#endif

#if ENFORCE_DETAIL_DEFINES
#include "status_checks_impl.hpp"
#endif
