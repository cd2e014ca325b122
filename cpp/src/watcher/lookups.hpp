// Functions that a program looks up by name, for which it is handed doors.
#pragma once

#include "call.hpp"

namespace watcher {

// After a call such as cuGetProcAddress has succeeded.
void replace_found_function(const Call& call);

}  // namespace watcher
