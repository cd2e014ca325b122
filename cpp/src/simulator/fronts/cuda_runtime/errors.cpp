#include "call.hpp"
#include "fronts/cuda_driver/log.hpp"
#include "model/last_error.hpp"

namespace simulator::cuda_runtime {
namespace {

// The real runtime works through the driver, whose log names the driver's function.
std::string function_of_driver(const std::string& function) {
  if (function == "cudaMalloc") return "cuMemAlloc_v2";
  if (function == "cudaFree") return "cuMemFree_v2";
  return "cu" + function.substr(function.find("cuda") + 4);
}

}  // namespace

NOT_MODELLED(cuda_runtime) {
  return call([&] { not_modelled(name); }, name);
}

EXPORTED int cudaGetLastError() { return static_cast<int>(take_last_error()); }
EXPORTED int cudaPeekAtLastError() { return static_cast<int>(peek_last_error()); }

EXPORTED const char* cudaGetErrorName(int code) {
  const auto* row = status_row(kStatuses, code);
  return row != nullptr ? row->name : "unrecognized error code";
}

EXPORTED const char* cudaGetErrorString(int code) {
  const auto* row = status_row(kStatuses, code);
  return row != nullptr ? row->text : "unrecognized error code";
}

}  // namespace simulator::cuda_runtime

int simulator::runtime::call(const std::function<void()>& action, const char* function) {
  const Outcome outcome = enter_and_remember(action);
  if (!outcome.reason.empty())
    cuda_driver::report(outcome, cuda_runtime::function_of_driver(function));
  return static_cast<int>(outcome.status);
}
