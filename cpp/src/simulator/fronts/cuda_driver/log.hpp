// The driver's log of why it refused calls.
#pragma once

#include "model/status.hpp"

namespace simulator::cuda_driver {

// Logs the reason, if there is one, and gives the driver's status. The lock must not be held.
int report(const Outcome& outcome, const std::string& function);

}  // namespace simulator::cuda_driver
