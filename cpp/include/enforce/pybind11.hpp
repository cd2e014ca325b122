// The bridge: an extension's C++ errors arrive in Python as the same classes.
#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <string_view>

#include "detail/report/python_record.hpp"
#include "gpu.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline pybind11::module_ bridge() { return pybind11::module_::import("enforce._bridge"); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets the signature
inline void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& error) {
    try {
      const pybind11::object raised = bridge().attr("error")(to_record(error));
      PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(raised.ptr())), raised.ptr());
    } catch (...) {  // as while the interpreter exits: the text still says it all
      PyErr_Format(PyExc_RuntimeError, "%s", error.what());
    }
  }
}

// A warning comes from clean-up code, so even the "error" filter cannot make it raise.
inline void warn_with_gil(const Error& error) noexcept {
  const pybind11::error_scope keep_exception_in_flight;
  try {
    bridge().attr("warn")(to_record(error));
  } catch (...) {
    print_warning(error);
  }
}

inline bool warn_in_python(const Error& error) {
  if (Py_IsInitialized() == 0) return false;
  if (PyGILState_Check() != 0) {
    warn_with_gil(error);
    return true;
  }
  // Taking the GIL here could deadlock with a thread that holds it and waits for this one.
  auto copy = std::make_unique<Error>(error);
  const auto deliver = [](void* pending) {
    warn_with_gil(*std::unique_ptr<Error>(static_cast<Error*>(pending)));
    return 0;
  };
  if (Py_AddPendingCall(deliver, copy.get()) != 0) return false;
  static_cast<void>(copy.release());  // NOLINT(bugprone-unused-return-value): `deliver` frees it
  return true;
}

inline void run_signal_handlers() {
  // Python runs them only in its main thread.
  if (Py_IsInitialized() == 0 || PyGILState_GetThisThreadState() == nullptr) return;
  const pybind11::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
}

inline pybind11::object read_fatal() {
  const FatalRecord* first = own_fatal_record();
  if (first == nullptr) return pybind11::none();
  const pybind11::dict record = to_record(first->error);
  record["time"] = first->time.time_since_epoch().count();
  return record;  // NOLINT(performance-no-automatic-move)
}

inline void write_fatal(const pybind11::dict& record) { remember_if_first(from_record(record)); }

inline pybind11::object soft_platform() {
  const Runtime* runtime = SoftUnit::any_runtime();
  if (runtime == nullptr) return pybind11::none();
  return pybind11::str(std::string_view(runtime->library->name) == "hip" ? "HIP" : "CUDA");
}

inline void* as_stream(std::uintptr_t handle) {
  return reinterpret_cast<void*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

inline bool is_capturing_for_python(std::uintptr_t stream) {
  const Runtime* runtime = SoftUnit::any_runtime();
  return runtime != nullptr && runtime->is_capturing(as_stream(stream));
}

inline void wait_for_python(std::uintptr_t stream, bool whole_device) {
  const pybind11::gil_scoped_release without_gil;
  const Runtime* runtime = SoftUnit::any_runtime();
  if (runtime == nullptr) return;
  if (const int code = wait_for(*runtime, as_stream(stream), whole_device); code != 0) {
    throw_runtime_status(*runtime, code, no_site(), {});
  }
}

}  // namespace enforce::detail

namespace enforce {

/// Makes this extension's errors arrive as the classes of the Python package, and its warnings as
/// GpuWarning. Python then also sees its first fatal error and its failed ENFORCE_SOFT checks.
///
///   PYBIND11_MODULE(kernels, module) { enforce::register_exceptions(); }
inline void register_exceptions() {
  namespace py = pybind11;
  const py::module_ bridge = detail::bridge();
  py::register_local_exception_translator(detail::translate);
  if (detail::python_handler.exchange(detail::warn_in_python) != nullptr) return;
  detail::on_signal = detail::run_signal_handlers;
  bridge.attr("join")(py::arg("read_fatal") = py::cpp_function(detail::read_fatal),
                      py::arg("write_fatal") = py::cpp_function(detail::write_fatal),
                      py::arg("platform") = py::cpp_function(detail::soft_platform),
                      py::arg("is_capturing") = py::cpp_function(detail::is_capturing_for_python),
                      py::arg("wait") = py::cpp_function(detail::wait_for_python));
}

}  // namespace enforce
#pragma GCC visibility pop
