// The bridge for nanobind: an extension's C++ errors arrive in Python as the same classes.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include <nanobind/nanobind.h>

#include <exception>

#include "detail/report/python.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce {
inline namespace v3 {

/// Makes this extension's errors arrive as the classes of the Python package, and its warnings as
/// GpuWarning. Python then also sees its first fatal error and its failed ENFORCE_SOFT checks.
///
///   NB_MODULE(kernels, module) { enforce::register_nanobind_exceptions(); }
inline void register_nanobind_exceptions() {
  const auto throw_pending = [] { throw nanobind::python_error(); };
  if (!detail::python::join(throw_pending)) throw_pending();
  nanobind::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      detail::python::set_error(error);
    }
  });
}

}  // namespace v3
}  // namespace enforce
ENFORCE_DETAIL_END_PRIVATE

#endif
