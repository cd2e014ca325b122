// How a function of CUDA's runtime enters the model, whose statuses are the runtime's own.
#pragma once

#include "fronts/runtime/runtime.hpp"
#include "generated.hpp"

namespace simulator::cuda_runtime {

using runtime::answer;
using runtime::call;
using runtime::current_device;

}  // namespace simulator::cuda_runtime
