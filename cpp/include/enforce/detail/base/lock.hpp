// A lock that a fork cannot leave held.
#pragma once

#include <unistd.h>

#include "config.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// `holder` is 0, or the process that holds the lock. A child that finds its parent there takes
// over, since the thread that would have let go does not exist in it.
class Lock {
 public:
  ENFORCE_DETAIL_COLD explicit Lock(pid_t& holder) noexcept : holder_(&holder) {
    const pid_t self = getpid();
    while (__atomic_exchange_n(holder_, self, __ATOMIC_ACQUIRE) == self) usleep(20);
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { __atomic_store_n(holder_, 0, __ATOMIC_RELEASE); }

 private:
  pid_t* holder_;
};

}  // namespace enforce::detail
#pragma GCC visibility pop
