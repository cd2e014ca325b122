// What the watcher keeps for each thread, and the one lock over all else.
#pragma once

#include <cerrno>

#include "functions.hpp"

namespace watcher {

using FailureId = std::uint32_t;  // 0 is none

// The runtime's slot for the last error, as the watcher has seen it filled.
struct LastError {
  int status;
  FailureId origin;
  bool is_stale;  // later work has succeeded
  bool is_injected;
  bool is_erased_by_success;
};

// The thread's latest allocation, if it failed.
struct Refusal {
  static constexpr unsigned kMostTries = 8;

  const Function* function;
  Word bytes;
  Word caller;
  bool is_noticed;  // the program has since freed memory, or taken the last error
  int injected_status;
  unsigned tries;
  FailureId failures[kMostTries];
};

struct Thread {
  unsigned door;           // the one that it has just used. doors.S expects this first.
  const Function* inside;  // the watched call that it is in
  bool needs_every_call;   // even one that succeeds and has no role
  bool holds_lock;
  bool is_forking;
  Word device;
  Word pages_of_stack[8];  // that were found to be there
  LastError last_error;
  Refusal refusal;

  // What a runtime asks of the driver is its own affair. A signal's handler may find us locked.
  bool is_unwatched() const {
    return holds_lock || (inside != nullptr && inside->is_runtime_or_driver());
  }
};

// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is only declared here
extern __thread Thread this_thread __asm__("watcher_thread") __attribute__((visibility("hidden")));

class Lock {
 public:
  Lock();
  ~Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
};

// Held while walking the loaded objects. The loader's lock on them would stay locked in a child.
class NoFork {
 public:
  NoFork();
  ~NoFork();
  NoFork(const NoFork&) = delete;
  NoFork& operator=(const NoFork&) = delete;
};

class KeepErrno {
 public:
  ~KeepErrno() { errno = before_; }

 private:
  int before_ = errno;
};

}  // namespace watcher
