// For PyTorch extensions: a failed check throws what PyTorch's own macro would.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include <c10/util/Exception.h>

#include <cstdint>
#include <mutex>
#include <set>
#include <string>

#include "gpu.hpp"
#include "handlers.hpp"

namespace c10 {
class AcceleratorError;  // defined from PyTorch 2.8
}

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail::pytorch {

// c10 keeps only pointers to a location's names, and reads them after our error is gone.
inline const char* keep_for_ever(const std::string& name) {
  static std::mutex mutex;
  static auto* const kept = new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return kept->insert(name).first->c_str();
}

inline c10::SourceLocation location_of(const Error& error) {
  const auto& place = error.location();
  return {keep_for_ever(place.function), keep_for_ever(place.file),
          static_cast<std::uint32_t>(place.line)};
}

template <class Thrown = c10::AcceleratorError, auto = sizeof(Thrown)>
[[noreturn]] void throw_runtime_error(const Error& error, int /*preferred*/) {
  throw Thrown(location_of(error), error.code(), error.what());
}

[[noreturn]] inline void throw_runtime_error(const Error& error, long /*otherwise*/) {
  throw c10::Error(location_of(error), error.what());
}

[[noreturn]] inline void throw_as_c10(const Error& error) {
  const std::string& library = error.library();
  if (has_last_error_slot(library)) throw_runtime_error(error, 0);
  const c10::SourceLocation place = location_of(error);
  if (is_collective(library)) throw c10::DistBackendError(place, error.what());
  switch (shown_kind(error)) {
    case Kind::out_of_memory:
      throw c10::OutOfMemoryError(place, error.what());
    case Kind::out_of_range:
      throw c10::IndexError(place, error.what());
    case Kind::invalid_argument:
      throw c10::ValueError(place, error.what());
    case Kind::invalid_type:
      throw c10::TypeError(place, error.what());
    case Kind::unimplemented:
      throw c10::NotImplementedError(place, error.what());
    default:
      throw c10::Error(place, error.what());
  }
}

inline void warn_through_c10(const Error& error) {
  c10::warn(c10::Warning(c10::UserWarning(), location_of(error), error.what(), false));
}

}  // namespace enforce::detail::pytorch

namespace enforce {
inline namespace v3 {

/// Makes this extension's failed checks throw c10's exceptions, with enforce's message, and sends
/// its warnings the way of TORCH_WARN. It takes the place of the failure and warning handlers.
///
///   TORCH_LIBRARY(kernels, library) { enforce::use_torch_errors(); }
inline void use_torch_errors() {
  set_failure_handler(detail::pytorch::throw_as_c10);
  set_warning_handler(detail::pytorch::warn_through_c10);
}

}  // namespace v3
}  // namespace enforce
ENFORCE_DETAIL_END_PRIVATE

#endif
