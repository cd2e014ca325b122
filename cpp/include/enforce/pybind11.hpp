// The bridge for pybind11: an extension's C++ errors arrive in Python as the same classes.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include <pybind11/pybind11.h>

#include <exception>

#include "detail/report/python.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce {
inline namespace v3 {

/// Makes this extension's errors arrive as the classes of the Python package, and its warnings as
/// GpuWarning. Python then also sees its first fatal error and its failed ENFORCE_SOFT checks.
///
///   PYBIND11_MODULE(kernels, module) { enforce::register_exceptions(); }
inline void register_exceptions() {
  const auto throw_pending = [] { throw pybind11::error_already_set(); };
  if (!detail::python::join(throw_pending)) throw_pending();
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets the signature
  pybind11::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      detail::python::set_error(error);
    }
  });
}

}  // namespace v3
}  // namespace enforce
ENFORCE_DETAIL_END_PRIVATE

#endif
