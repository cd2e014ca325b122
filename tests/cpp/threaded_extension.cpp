// A pybind11 extension that needs no GIL, and no vendor's header.
#include <enforce/enforce.hpp>
#include <enforce/pybind11.hpp>

enum cudaError_t : int { cudaSuccess, cudaErrorMemoryAllocation = 2 };

PYBIND11_MODULE(threaded, module, pybind11::mod_gil_not_used()) {
  enforce::register_exceptions();
  module.def("check", [](int code, int thread) {
    const enforce::Guard during("thread ", thread);
    ENFORCE_GPU_SUCCESS(static_cast<cudaError_t>(code));
  });
  module.def("warn", [](int code) { ENFORCE_GPU_WARN(static_cast<cudaError_t>(code)); });
}
