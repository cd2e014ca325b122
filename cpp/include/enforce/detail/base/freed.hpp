// Frees memory from malloc. <memory> would add to the build of every file that has a check.
#pragma once

#include <cstdlib>

#include "config.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

struct Freed {
  void* memory;
  ~Freed() { std::free(memory); }
};

}  // namespace enforce::detail
#pragma GCC visibility pop
