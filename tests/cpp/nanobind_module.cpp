// A nanobind extension for the tests of the bridge.
#include <cuda_runtime_api.h>

#include <chrono>
#include <enforce/enforce.hpp>
#include <enforce/nanobind.hpp>
#include <stdexcept>

#include "soft_failure.hpp"

namespace {

cudaError_t status(int code) { return static_cast<cudaError_t>(code); }

}  // namespace

NB_MODULE(bound, module) {
  enforce::register_nanobind_exceptions();
  module.def("check", [](int code) { ENFORCE_GPU_SUCCESS(status(code), "caf\xe9"); });
  module.def("throw_kind",
             [](int kind) { ENFORCE_THROW(static_cast<enforce::Kind>(kind), "words"); });
  module.def("fail_softly", soft_failure::record_and_wait);
  module.def("throw_other", [] { throw std::out_of_range("not ours"); });
  module.def("warn", [](int code) { return ENFORCE_GPU_WARN(status(code)); });
  module.def("swallow", [](int code) { return ENFORCE_GPU_ERROR(status(code)) ? 1 : 0; });
  module.def("wait_an_hour", [] {
    enforce::RetryPolicy policy;
    policy.wait = policy.max_wait = std::chrono::hours(1);
    const nanobind::gil_scoped_release without_gil;
    ENFORCE_GPU_RETRY(cudaErrorDevicesUnavailable, policy);
  });
}
