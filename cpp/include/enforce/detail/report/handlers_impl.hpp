// Handing an error to the user's handlers, to Python, to stderr, or to a catch block.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "../../handlers.hpp"
#include "../base/lock.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

using Handler = Callback<const Error&>;

struct HandlerSlot {
  Atomic<int> lock;
  // Never destroyed, since the destructors of globals have checks too.
  alignas(Handler) unsigned char storage[sizeof(Handler)];
  Handler* handler;

  void exchange(Handler& other) noexcept {
    const Lock held(lock);
    if (handler == nullptr) handler = new (storage) Handler;
    handler->swap(other);
  }

  Handler copy() noexcept {
    const Lock held(lock);
    return handler == nullptr ? nullptr : *handler;
  }
};

inline HandlerSlot failure_handler{};
inline HandlerSlot warning_handler{};
inline thread_local bool is_handling_failure = false;
inline thread_local bool is_handling_warning = false;
inline Atomic<const PythonHooks*> hooks_of_python{nullptr};

class Raised {
 public:
  explicit Raised(bool& flag) noexcept : flag_(&flag) { flag = true; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;
  ~Raised() { *flag_ = false; }

 private:
  bool* flag_;
};

ENFORCE_DETAIL_API Atomic<const PythonHooks*>& python_hooks() noexcept { return hooks_of_python; }

ENFORCE_DETAIL_API void print_warning(const Error& error) noexcept {
  std::fprintf(stderr, "enforce warning: %s\n", error.what());
}

ENFORCE_DETAIL_API void emit_warning(const Error& error) noexcept {
  if (is_handling_warning) return print_warning(error);
  const Raised inside(is_handling_warning);
  ENFORCE_DETAIL_TRY {
    if (const Handler handler = warning_handler.copy()) return handler(error);
    const PythonHooks* python = ENFORCE_DETAIL_LOAD(hooks_of_python);
    if (python != nullptr && python->warn(error)) return;
  }
  ENFORCE_DETAIL_CATCH {}  // NOLINT(bugprone-empty-catch): stderr gets it
  print_warning(error);
}

ENFORCE_DETAIL_API void call_failure_handler(const Error& error) {
  if (is_handling_failure) return;
  const Raised inside(is_handling_failure);
  if (const Handler handler = failure_handler.copy()) handler(error);
}

#ifdef __cpp_exceptions
ENFORCE_DETAIL_API void throw_by_kind(const Error& error) {
  switch (error.kind()) {
#define ENFORCE_DETAIL_THROW_CASE(kind, Name, Base) \
  case Kind::kind:                                  \
    throw ErrorAccess::as<Name>(error);
    ENFORCE_DETAIL_EACH_KIND(ENFORCE_DETAIL_THROW_CASE)
#undef ENFORCE_DETAIL_THROW_CASE
  }
  throw Error(error);
}
#endif

}  // namespace enforce::detail

namespace enforce {
inline namespace v3 {

ENFORCE_DETAIL_API void set_failure_handler(detail::Handler handler) noexcept {
  detail::failure_handler.exchange(handler);
}

ENFORCE_DETAIL_API void set_warning_handler(detail::Handler handler) noexcept {
  detail::warning_handler.exchange(handler);
}

ENFORCE_DETAIL_API void abort_on_failure(const Error& error) noexcept {
  std::fprintf(stderr, "enforce error: %s\n", error.what());
  std::fflush(stderr);
  std::abort();
}

}  // namespace v3
}  // namespace enforce
ENFORCE_DETAIL_END_PRIVATE
