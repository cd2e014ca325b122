// What `check`, `checked` and the decorators do when a call succeeds. All else goes to Python.
// These use vectorcall directly, since pybind11's dispatch costs more than the whole check.
#include <link.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include "module.hpp"
#include "threads.hpp"

namespace py = pybind11;

namespace {

// Objects by identity, so that a lookup costs the same for any library. A lookup takes no lock.
class IdentitySet {
 public:
  bool contains(PyObject* status) const { return slots_[find(status)] == status; }

  void add(PyObject* status) {
    const std::scoped_lock held(writing_);
    // A sparse table keeps probes short. What does not fit is still checked, in Python.
    if (size_ < kSlots / 4 && !contains(status)) {
      slots_[find(status)] = Py_NewRef(status);
      ++size_;
    }
  }

  void clear() {
    const std::scoped_lock held(writing_);
    for (auto& slot : slots_) slot = nullptr;
    size_ = 0;
  }

 private:
  static constexpr std::size_t kSlots = 512;

  std::size_t find(PyObject* status) const {
    std::size_t slot = (reinterpret_cast<std::uintptr_t>(status) >> 4U) % kSlots;
    while (slots_[slot] != nullptr && slots_[slot] != status) slot = (slot + 1) % kSlots;
    return slot;
  }

  std::array<Shared<PyObject*>, kSlots> slots_{};
  std::size_t size_ = 0;
  Mutex writing_;
};

// These references are never released, so checks still work while the interpreter exits.
IdentitySet successes;
IdentitySet other_status_types;  // those that users have declared, and that are no ints
PyObject* check_in_python = nullptr;
PyObject* zero_succeeds = nullptr;
PyObject* library_keyword = nullptr;
PyObject* settle_method = nullptr;
PyObject* enter_method = nullptr;
PyObject* adopt_method = nullptr;
PyObject* zero = nullptr;
Shared<bool> intercepted = false;
thread_local int errno_after_call = 0;

PyObject* status_of(PyObject* result) {
  const bool packed = PyTuple_CheckExact(result) && PyTuple_GET_SIZE(result) > 0;
  return packed ? PyTuple_GET_ITEM(result, 0) : result;
}

PyObject* values_of(PyObject* result) {
  const Py_ssize_t size = PyTuple_CheckExact(result) ? PyTuple_GET_SIZE(result) : 1;
  if (size == 2) return Py_NewRef(PyTuple_GET_ITEM(result, 1));
  return size == 1 ? Py_NewRef(Py_None) : PyTuple_GetSlice(result, 1, size);
}

bool names_only_a_library(PyObject* keywords, PyObject* value) {
  return PyTuple_GET_SIZE(keywords) == 1 && PyTuple_GET_ITEM(keywords, 0) == library_keyword &&
         PyUnicode_CheckExact(value) && PySet_Contains(zero_succeeds, value) == 1;
}

__attribute__((noinline)) PyObject* check_further(PyObject* const* args, Py_ssize_t count,
                                                  PyObject* keywords) {
  if (count == 1 && !intercepted && keywords != nullptr && status_of(args[0]) == zero &&
      names_only_a_library(keywords, args[1])) {
    return values_of(args[0]);
  }
  errno_after_call = errno;
  return PyObject_Vectorcall(check_in_python, args, static_cast<std::size_t>(count), keywords);
}

// The rest is out of line, so that a binding's success needs no stack frame.
PyObject* check(PyObject* /*module*/, PyObject* const* args, Py_ssize_t count, PyObject* keywords) {
  if (count == 1 && !intercepted && keywords == nullptr && successes.contains(status_of(args[0]))) {
    return values_of(args[0]);
  }
  return check_further(args, count, keywords);
}

template <class Instance>
void make_callable(PyTypeObject& type, const char* name) {
  Py_SET_REFCNT(&type, 1);
  type.tp_name = name;
  type.tp_basicsize = sizeof(Instance);
  type.tp_flags |= Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL;
  type.tp_vectorcall_offset = offsetof(Instance, vectorcall);
  type.tp_call = PyVectorcall_Call;
  if (PyType_Ready(&type) != 0) throw py::error_already_set();
}

bool may_be_status(PyObject* value, PyObject* plain_success) {
  if (!PyLong_Check(value)) {
    return other_status_types.contains(reinterpret_cast<PyObject*>(Py_TYPE(value)));
  }
  return !PyBool_Check(value) && (!PyLong_CheckExact(value) || plain_success != Py_None);
}

__attribute__((noinline)) PyObject* settle_further(PyObject* result, PyObject* site,
                                                   PyObject* plain_success) {
  // A named tuple is looked into as well, and comes back whole.
  const bool packed = PyTuple_Check(result) && PyTuple_GET_SIZE(result) > 0;
  PyObject* first = packed ? PyTuple_GET_ITEM(result, 0) : result;
  // Any other result has been looked up already, and another thread may since have added it.
  const bool is_named_success = packed && !PyTuple_CheckExact(result) && successes.contains(first);
  if (is_named_success || !may_be_status(first, plain_success)) return result;
  errno_after_call = errno;
  PyObject* settled = PyObject_CallMethodOneArg(site, settle_method, result);
  Py_DECREF(result);
  return settled;
}

// What a function's result comes to. It need not be a status, and its reference is taken over.
// `plain_success` is the library's usual success if a plain int is a status, and None if not.
inline PyObject* settle(PyObject* result, PyObject* site, PyObject* plain_success) {
  PyObject* status = status_of(result);
  if (!successes.contains(status) && (status != plain_success || plain_success == Py_None)) {
    return settle_further(result, site, plain_success);
  }
  PyObject* values = values_of(result);
  Py_DECREF(result);
  return values;
}

// False if a test has made the call fail before it is made.
bool enter(PyObject* site) {
  if (!intercepted) return true;
  PyObject* outcome = PyObject_CallMethodNoArgs(site, enter_method);
  Py_XDECREF(outcome);
  return outcome != nullptr;
}

PyObject* attempt(PyObject* /*self*/, PyObject* const* args, std::size_t count,
                  PyObject* /*keywords*/) {
  enum : std::uint8_t { kFunction, kArgs, kKwargs, kSite, kPlainSuccess, kCount };
  if (PyVectorcall_NARGS(count) != kCount || !PyTuple_Check(args[kArgs]) ||
      !PyDict_Check(args[kKwargs])) {
    return PyErr_Format(PyExc_TypeError, "takes a function, a tuple, a dict, a site and a success");
  }
  if (!enter(args[kSite])) return nullptr;
  PyObject* result = PyObject_Call(args[kFunction], args[kArgs], args[kKwargs]);
  return result == nullptr ? nullptr : settle(result, args[kSite], args[kPlainSuccess]);
}

// `attempt` as a callable. Python calls it by vectorcall. torch.compile cannot trace native code,
// and reads `__call__` instead, so that is a Python function which does the same.
py::object make_attempt(const py::function& traceable, const py::function& reduce) {
  struct Attempt {
    PyObject base;
    vectorcallfunc vectorcall;
  };
  static PyTypeObject type{};
  static Attempt instance{};
  instance.vectorcall = attempt;
  if (type.tp_name == nullptr) {
    // It pickles by name, for when cloudpickle copies a decorated function.
    py::dict members(py::arg("__call__") = traceable,
                     py::arg("__reduce__") = py::staticmethod(reduce),
                     py::arg("__module__") = reduce.attr("__module__"));
    type.tp_dict = members.release().ptr();
    make_callable<Attempt>(type, "enforce._native.Attempt");
    PyObject_Init(&instance.base, &type);
  }
  return py::reinterpret_borrow<py::object>(&instance.base);
}

// A binding raises, and gives no status, when its library cannot be loaded.
__attribute__((noinline, cold)) PyObject* raise_adopted(PyObject* site) {
  PyObject* type = nullptr;
  PyObject* raised = nullptr;
  PyObject* traceback = nullptr;
  PyErr_Fetch(&type, &raised, &traceback);
  PyErr_NormalizeException(&type, &raised, &traceback);
  if (traceback != nullptr) PyException_SetTraceback(raised, traceback);
  PyObject* adopted = PyObject_CallMethodOneArg(site, adopt_method, raised);
  if (adopted == nullptr && PyErr_ExceptionMatches(PyExc_Exception) != 0) {
    adopted = Py_NewRef(raised);  // the first error matters more, unless the second is Ctrl-C
  }
  Py_DECREF(type);
  Py_DECREF(raised);
  if (adopted == nullptr) {
    Py_XDECREF(traceback);
  } else {
    PyErr_Restore(PyObject_Type(adopted), adopted, traceback);
  }
  return nullptr;
}

vectorcallfunc direct_call_of(PyObject* function) {
  const bool is_fixed = PyType_HasFeature(Py_TYPE(function), Py_TPFLAGS_IMMUTABLETYPE) != 0 &&
                        PyFunction_Check(function) == 0;
  const vectorcallfunc own = is_fixed ? PyVectorcall_Function(function) : nullptr;
  return own != nullptr ? own : PyObject_Vectorcall;
}

struct CheckedFunction {
  PyObject base;
  vectorcallfunc vectorcall;
  PyObject* function;
  vectorcallfunc call_function;  // its own where that cannot change, which saves a dispatch
  PyObject* site;
  PyObject* plain_success;

  static CheckedFunction& of(PyObject* self) { return *reinterpret_cast<CheckedFunction*>(self); }

  static PyObject* call(PyObject* self, PyObject* const* args, std::size_t count,
                        PyObject* keywords) {
    const CheckedFunction& checked = of(self);
    if (!enter(checked.site)) return nullptr;
    PyObject* result = checked.call_function(checked.function, args, count, keywords);
    if (result == nullptr) return raise_adopted(checked.site);
    return settle(result, checked.site, checked.plain_success);
  }

  static PyObject* create(PyTypeObject* type, PyObject* args, PyObject* /*keywords*/) {
    PyObject* function = nullptr;
    PyObject* site = nullptr;
    PyObject* plain_success = nullptr;
    if (PyArg_ParseTuple(args, "OOO", &function, &site, &plain_success) == 0) return nullptr;
    PyObject* self = type->tp_alloc(type, 0);
    if (self == nullptr) return nullptr;
    of(self).vectorcall = call;
    of(self).function = Py_NewRef(function);
    of(self).call_function = direct_call_of(function);
    of(self).site = Py_NewRef(site);
    of(self).plain_success = Py_NewRef(plain_success);
    return self;
  }

  static int traverse(PyObject* self, visitproc visit, void* arg) {
    Py_VISIT(of(self).function);
    Py_VISIT(of(self).site);
    return 0;
  }

  static void destroy(PyObject* self) {
    PyObject_GC_UnTrack(self);
    Py_DECREF(of(self).function);
    Py_DECREF(of(self).site);
    Py_DECREF(of(self).plain_success);
    Py_TYPE(self)->tp_free(self);
  }

  // Attributes are the function's own, so that ctypes' `argtypes` can be set through this.
  static PyObject* get(PyObject* self, PyObject* name) {
    if (PyUnicode_CompareWithASCIIString(name, "__wrapped__") == 0) {
      return Py_NewRef(of(self).function);
    }
    if (PyUnicode_CompareWithASCIIString(name, "__reduce_ex__") == 0) {
      return PyObject_GetAttrString(of(self).site, "reduce");
    }
    const bool own = PyUnicode_CompareWithASCIIString(name, "__call__") == 0 ||
                     PyUnicode_CompareWithASCIIString(name, "__class__") == 0;
    return own ? PyObject_GenericGetAttr(self, name) : PyObject_GetAttr(of(self).function, name);
  }

  static int set(PyObject* self, PyObject* name, PyObject* value) {
    return PyObject_SetAttr(of(self).function, name, value);
  }

  static PyObject* repr(PyObject* self) {
    return PyUnicode_FromFormat("<checked %R>", of(self).function);
  }
};

py::handle checked_function_type() {
  static PyTypeObject type{};
  type.tp_flags = Py_TPFLAGS_HAVE_GC;
  type.tp_new = CheckedFunction::create;
  type.tp_traverse = CheckedFunction::traverse;
  type.tp_dealloc = CheckedFunction::destroy;
  type.tp_getattro = CheckedFunction::get;
  type.tp_setattro = CheckedFunction::set;
  type.tp_repr = CheckedFunction::repr;
  make_callable<CheckedFunction>(type, "enforce._native.CheckedFunction");
  return reinterpret_cast<PyObject*>(&type);
}

// How many shared objects this process has loaded so far.
unsigned long long count_loads() {
  unsigned long long loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* first, std::size_t /*size*/, void* found) {
        *static_cast<unsigned long long*>(found) = first->dlpi_adds;
        return 1;
      },
      &loads);
  return loads;
}

template <class Function>
PyCFunction as_method(Function* function) noexcept {
  return reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function));
}

constexpr const char* kCheckDoc =
    "check(result, /, *, library=None, allow=(), detail=None)\n--\n\n"
    "Raise if a call failed. Otherwise return None, its one value, or a tuple of its values.\n\n"
    "Args:\n"
    "    result: What a binding's function returned: a status, or `(status, *values)`.\n"
    "    library: Whose status it is, such as \"cublas\". Only a plain number needs this.\n"
    "    allow: Failures for which to return None, as names, numbers, enums or classes.\n"
    "    detail: A function that is called on failure for more text, such as a log.\n\n"
    "Raises:\n"
    "    GpuError: The call failed. The class is that of the status, and so of its kind.\n"
    "    LookupError: `allow` names a status that the catalog lacks.\n"
    "    TypeError: `result` is not a status, or is a plain number with no `library`.\n"
    "    ValueError: `library` is unknown, or the status belongs to another.\n";

std::array<PyMethodDef, 2> methods{{
    {"check", as_method(check), METH_FASTCALL | METH_KEYWORDS, kCheckDoc},
    {nullptr, nullptr, 0, nullptr},
}};

}  // namespace

void bind_success_path(py::module_& module) {
  zero = py::int_(0).release().ptr();
  const py::object intern = py::module_::import("sys").attr("intern");
  library_keyword = intern("library").release().ptr();
  settle_method = intern("settle").release().ptr();
  enter_method = intern("enter").release().ptr();
  adopt_method = intern("adopt").release().ptr();
  if (PyModule_AddFunctions(module.ptr(), methods.data()) != 0) throw py::error_already_set();
  module.attr("CheckedFunction") = checked_function_type();
  module.def("connect", [](py::function fallback, py::set libraries) {
    check_in_python = fallback.release().ptr();
    zero_succeeds = libraries.release().ptr();
  });
  module.def("make_attempt", make_attempt);
  module.def("remember_success", [](py::handle status) { successes.add(status.ptr()); });
  module.def("forget_successes", [] { successes.clear(); });
  module.def("remember_status_type", [](py::handle type) { other_status_types.add(type.ptr()); });
  module.def("set_intercepted", [](bool on) { intercepted = on; });
  module.def("count_loads", count_loads);
  module.def("take_errno", [] { return std::exchange(errno_after_call, 0); });
}
