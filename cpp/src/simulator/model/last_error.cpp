#include "last_error.hpp"

#include "device.hpp"

namespace simulator {

Outcome enter_and_remember(const std::function<void()>& action) noexcept {
  Outcome outcome = enter(action);
  if (outcome.status != Status::ok && outcome.status != Status::not_ready) {
    this_thread().last_error = outcome.status;
  }
  return outcome;
}

Status peek_last_error() noexcept {
  Status status = Status::ok;
  enter([&] {
    status = this_thread().last_error;
    if (!is_started()) return;
    const Context* context = peek_context();
    const Device& device = context != nullptr ? *context->device : device_at(0);
    if (device.is_fault_known) status = device.fault;
  });
  return status;
}

Status take_last_error() noexcept {
  const Status status = peek_last_error();
  this_thread().last_error = Status::ok;
  return status;
}

}  // namespace simulator
