// Who held a card's memory when an allocation failed.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

namespace enforce {
inline namespace v3 {

/// What `Error::memory()` points to. Sizes are in bytes.
struct Memory {
  struct Process {
    int pid;
    char name[16];  ///< the program's, or empty
    long long size;
  };

  /// The largest first.
  struct Processes {
    static constexpr int kMost = 32;
    Process listed[kMost];
    int count;

    const Process* begin() const noexcept { return listed; }
    const Process* end() const noexcept { return listed + count; }
  };

  long long total;
  long long free;
  long long own;  ///< this process's share, or -1
  Processes others;
  /// Where the driver numbers processes otherwise, as in a container: this one is among these.
  Processes unidentified;
};

}  // namespace v3
}  // namespace enforce

#endif
