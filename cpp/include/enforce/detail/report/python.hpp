// The bridge to enforce._bridge, on Python's own C API, so that it serves any binding library.
#pragma once

#include "python_record.hpp"
// Python.h comes first.
#include <new>

#include "../../gpu.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail::python {

// Major and minor. The Python package takes only extensions of its own.
inline constexpr int kRelease = ENFORCE_VERSION / 100;

inline PyObject* call_bridge(const char* function, const Error& error) noexcept {
  const Object bridge(PyImport_ImportModule("enforce._bridge"));
  return bridge ? PyObject_CallMethod(bridge.get(), function, "(Ni)", to_record(error), kRelease)
                : nullptr;
}

// Sets Python's error to the class and fields of this one. For a binding's translator.
inline void set_error(const Error& error) noexcept {
  PyErr_Clear();
  if (const Object raised{call_bridge("error", error)}) {
    PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(raised.get())), raised.get());
  } else {  // as while the interpreter exits: the text still says it all
    PyErr_Format(PyExc_RuntimeError, "%s", error.what());
  }
}

// A warning comes from clean-up code, so even the "error" filter cannot make it raise.
inline void warn_with_gil(const Error& error) noexcept {
  PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
  PyErr_Fetch(&type, &value, &traceback);
  if (!Object(call_bridge("warn", error))) print_warning(error);
  PyErr_Restore(type, value, traceback);
}

inline int deliver_warning(void* pending) noexcept {
  const auto* error = static_cast<const Error*>(pending);
  warn_with_gil(*error);
  delete error;
  return 0;
}

inline bool warn(const Error& error) noexcept {
  if (Py_IsInitialized() == 0) return false;
#ifndef Py_LIMITED_API
  if (PyGILState_Check() != 0) {
    warn_with_gil(error);
    return true;
  }
#endif
  // Taking the GIL here could deadlock with a thread that holds it and waits for this one.
  auto* copy = new (std::nothrow) Error(error);
  if (copy != nullptr && Py_AddPendingCall(deliver_warning, copy) == 0) return true;
  delete copy;
  return false;
}

inline void (*throw_pending_error)() = nullptr;

inline void run_signal_handlers() {
  // Python runs them only in its main thread.
  if (Py_IsInitialized() == 0 || PyGILState_GetThisThreadState() == nullptr) return;
  const struct Gil {
    PyGILState_STATE state = PyGILState_Ensure();
    ~Gil() { PyGILState_Release(state); }
  } gil;
  if (PyErr_CheckSignals() != 0) throw_pending_error();
}

inline PyObject* read_fatal(PyObject* /*self*/, PyObject* /*arguments*/) noexcept {
  const FatalRecord* first = real_fatal_record();
  if (first == nullptr) return none();
  const Object record(to_record(first->error));
  const Object order(PyLong_FromLongLong(first->order));
  if (!record || !order || PyDict_SetItemString(record.get(), "order", order.get()) != 0)
    return nullptr;
  return Py_BuildValue("O", record.get());
}

inline PyObject* write_fatal(PyObject* /*self*/, PyObject* arguments) noexcept {
  PyObject* record = nullptr;
  if (PyArg_ParseTuple(arguments, "O!", &PyDict_Type, &record) == 0) return nullptr;
  ENFORCE_DETAIL_TRY { remember_if_first(from_record(record), nullptr); }
  ENFORCE_DETAIL_CATCH { return PyErr_NoMemory(); }
  return none();
}

inline PyObject* platform(PyObject* /*self*/, PyObject* /*arguments*/) noexcept {
  const Runtime* runtime = runtime_of_any_unit();
  return runtime == nullptr ? none() : PyUnicode_FromString(runtime->library(false).platform);
}

inline void* as_stream(Bits handle) {
  return reinterpret_cast<void*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

inline PyObject* is_capturing(PyObject* /*self*/, PyObject* arguments) noexcept {
  Bits stream = 0;
  if (PyArg_ParseTuple(arguments, "K", &stream) == 0) return nullptr;
  const Runtime* runtime = runtime_of_any_unit();
  return PyBool_FromLong(runtime != nullptr && runtime->is_capturing(as_stream(stream)) ? 1 : 0);
}

inline PyObject* wait(PyObject* /*self*/, PyObject* arguments) noexcept {
  Bits stream = 0;
  int whole_device = 0;
  if (PyArg_ParseTuple(arguments, "Kp", &stream, &whole_device) == 0) return nullptr;
  Waited waited;
  PyThreadState* const thread = PyEval_SaveThread();
  const Runtime* runtime = runtime_of_any_unit();
  if (runtime != nullptr) wait_for(*runtime, as_stream(stream), whole_device != 0, waited);
  PyEval_RestoreThread(thread);
  if (runtime == nullptr || !waited.has_failed()) return none();
  set_error(error_of(*runtime, waited, no_site(), {}, Source::wait, nullptr));
  return nullptr;
}

// Sends warnings to Python, and lets it see this shared object's first fatal error and soft checks.
// Gives false with a Python error set. `throw_pending` throws that error as the binding's own type.
inline bool join(void (*throw_pending)()) noexcept {
  static constexpr PythonHooks kHooks{warn, run_signal_handlers};
  static PyMethodDef functions[] = {{"read_fatal", read_fatal, METH_VARARGS, nullptr},
                                    {"write_fatal", write_fatal, METH_VARARGS, nullptr},
                                    {"platform", platform, METH_VARARGS, nullptr},
                                    {"is_capturing", is_capturing, METH_VARARGS, nullptr},
                                    {"wait", wait, METH_VARARGS, nullptr}};
  const Object bridge(PyImport_ImportModule("enforce._bridge"));
  if (!bridge) return false;
  if (ENFORCE_DETAIL_LOAD(python_hooks()) != nullptr) return true;
  const Object keywords(Py_BuildValue("{si}", "release", kRelease));
  if (!keywords) return false;
  for (PyMethodDef& each : functions) {
    const Object function(PyCFunction_New(&each, nullptr));
    if (!function || PyDict_SetItemString(keywords.get(), each.ml_name, function.get()) != 0)
      return false;
  }
  const Object callee(PyObject_GetAttrString(bridge.get(), "join"));
  const Object nothing(PyTuple_New(0));
  if (!callee || !nothing || !Object(PyObject_Call(callee.get(), nothing.get(), keywords.get())))
    return false;
  // Only now, so that an import that was refused is refused again.
  throw_pending_error = throw_pending;
  ENFORCE_DETAIL_STORE(python_hooks(), &kHooks);
  return true;
}

}  // namespace enforce::detail::python
ENFORCE_DETAIL_END_PRIVATE
