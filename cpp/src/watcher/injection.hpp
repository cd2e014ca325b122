// Failing calls on demand, as the vendor would.
#pragma once

#include "call.hpp"

namespace watcher {

// The status with which this call is to fail unmade, or 0. Not under the lock.
int status_to_inject(const Call& call);

// Whether the runtime keeps its latest result as the last error, as HIP did before ROCm 7.
bool success_erases_last_error(const Call& call);

void forget_injections();

}  // namespace watcher
