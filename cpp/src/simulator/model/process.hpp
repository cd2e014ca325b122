// The way into the model. One lock guards all of it, and every function of the model expects its
// caller to have come through `enter`.
#pragma once

#include <pthread.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

#include "status.hpp"

namespace simulator {

struct Context;

// The process's one T. It is made on first use, so that a process with no use for a GPU pays
// nothing, and never destroyed, since programs free their memory from their own destructors.
template <class T>
T& the() {
  // A program's ThreadSanitizer sees this, but not the guard of a static in our own C++ runtime.
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static T* only = nullptr;
  pthread_once(&once, [] { only = new T; });
  return *only;
}

enum class CaptureMode : std::uint8_t { global, own_thread, relaxed };

struct Thread {
  std::uint64_t id = 0;
  Status last_error = Status::ok;
  std::vector<Context*> contexts;  // the last is current
  CaptureMode capture_mode = CaptureMode::global;
  bool is_in_stream = false;  // whether it is ours, and runs a stream's work

  // These two describe the call in progress.
  bool starts_by_itself = true;  // as a runtime does. A driver waits to be given a context.
  bool has_own_default_stream = false;
};

Thread& this_thread();

// Runs `action` under the lock, and gives what it was refused with, if anything.
Outcome enter(const std::function<void()>& action) noexcept;

// Whether this process was forked from one that had called `forbid_use_after_fork`.
bool is_forked();
void forbid_use_after_fork();

// These two let go of the lock while they wait.
void wait_for_change();
void wait_for_change(std::chrono::microseconds longest);
void announce_change();

// Runs `action` on a new thread, without the lock. The thread takes none of the program's signals.
void in_background(std::function<void()> action);

}  // namespace simulator
