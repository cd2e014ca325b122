// Who holds a card's memory, by the same code as a C++ error uses.
#include <enforce/detail/report/memory_record.hpp>
#include <enforce/detail/runtime/holders.hpp>

#include <cstdint>
#include <string>

#include "module.hpp"

namespace py = pybind11;

namespace {

template <class Read>
py::object record_of(const Read& read) {
  enforce::Memory memory{};
  if (py::gil_scoped_release released; !read(memory)) return {};
  auto record = py::reinterpret_steal<py::object>(enforce::detail::python::memory_record(&memory));
  if (!record) throw py::error_already_set();
  return record;
}

py::object or_none(const py::object& record) { return record ? record : py::none(); }

void* function_at(std::uintptr_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): from ctypes
}

}  // namespace

void bind_holders(py::module_& module) {
  module.def("cuda_memory", [](int device) {
    return or_none(record_of([&](enforce::Memory& memory) {
      return enforce::detail::read_cuda_memory(device, memory);
    }));
  });
  module.def("hip_memory", [](int device, std::uintptr_t get_info, std::uintptr_t get_bus_id,
                              const std::string& kfd) {
    return or_none(record_of([&](enforce::Memory& memory) {
      return enforce::detail::read_hip_memory(device, memory, function_at(get_info),
                                              function_at(get_bus_id), kfd.c_str());
    }));
  });
}
