// Capturing the work of streams in a graph, and what spoils that.
#pragma once

#include <map>

#include "queue.hpp"

namespace simulator {

// The tasks are in the order in which they were captured, which is one in which they can run.
struct Graph {
  std::vector<Task> tasks;
  std::vector<Handle> nodes;
};

// For each stream of a capture, by id, how many of its tasks come before some point.
using Progress = std::map<std::uint64_t, std::size_t>;

struct Capture {
  std::uint64_t id = 0;
  CaptureMode mode = CaptureMode::global;
  std::uint64_t thread = 0;
  Handle graph = nullptr;
  std::vector<StreamRef> streams;  // the first began it. There are none once it has ended.
  std::map<std::uint64_t, Progress> progress;  // at the end of each stream
  bool is_spoilt = false;
};

CaptureMode capture_mode_numbered(int number);
// Sets this thread's, and gives the one before.
int exchange_capture_mode(int number);

void begin_capture(Handle stream, CaptureMode mode);
// Gives the graph.
Handle end_capture(Handle stream);

struct CaptureInfo {
  int state = 0;  // as CUDA and HIP number it: none, active or spoilt
  std::uint64_t id = 0;
  Handle graph = nullptr;
};
CaptureInfo capture_info(Handle stream);

// Spoils the capture, and refuses.
[[noreturn]] void spoil(Capture& capture, Status status);

// Each of these spoils the captures that forbid the call in progress.
void check_safe_during_captures();  // for a call that a graph could not repeat
void check_legacy_use(const Stream& stream);
void check_nothing_captures_in(const Context& context);

void capture_task(const Stream& stream, Task task);
Progress progress_of(const Stream& stream);
void join_capture(const StreamRef& stream, const std::shared_ptr<Capture>& capture,
                  const Progress& progress);

void abandon_capture(std::shared_ptr<Capture> capture);
// Of one context, or of all.
void abandon_captures(const Context* context);

}  // namespace simulator
