// Handles, statuses and versions.
#include "call.hpp"

namespace simulator::cudnn {
namespace {

thread_local char last_reason[256];

int status_of(const Outcome& outcome, int otherwise) {
  if (outcome.status == Status::ok) return CUDNN_STATUS_SUCCESS;
  std::snprintf(last_reason, sizeof last_reason, "%s", outcome.reason.c_str());
  switch (outcome.status) {
    case Status::invalid_value:
      return CUDNN_STATUS_BAD_PARAM;
    case Status::out_of_memory:
      return CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
    case Status::no_code_for_card:
      return CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH;
    case Status::not_supported:
      return CUDNN_STATUS_NOT_SUPPORTED;
    default:
      return library_code(outcome.status, otherwise);
  }
}

}  // namespace

int call(const std::function<void()>& action) {
  return status_of(enter(action), CUDNN_STATUS_EXECUTION_FAILED);
}

int call(Handle handle, const std::function<void(Dnn&)>& action) {
  return call([&] { action(*from_handle<Dnn>(handle, Status::invalid_value)); });
}

void demand(bool holds, const char* reason, int otherwise) {
  if (!holds) refuse(of_library(otherwise), "%s", reason);
}

int compute(Handle handle, const std::vector<const void*>& operands,
            const std::function<void()>& check, const char* name) {
  return call(handle, [&](const Dnn& dnn) {
    demand(std::count(operands.begin(), operands.end(), nullptr) == 0, "A tensor's data is null");
    check();
    launch_in_session(dnn, dnn.stream, name, operands);
  });
}

int needs_bytes(Handle handle, std::size_t* result, const std::function<std::size_t()>& count) {
  return call(handle, [&](Dnn&) { storing(result, std::cref(count))(); });
}

NOT_MODELLED(cudnn) {
  return call([&] { not_modelled(name); });
}

EXPORTED int cudnnCreate(Handle* handle) {
  const Outcome outcome = enter(storing(handle, [] {
    const auto dnn = std::make_shared<Dnn>();
    open_session(*dnn);
    return add_handle(dnn);
  }));
  return status_of(outcome, CUDNN_STATUS_NOT_INITIALIZED);
}

EXPORTED int cudnnDestroy(Handle handle) {
  if (handle == nullptr) return CUDNN_STATUS_SUCCESS;
  return call(handle, [&](const Dnn& dnn) {
    remove_handle<Dnn>(handle);
    close_session(dnn);
  });
}

EXPORTED int cudnnSetStream(Handle handle, Handle stream) {
  return call(handle, [&](Dnn& dnn) { dnn.stream = stream; });
}

EXPORTED int cudnnGetStream(Handle handle, Handle* stream) {
  return call(handle, [&](const Dnn& dnn) { storing(stream, [&] { return dnn.stream; })(); });
}

EXPORTED const char* cudnnGetErrorString(int code) {
  const auto* row = status_row(kStatuses, code);
  return row != nullptr ? row->text : "CUDNN_UNKNOWN_STATUS";
}

EXPORTED void cudnnGetLastErrorString(char* message, std::size_t size) {
  if (message != nullptr) std::snprintf(message, size, "%s", last_reason);
  last_reason[0] = '\0';
}

EXPORTED std::size_t cudnnGetVersion() {
  return CUDNN_MAJOR * 10000 + CUDNN_MINOR * 100 + CUDNN_PATCHLEVEL;
}

EXPORTED std::size_t cudnnGetMaxDeviceVersion() {
  return CUDNN_MAX_SM_MAJOR_NUMBER * 100 + CUDNN_MAX_SM_MINOR_NUMBER * 10;
}

EXPORTED std::size_t cudnnGetCudartVersion() { return CUDART_VERSION; }

EXPORTED int cudnnGetProperty(int property, int* value) {
  return call(storing(value, [=] {
    if (property == MAJOR_VERSION) return CUDNN_MAJOR;
    if (property == MINOR_VERSION) return CUDNN_MINOR;
    require(property == PATCH_LEVEL);
    return CUDNN_PATCHLEVEL;
  }));
}

}  // namespace simulator::cudnn
