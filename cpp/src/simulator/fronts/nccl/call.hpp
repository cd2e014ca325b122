// How a function of NCCL enters the model.
#pragma once

#include "fronts/front.hpp"
#include "generated.hpp"
#include "model/handles.hpp"

namespace simulator::nccl {

int call(const std::function<void()>& action);

// Ends the call with a status of NCCL's own.
[[noreturn]] void give(int status, const char* reason = "");

}  // namespace simulator::nccl
