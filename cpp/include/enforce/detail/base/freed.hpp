// Frees memory from malloc. <memory> would add to the build of every file that has a check.
#pragma once

#include <cstdlib>

#include "config.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

struct Freed {
  void* memory;
  ~Freed() { std::free(memory); }
};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
