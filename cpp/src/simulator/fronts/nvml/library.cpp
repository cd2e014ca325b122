// Starting NVML, and what it says of the whole machine.
#include "call.hpp"
#include "fronts/cuda_driver/generated.hpp"
#include "model/settings.hpp"

namespace simulator::nvml {
namespace {

int users = 0;

int status_of(Status status) {
  switch (status) {
    case Status::ok:
      return NVML_SUCCESS;
    case Status::invalid_value:
      return NVML_ERROR_INVALID_ARGUMENT;
    case Status::not_supported:
      return NVML_ERROR_NOT_SUPPORTED;
    case Status::no_device:
      return NVML_ERROR_DRIVER_NOT_LOADED;
    default:
      return library_code(status, NVML_ERROR_UNKNOWN);
  }
}

}  // namespace

int call(const std::function<void()>& action) {
  return status_of(enter([&] {
                     demand(users > 0, NVML_ERROR_UNINITIALIZED);
                     action();
                   }).status);
}

void demand(bool holds, int otherwise) { require(holds, of_library(otherwise)); }

void store_whole_text(char* result, unsigned size, const std::string& text) {
  require(result != nullptr);
  demand(text.size() < size, NVML_ERROR_INSUFFICIENT_SIZE);
  store_text(result, size, text);
}

NOT_MODELLED(nvml) {
  return call([&] { not_modelled(name); });
}

EXPORTED int nvmlInit_v2() {
  return status_of(enter([] {
                     settings();
                     ++users;
                   }).status);
}

EXPORTED int nvmlInit() { return nvmlInit_v2(); }
EXPORTED int nvmlInitWithFlags(unsigned /*flags*/) { return nvmlInit_v2(); }

EXPORTED int nvmlShutdown() {
  return call([] { --users; });
}

EXPORTED const char* nvmlErrorString(int code) {
  const auto* row = status_row(kStatuses, code);
  return row != nullptr ? row->text : "Unknown Error";
}

EXPORTED int nvmlSystemGetDriverVersion(char* version, unsigned size) {
  return call([&] { store_whole_text(version, size, "999.0"); });
}

EXPORTED int nvmlSystemGetCudaDriverVersion_v2(int* version) {
  if (version == nullptr) return NVML_ERROR_INVALID_ARGUMENT;
  *version = cuda_driver::v13::CUDA_VERSION;
  return NVML_SUCCESS;
}

EXPORTED int nvmlSystemGetCudaDriverVersion(int* version) {
  return nvmlSystemGetCudaDriverVersion_v2(version);
}

}  // namespace simulator::nvml
