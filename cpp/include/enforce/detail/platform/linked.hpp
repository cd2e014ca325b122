// Reaching functions that the program may have, with no header and nothing to link.
#pragma once

#ifdef _WIN32
#include "windows/linked.hpp"
#else
#include "posix/linked.hpp"
#endif
