#include "hip.hpp"
#include "model/last_error.hpp"
#include "model/pages.hpp"

namespace simulator::hip_runtime {
namespace {

thread_local Status last_result = Status::ok;

// Every function needs a device, and a fault of any one device fails them all.
void check_runtime() {
  // The real runtime opens /dev/kfd as it starts. That file tells enforce that it has started.
  [[maybe_unused]] static const int driver = open_file_in_memory("simulated-kfd");
  for (const auto& device : devices()) require(!device.is_fault_known, device.fault);
}

int read_slot(Status& slot, bool clears) {
  if (const Status standing = enter(check_runtime).status; standing != Status::ok) {
    return static_cast<int>(standing);
  }
  return static_cast<int>(clears ? std::exchange(slot, Status::ok) : slot);
}

int describe(int code, const char* StatusRow::* field, const char** text) {
  if (text == nullptr) return hipErrorInvalidValue;
  const auto* row = status_row(kStatuses, code);
  *text = (row != nullptr ? row : status_row(kStatuses, hipErrorUnknown))->*field;
  return row != nullptr ? hipSuccess : hipErrorInvalidValue;
}

}  // namespace

NOT_MODELLED(hip_runtime) {
  return call([&] { not_modelled(name); });
}

EXPORTED int hipGetLastError() { return read_slot(this_thread().last_error, true); }
EXPORTED int hipPeekAtLastError() { return read_slot(this_thread().last_error, false); }
EXPORTED int hipExtGetLastError() { return read_slot(last_result, true); }

EXPORTED int hipDrvGetErrorName(int code, const char** name) {
  return describe(code, &StatusRow::name, name);
}

EXPORTED int hipDrvGetErrorString(int code, const char** text) {
  return describe(code, &StatusRow::text, text);
}

EXPORTED const char* hipGetErrorName(int code) {
  const char* name = nullptr;
  hipDrvGetErrorName(code, &name);
  return name;
}

EXPORTED const char* hipGetErrorString(int code) {
  const char* text = nullptr;
  hipDrvGetErrorString(code, &text);
  return text;
}

}  // namespace simulator::hip_runtime

int simulator::runtime::call(const std::function<void()>& action, const char* /*function*/) {
  using namespace hip_runtime;
  // Before ROCm 7 the slot holds the latest result, so a success erases a failure.
  const bool keeps_failures = linked_release() >= 7;
  last_result = enter_and_remember([&] {
                  check_runtime();
                  action();
                }).status;
  if (!keeps_failures) this_thread().last_error = last_result;
  return static_cast<int>(last_result);
}
