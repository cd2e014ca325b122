// Asking the dynamic loader. None of this may be called under the watcher's lock, since a library's
// constructor calls the watcher under the loader's.
#pragma once

#include "objects.hpp"

namespace watcher {

using Dlsym = void* (*)(void* handle, const char* symbol);

// The C library's, which a plain call to dlsym would not reach.
Dlsym system_dlsym();

// What code at `caller` would have called by this name, had the watcher not been loaded. Or 0.
Word linked_definition(const char* symbol, Word caller);

// What the object at `caller` and the libraries that it needs define by this name. Or 0.
Word local_definition(const char* symbol, Word caller);

}  // namespace watcher
