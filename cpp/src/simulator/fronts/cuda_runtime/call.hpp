// How a function of CUDA's runtime enters the model, whose statuses are the runtime's own.
#pragma once

#include "fronts/front.hpp"
#include "generated.hpp"

namespace simulator::cuda_runtime {

int call(const std::function<void()>& action, const char* function = __builtin_FUNCTION());

template <class Result, class Compute>
int answer(Result* result, Compute compute, const char* function = __builtin_FUNCTION()) {
  return call(storing(result, compute), function);
}

}  // namespace simulator::cuda_runtime
