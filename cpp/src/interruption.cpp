// Raising an exception in another thread, though never inside a function that is shielded. Python
// cannot shield itself: the exception may arrive before a function's first statement.
#include <functional>
#include <map>
#include <mutex>

#include "module.hpp"
#include "threads.hpp"

namespace py = pybind11;

namespace {

using ThreadId = unsigned long;  // as Python has it

struct Thread {
  int shields = 0;
  int demands = 0;
  PyObject* exception = nullptr;  // a class that outlives the demands
};

// Changes what is known of a thread, and has the exception raised there if it is now due.
void update(ThreadId id, const std::function<void(Thread&)>& change, bool is_raised = false) {
  static Mutex lock;
  static auto& threads = *new std::map<ThreadId, Thread>;
  const std::scoped_lock held(lock);
  Thread& thread = threads[id];
  change(thread);
  if (thread.demands > 0) {
    const bool is_passing = is_raised && PyErr_ExceptionMatches(thread.exception) != 0;
    PyThreadState_SetAsyncExc(id, thread.shields > 0 || is_passing ? nullptr : thread.exception);
  } else if (thread.shields == 0) {
    threads.erase(id);
  }
}

py::object shielded(const py::function& method) {
  // NOLINTNEXTLINE(bugprone-exception-escape): only if it were copied without the GIL
  const py::cpp_function call([method](const py::args& arguments) {
    const ThreadId id = PyThread_get_thread_ident();
    update(id, [](Thread& thread) { ++thread.shields; });
    PyObject* result = PyObject_CallObject(method.ptr(), arguments.ptr());
    update(id, [](Thread& thread) { --thread.shields; }, result == nullptr);
    if (result == nullptr) throw py::error_already_set();
    return py::reinterpret_steal<py::object>(result);
  });
  return py::reinterpret_steal<py::object>(PyInstanceMethod_New(call.ptr()));
}

}  // namespace

void bind_interruption(py::module_& module) {
  module.def("shielded", shielded);
  module.def("interrupt", [](ThreadId id, py::handle exception) {
    update(id, [&](Thread& thread) {
      ++thread.demands;
      thread.exception = exception.ptr();
    });
  });
  // From inside a shield, where nothing is about to be raised.
  module.def("withdraw_interruption",
             [](ThreadId id) { update(id, [](Thread& thread) { --thread.demands; }); });
}
