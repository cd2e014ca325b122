// How a function of NVML enters the model. NVML sees every card, and works after a fork.
#pragma once

#include "fronts/front.hpp"
#include "generated.hpp"
#include "model/handles.hpp"

namespace simulator::nvml {

int call(const std::function<void()>& action);

template <class Result, class Compute>
int answer(Result* result, Compute compute) {
  return call(storing(result, compute));
}

// Refuses with a status of NVML's own.
void demand(bool holds, int otherwise);

// Unlike `store_text`, it refuses a buffer that is too small.
void store_whole_text(char* result, unsigned size, const std::string& text);

int card_of(Handle device);

}  // namespace simulator::nvml
