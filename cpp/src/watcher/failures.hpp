// Calls that failed, and the last error through which one call's failure comes back from another.
#pragma once

#include "call.hpp"
#include "thread.hpp"

namespace watcher {

// Counts the failure, and gives its number. Not under the lock.
FailureId note_failure(const Call& call, int status, bool is_injected);

// After each call that is watched with care, whether it failed or not.
void follow_last_error(const Call& call, int status, FailureId failure, bool is_injected);

void forget_failures();

}  // namespace watcher
