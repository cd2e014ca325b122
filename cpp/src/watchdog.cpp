// When the watchdog of PyTorch's NCCL backend meets a kernel's fault, it throws from its own
// thread, which aborts the process. This holds that thread back, so that the rank can tell the
// others why.
//
// It is a library apart from the native module, since it must use the same C++ runtime as PyTorch.
// It asks of that runtime only what old ones have too, which rules out std::exception_ptr.
#include <cxxabi.h>

#include <chrono>
#include <cstring>
#include <exception>
#include <thread>

namespace {

constexpr std::chrono::seconds kDelay(10);

bool is_fault_met_by_watchdog() {
  if (abi::__cxa_current_exception_type() == nullptr) return false;
  try {
    throw;
  } catch (const std::exception& exception) {
    const auto says = [&](const char* words) {
      return std::strstr(exception.what(), words) != nullptr;
    };
    return says("watchdog thread terminated with exception: CUDA error") ||
           says("watchdog thread terminated with exception: HIP error");
  } catch (...) {
    return false;
  }
}

}  // namespace

extern "C" void delay_watchdogs_abort() {
  static const std::terminate_handler before = std::set_terminate([] {
    if (is_fault_met_by_watchdog()) std::this_thread::sleep_for(kDelay);
    before();
  });
}
