// How a function of CUDA's driver API enters the model.
#pragma once

#include "fronts/front.hpp"
#include "generated.hpp"
#include "log.hpp"

namespace simulator::cuda_driver {

inline int call(const std::function<void()>& action, const char* function = __builtin_FUNCTION()) {
  Outcome outcome;
  {
    const Meanwhile as_driver(this_thread().starts_by_itself, false);
    outcome = enter(action);
  }
  return report(outcome, function);
}

template <class Result, class Compute>
int answer(Result* result, Compute compute, const char* function = __builtin_FUNCTION()) {
  return call(storing(result, compute), function);
}

}  // namespace simulator::cuda_driver
