// The pybind11 modules for the tests of the bridge.
#include <cuda_runtime_api.h>

#include <chrono>
#include <cstdint>
#include <enforce/enforce.hpp>
#include <enforce/pybind11.hpp>
#include <string>
#include <thread>

#include "soft_failure.hpp"

namespace py = pybind11;

namespace {

cudaError_t status(int code) { return static_cast<cudaError_t>(code); }

enum class Pool : std::uint8_t { ok, full = 3 };

std::string& last_message() {
  static std::string message;
  return message;
}

}  // namespace

template <>
struct enforce::StatusTraits<Pool> {
  static constexpr const char* library = "pool";
  static constexpr bool succeeded(Pool status) { return status == Pool::ok; }
  static StatusInfo describe(Pool status) {
    return {static_cast<int>(status), "POOL_FULL", Kind::out_of_memory, "No block is left.",
            "Grow it."};
  }
};

namespace {

void define(py::module_& module) {
  enforce::register_exceptions();
  enforce::set_failure_handler([](const enforce::Error& error) { last_message() = error.what(); });
  module.def("last_message", last_message);
  module.def("fill_pool", [] { ENFORCE_GPU_SUCCESS(Pool::full, "layer ", 3); });
  module.def("first_fatal", [] {
    const enforce::GpuError& error = ENFORCE_DEREF(enforce::first_fatal());
    return py::make_tuple(error.what(), error.host(), error.pid(), error.time(), error.device());
  });
  module.def("check",
             [](int code, const std::string& part) { ENFORCE_GPU_SUCCESS(status(code), part); });
  module.def("check_in_layer", [](int code, int layer) {
    const enforce::Guard during("layer ", layer);
    ENFORCE_GPU_SUCCESS(status(code));
  });
  module.def("throw_kind",
             [](int kind) { ENFORCE_THROW(static_cast<enforce::Kind>(kind), "words"); });
  module.def("fail_softly", soft_failure::record_and_wait);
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

}  // namespace

PYBIND11_MODULE(first, module) { define(module); }
PYBIND11_MODULE(second, module) { define(module); }
PYBIND11_MODULE(no_bridge, module) { module.def("fail_softly", soft_failure::record_and_wait); }
