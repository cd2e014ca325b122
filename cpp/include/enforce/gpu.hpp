// Checks of GPU statuses. This header defines no macro named ENFORCE, for projects that have one.
//
// A call is evaluated once. `parts` are values to print, evaluated only on failure. Put a call that
// has a comma between angle brackets in parentheses. Where a macro throws, it first calls the
// failure handler, and under -fno-exceptions it then prints and aborts.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include "detail/checks/injection.hpp"
#include "detail/checks/status_checks.hpp"
#include "detail/checks/stream_checks.hpp"
#include "guard.hpp"

/// Throws the GpuError of the status's kind, unless the call succeeds.
///
///   ENFORCE_GPU_SUCCESS(cudaMalloc(&data, bytes), "for layer ", index);
#define ENFORCE_GPU_SUCCESS(...) \
  ENFORCE_DETAIL_CHECK(ENFORCE_DETAIL_GPU_SUCCESS, ENFORCE_DETAIL_PACK(#__VA_ARGS__), __VA_ARGS__)

/// Whether the call succeeded. A failure goes to the warning handler. Never throws.
///
///   ~Buffer() { ENFORCE_GPU_WARN(cudaFree(data_)); }
#define ENFORCE_GPU_WARN(...) \
  ENFORCE_DETAIL_USE_OUTCOME(succeeds_or_warns, ENFORCE_DETAIL_PACK(#__VA_ARGS__), __VA_ARGS__)

/// The call's error, as a `std::optional<enforce::GpuError>`. Calls no handler, and never throws.
///
///   if (auto error = ENFORCE_GPU_ERROR(cudaMalloc(&data, bytes))) log(error->what());
#define ENFORCE_GPU_ERROR(...) \
  ENFORCE_DETAIL_USE_OUTCOME(error_if_failed, ENFORCE_DETAIL_PACK(#__VA_ARGS__), __VA_ARGS__)

/// On a failure, warns and returns from this function: the value if one is given, and the status if
/// not. Never throws.
///
///   ENFORCE_GPU_RETURN_IF_ERROR(cudaMalloc(&data, bytes), nullptr);
#define ENFORCE_GPU_RETURN_IF_ERROR(...) \
  ENFORCE_DETAIL_CHECK(ENFORCE_DETAIL_RETURN, ENFORCE_DETAIL_PACK(#__VA_ARGS__), __VA_ARGS__)

/// True when the work is done, false while it runs. Throws a GpuError on any other status.
///
///   while (!ENFORCE_GPU_READY(cudaEventQuery(event))) do_other_work();
#define ENFORCE_GPU_READY(...) \
  ENFORCE_DETAIL_GPU_READY(ENFORCE_DETAIL_PACK(#__VA_ARGS__), (__VA_ARGS__))

/// True on success, false for one of the statuses given. Throws a GpuError on any other.
///
///   ENFORCE_GPU_ALLOW(cudaDeviceEnablePeerAccess(peer, 0), cudaErrorPeerAccessAlreadyEnabled);
#define ENFORCE_GPU_ALLOW(...) \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_GPU_ALLOW(ENFORCE_DETAIL_PACK(#__VA_ARGS__), __VA_ARGS__))

/// Throws a GpuError if the launch before it was refused, or if an unchecked call has left a
/// failure in the last-error slot. With ENFORCE_SYNC=1 it then acts as ENFORCE_STREAM_SUCCESS, on
/// the stream if one is given and on the default stream if not.
///
///   scale<<<blocks, threads, 0, stream>>>(data);
///   ENFORCE_LAUNCH_SUCCESS("scale", stream);
#define ENFORCE_LAUNCH_SUCCESS(...)                                \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_LAUNCH(ENFORCE_DETAIL_LOCAL, \
                                             ENFORCE_DETAIL_PACK(#__VA_ARGS__), __VA_ARGS__, ))

/// Waits for the stream. Then throws a GpuError for a kernel's fault, or the error of a failed
/// ENFORCE_SOFT. Does nothing while the stream is being captured.
///
///   ENFORCE_STREAM_SUCCESS(stream);
#define ENFORCE_STREAM_SUCCESS(...)                                                \
  ENFORCE_DETAIL_ON_HOST(::enforce::detail::check_stream<ENFORCE_DETAIL_RUNTIME>(  \
      ENFORCE_DETAIL_INJECTED_CODE(ENFORCE_DETAIL_PACK("ENFORCE_STREAM_SUCCESS")), \
      ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__))

namespace enforce {
inline namespace v3 {

/// A place in the source: `{file, line}` or `{file, line, function}`. As a default argument, `{}`
/// is the caller's.
struct Location {
  ENFORCE_DETAIL_ANYWHERE constexpr Location(const char* in_file, int at_line,
                                             const char* in_function = "") noexcept
      : file(in_file), line(at_line), function(in_function) {}

  ENFORCE_DETAIL_ANYWHERE constexpr Location(
      int at_line = __builtin_LINE(), const char* in_file = __builtin_FILE(),
      const char* in_function = __builtin_FUNCTION()) noexcept
      : Location(in_file, at_line, in_function) {}

  const char* file;
  int line;
  const char* function;
};

/// ENFORCE_GPU_SUCCESS as a function, for a helper that passes on its caller's place. Throws the
/// GpuError of the status's kind, unless the status is a success.
///
///   void release(void* data, enforce::Location caller = {}) {
///     enforce::check(cudaFree(data), caller);
///   }
ENFORCE_DETAIL_ANY_TYPE
template <class T>
ENFORCE_DETAIL_HIDDEN ENFORCE_DETAIL_REFUSES_ITSELF
    ENFORCE_DETAIL_INLINE void(check)(T status, Location caller = {}) {
  if (detail::has_failed(ENFORCE_DETAIL_ON_HOST(status))) {
    detail::fail_at(status, {ENFORCE_DETAIL_PACK(""), caller.function}, caller.file, caller.line);
  }
}

}  // namespace v3
}  // namespace enforce

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define ENFORCE_DETAIL_CHECK(form, packed, ...)                    \
  ENFORCE_DETAIL_APPLY(ENFORCE_DETAIL_BY_COUNT(form, __VA_ARGS__), \
                       (ENFORCE_DETAIL_LOCAL, packed, __VA_ARGS__))
#define ENFORCE_DETAIL_APPLY(macro, arguments) macro arguments

// The commonest site has no parts. It gets the plainest call, which is the quickest to compile.
#define ENFORCE_DETAIL_GPU_SUCCESS_ALONE(status, packed, call)                 \
  do {                                                                         \
    const auto status = ENFORCE_DETAIL_CALL(packed, call);                     \
    if (::enforce::detail::may_have_failed(status)) {                          \
      ::enforce::detail::fail_if_failed(status, packed, __builtin_FUNCTION()); \
    }                                                                          \
  } while (false)

#define ENFORCE_DETAIL_GPU_SUCCESS_WITH_MORE(status, packed, call, ...)              \
  do {                                                                               \
    const auto status = ENFORCE_DETAIL_CALL(packed, call);                           \
    if (ENFORCE_DETAIL_UNLIKELY(::enforce::detail::has_failed(status))) {            \
      auto ENFORCE_DETAIL_PASTE(status, _message) = ::enforce::detail::no_message(); \
      ENFORCE_DETAIL_TRY_PARTS(ENFORCE_DETAIL_PASTE(status, _message), __VA_ARGS__)  \
      ::enforce::detail::fail_status(status, ENFORCE_DETAIL_SITE_OF(packed),         \
                                     ENFORCE_DETAIL_PASTE(status, _message));        \
    }                                                                                \
  } while (false)

#define ENFORCE_DETAIL_USE_OUTCOME(use, packed, ...)     \
  ::enforce::detail::use(ENFORCE_DETAIL_SITE_OF(packed), \
                         ENFORCE_DETAIL_CHECK(ENFORCE_DETAIL_OUTCOME, packed, __VA_ARGS__))

#define ENFORCE_DETAIL_OUTCOME_ALONE(outcome, packed, call) \
  ::enforce::detail::outcome_of(ENFORCE_DETAIL_CALL(packed, call))

#if ENFORCE_DETAIL_GNU
#define ENFORCE_DETAIL_OUTCOME_WITH_MORE(outcome, packed, call, ...)                \
  __extension__({                                                                   \
    auto outcome = ENFORCE_DETAIL_OUTCOME_ALONE(outcome, packed, call);             \
    if (ENFORCE_DETAIL_UNLIKELY(::enforce::detail::has_failed((outcome).status))) { \
      ENFORCE_DETAIL_PARTS_IN_EXPRESSION((outcome).message, __VA_ARGS__)            \
    }                                                                               \
    outcome;                                                                        \
  })
#else
#define ENFORCE_DETAIL_OUTCOME_WITH_MORE(outcome, packed, call, ...) \
  [&](auto outcome) {                                                \
    if (::enforce::detail::has_failed(outcome.status)) {             \
      ENFORCE_DETAIL_TRY_PARTS(outcome.message, __VA_ARGS__)         \
    }                                                                \
    return outcome;                                                  \
  }(ENFORCE_DETAIL_OUTCOME_ALONE(outcome, packed, call))
#endif

#define ENFORCE_DETAIL_RETURN_ALONE(status, packed, call) \
  ENFORCE_DETAIL_RETURN_WITH_MORE(status, packed, call, status)

#define ENFORCE_DETAIL_RETURN_WITH_MORE(status, packed, call, ...)              \
  do {                                                                          \
    const auto status = ENFORCE_DETAIL_CALL(packed, call);                      \
    if (::enforce::detail::has_failed(status)) {                                \
      ::enforce::detail::warn_of_status(status, ENFORCE_DETAIL_SITE_OF(packed), \
                                        ::enforce::detail::no_message());       \
      return __VA_ARGS__;                                                       \
    }                                                                           \
  } while (false)

#define ENFORCE_DETAIL_GPU_READY(packed, call) \
  ::enforce::detail::is_ready(ENFORCE_DETAIL_SITE_OF(packed), ENFORCE_DETAIL_CALL(packed, call))

#ifndef ENFORCE_TESTING
// The arguments stay whole, so that the call may have a comma between angle brackets.
#define ENFORCE_DETAIL_GPU_ALLOW(packed, ...) \
  ENFORCE_DETAIL_ON_HOST(::enforce::detail::allow(ENFORCE_DETAIL_SITE_OF(packed), __VA_ARGS__))
#else
#define ENFORCE_DETAIL_GPU_ALLOW(packed, call, ...)                                           \
  ::enforce::detail::allow(ENFORCE_DETAIL_SITE_OF(packed), ENFORCE_DETAIL_CALL(packed, call), \
                           __VA_ARGS__)
#endif

#define ENFORCE_DETAIL_LAUNCH(launch, packed, name, ...)                            \
  do {                                                                              \
    const ::enforce::detail::Launch<ENFORCE_DETAIL_RUNTIME> launch{                 \
        ENFORCE_DETAIL_ON_HOST(ENFORCE_DETAIL_INJECTED_CODE(packed)), __VA_ARGS__}; \
    if ((launch).has_failed()) {                                                    \
      (launch).put_the_name_of_a_template_or_overloaded_kernel_in_quotes(           \
          ENFORCE_DETAIL_SITE_OF(packed), name);                                    \
    }                                                                               \
  } while (false)

// NOLINTEND(bugprone-macro-parentheses)

// It needs <chrono>, which would be most of what is left to compile.
#ifndef ENFORCE_SEPARATE_COMPILATION
#include "retry.hpp"
#endif

#endif
