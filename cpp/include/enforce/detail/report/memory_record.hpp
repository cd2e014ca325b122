// A card's memory, as it stands in an error's record.
#pragma once

#include <Python.h>

#include "../../memory.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail::python {

inline PyObject* none() noexcept { return Py_BuildValue(""); }

// Takes over the item's reference. If either is null, both are let go and it gives null.
inline PyObject* appended(PyObject* list, PyObject* item) noexcept {
  const bool is_added = list != nullptr && item != nullptr && PyList_Append(list, item) == 0;
  Py_XDECREF(item);
  if (!is_added) Py_XDECREF(list);
  return is_added ? list : nullptr;
}

inline PyObject* processes_record(const Memory::Processes& processes) noexcept {
  PyObject* list = PyList_New(0);
  for (const Memory::Process& each : processes) {
    list =
        appended(list, Py_BuildValue("{si sz sL}", "pid", each.pid, "name",
                                     *each.name == '\0' ? nullptr : each.name, "size", each.size));
  }
  return list;
}

inline PyObject* memory_record(const Memory* memory) noexcept {
  if (memory == nullptr) return none();
  return Py_BuildValue("{sL sL sN sN sN}", "total", memory->total, "free", memory->free, "own",
                       memory->own < 0 ? none() : PyLong_FromLongLong(memory->own), "others",
                       processes_record(memory->others), "unidentified",
                       processes_record(memory->unidentified));
}

}  // namespace enforce::detail::python
ENFORCE_DETAIL_END_PRIVATE
