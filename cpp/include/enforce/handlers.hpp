// Where failures and warnings go.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include "detail/base/callback.hpp"
#include "error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce {
inline namespace v3 {

/// Calls `handler`, any callable that takes a const Error&, before each throw of this shared
/// object. It may return, end the program, or throw a type of its own. Null restores the default,
/// which does nothing. A check that fails inside the handler does not call it again.
///
///   enforce::set_failure_handler([](const enforce::Error& error) {
///     throw MyError(error.what());
///   });
ENFORCE_DETAIL_API void set_failure_handler(detail::Callback<const Error&> handler) noexcept;

/// A failure handler that prints the error to stderr and aborts.
[[noreturn]] ENFORCE_DETAIL_API void abort_on_failure(const Error& error) noexcept;

/// Sends this shared object's warnings to `handler`, any callable that takes a const Error&. Null
/// restores the default, which writes to stderr. A warning also goes there if the handler throws,
/// or if it is the handler's own.
ENFORCE_DETAIL_API void set_warning_handler(detail::Callback<const Error&> handler) noexcept;

}  // namespace v3
}  // namespace enforce

namespace enforce::detail {

// What a bridge to Python sets.
struct PythonHooks {
  bool (*warn)(const Error&);     // says whether Python took the warning
  void (*run_signal_handlers)();  // so that Ctrl-C ends a wait; it may throw
};

ENFORCE_DETAIL_API Atomic<const PythonHooks*>& python_hooks() noexcept;
ENFORCE_DETAIL_API void print_warning(const Error& error) noexcept;
ENFORCE_DETAIL_API void emit_warning(const Error& error) noexcept;
ENFORCE_DETAIL_API void call_failure_handler(const Error& error);

#ifdef __cpp_exceptions
// If the linker misses this, the file with implementation.hpp was built with -fno-exceptions.
[[noreturn]] ENFORCE_DETAIL_API void throw_by_kind(const Error& error);
#endif

// Every check that throws ends here. The calling file decides, and not the one with the
// definitions.
[[noreturn]] ENFORCE_DETAIL_COLD inline void fail_with(const Error& error) {
  call_failure_handler(error);
#ifdef __cpp_exceptions
  throw_by_kind(error);
#else
  abort_on_failure(error);
#endif
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

#if ENFORCE_DETAIL_DEFINES
#include "detail/report/handlers_impl.hpp"
#endif

#endif
