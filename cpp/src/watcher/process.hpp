// Starting to watch a process, which happens at its first GPU call and not before.
#pragma once

#include "functions.hpp"

namespace watcher {

// Where the plan lies and the record goes, or null.
const char* folder();

// Neither is called under the lock.
void start_process();
// It starts the process if need be, and records that the library is in use.
void note_library(Library library);

}  // namespace watcher
