// A lock that a fork cannot leave held.
#pragma once

#include "../platform/atomic.hpp"
#include "../platform/system.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// `holder` is 0, or the process that holds the lock. A child that finds its parent there takes
// over, since the thread that would have let go does not exist in it.
class Lock {
 public:
  ENFORCE_DETAIL_COLD explicit Lock(Atomic<int>& holder) noexcept : holder_(&holder) {
    const int self = process_id();
    while (ENFORCE_DETAIL_EXCHANGE(*holder_, self) == self) let_others_run();
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { ENFORCE_DETAIL_STORE(*holder_, 0); }

 private:
  Atomic<int>* holder_;
};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
