// An extension as it was written for 0.1.0. It is never changed.
#include <cuda_runtime_api.h>

#include <chrono>
#include <enforce/enforce.hpp>
#include <enforce/pybind11.hpp>
#include <string>
#include <thread>

namespace py = pybind11;

namespace {

cudaError_t status(int code) { return static_cast<cudaError_t>(code); }

}  // namespace

PYBIND11_MODULE(NAME, module) {
  enforce::register_exceptions();
  module.def("check",
             [](int code, const std::string& part) { ENFORCE_GPU_SUCCESS(status(code), part); });
  module.def("throw_kind",
             [](int kind) { ENFORCE_THROW(static_cast<enforce::Kind>(kind), "words"); });
  module.def("less", [](int a, int b) { ENFORCE_LT(a, b); });
  module.def("warn", [](int code) { return ENFORCE_GPU_WARN(status(code)); });
  module.def("warn_in_a_thread",
             [](int code) { std::thread([code] { ENFORCE_GPU_WARN(status(code)); }).join(); });
  module.def("swallow", [](int code) {
    try {
      ENFORCE_GPU_SUCCESS(status(code));
    } catch (const enforce::Error& error) {
      return std::string(error.what());
    }
    return std::string();
  });
  module.def("retry", [](int code, int attempts, int wait) {
    enforce::RetryPolicy policy;
    policy.attempts = attempts;
    policy.wait = policy.max_wait = std::chrono::seconds(wait);
    const py::gil_scoped_release without_gil;
    ENFORCE_GPU_RETRY(status(code), policy);
  });
}
