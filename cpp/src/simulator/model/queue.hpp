// Running the work of streams in order. Work runs as soon as nothing stands before it, which as a
// rule is inside the call that submits it.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "device.hpp"

namespace simulator {

struct Capture;

// A piece of work. A graph runs a fresh copy of it at each launch. Its functions must not throw.
struct Task {
  // Gives ok, or a fault of the device.
  std::function<Status()> run;
  // Holds the task back until something outside has happened. It is first asked when the stream
  // reaches the task, and then often, under the lock.
  std::function<bool()> may_run = nullptr;
  bool is_slow = false;  // whether `run` needs a thread of its own, without the lock
  bool is_kernel = false;
  bool outlives_faults = false;
};

struct Work {
  Task task;
  std::vector<std::shared_ptr<Work>> after;  // in other streams
  std::uint64_t last_kernel = 0;             // the number of the stream's latest, up to here
  bool has_started = false;
  bool is_done = false;
  std::chrono::steady_clock::time_point done_at;
};
using WorkRef = std::shared_ptr<Work>;

struct Stream {
  Context* context = nullptr;
  std::uint64_t id = 0;
  bool is_legacy = false;
  bool is_blocking = true;  // whether it takes turns with the legacy stream
  int priority = 0;
  std::deque<WorkRef> queue;
  WorkRef last;
  std::shared_ptr<Capture> capture;
};
using StreamRef = std::shared_ptr<Stream>;

WorkRef enqueue(const StreamRef& stream, Task task, const WorkRef& after = nullptr);
bool would_run_at_once(const Stream& stream);

// These let go of the lock while they wait, and refuse with the device's fault.
void wait_for(const WorkRef& work, Device& device);
void wait_for(const Stream& stream);
void wait_until_idle(const Context& context);

// A kernel seems to run until the program has waited once, or has been told "not ready" once.
bool has_finished(const WorkRef& work, Device& device);
bool has_finished(const Stream& stream);

// Of one context, or of all.
void abandon_work(const Context* context);

}  // namespace simulator
