// Telling `enforce sweep` of a crash, which a launcher or a script may turn into an exit code.
#pragma once

namespace watcher {

// From now on, a crash leaves "signal-N" in the folder. A signal that the program handles is its
// own.
void mark_crashes(const char* folder);

}  // namespace watcher
