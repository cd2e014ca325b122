// When the watchdog of PyTorch's NCCL backend meets a kernel's fault, it throws from its own
// thread, which aborts the process. This holds that thread back, so that the rank can tell the
// others why.
#include <chrono>
#include <exception>
#include <string_view>
#include <thread>

#include "module.hpp"

namespace {

constexpr std::chrono::seconds kDelay(10);

bool is_fault_met_by_watchdog(const std::exception_ptr& uncaught) {
  try {
    if (uncaught) std::rethrow_exception(uncaught);
    return false;
  } catch (const std::exception& exception) {
    const std::string_view text = exception.what();
    const auto says = [&](const char* words) { return text.find(words) != std::string_view::npos; };
    return says("watchdog thread terminated with exception: CUDA error") ||
           says("watchdog thread terminated with exception: HIP error");
  } catch (...) {
    return false;
  }
}

void delay_watchdogs_abort() {
  static const std::terminate_handler before = std::set_terminate([] {
    if (is_fault_met_by_watchdog(std::current_exception())) std::this_thread::sleep_for(kDelay);
    before();
  });
}

}  // namespace

void bind_watchdog(pybind11::module_& module) {
  module.def("delay_watchdogs_abort", delay_watchdogs_abort);
}
