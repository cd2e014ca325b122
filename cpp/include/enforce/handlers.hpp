// Where warnings go.
#pragma once

#include <atomic>
#include <cstdio>
#include <utility>

#include "detail/base/callback.hpp"
#include "detail/base/lock.hpp"
#include "error.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

using WarningHandler = Callback<const Error&>;

inline pthread_mutex_t handler_mutex = PTHREAD_MUTEX_INITIALIZER;
// Never destroyed, since the destructors of globals warn too.
inline WarningHandler* user_handler = nullptr;
// Set by the bridge. Says whether Python took the warning.
inline std::atomic<bool (*)(const Error&)> python_handler{nullptr};

inline WarningHandler current_handler() {
  const Lock lock(handler_mutex);
  return user_handler == nullptr ? nullptr : *user_handler;
}

inline void print_warning(const Error& error) noexcept {
  std::fprintf(stderr, "enforce warning: %s\n", error.what());
}

inline void emit_warning(const Error& error) noexcept {
  try {
    if (const auto handler = current_handler()) {
      handler(error);
    } else if (const auto python = python_handler.load(); python == nullptr || !python(error)) {
      print_warning(error);
    }
  } catch (...) {
    print_warning(error);
  }
}

}  // namespace enforce::detail

namespace enforce {

/// Sends this shared object's warnings to `handler`, any callable that takes a const Error&. Null
/// restores the default, which writes to stderr. If the handler throws, the warning goes there too.
inline void set_warning_handler(detail::WarningHandler handler) {
  const detail::Lock lock(detail::handler_mutex);
  if (detail::user_handler == nullptr) detail::user_handler = new detail::WarningHandler;
  std::swap(*detail::user_handler, handler);
}

}  // namespace enforce
#pragma GCC visibility pop
