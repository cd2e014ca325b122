// Matching kernels to the faults that the user planned, and telling of a plan that none matched.
#pragma once

#include <string>

#include "settings.hpp"

namespace simulator {

// The fault for a kernel that is being launched, or null. The latest plan wins.
const PlannedFault* planned_fault(const std::string& name);

// Says which kernels were launched, if some were and none matched.
void tell_if_unmatched(const PlannedFault& fault);

}  // namespace simulator
