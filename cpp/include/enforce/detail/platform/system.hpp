// The process, its clocks and its files. Each system's header defines the same functions.
#pragma once

#ifdef _WIN32
#include "windows/system.hpp"
#else
#include "posix/system.hpp"
#endif
