// Events: marks in a stream, which the host and other streams can wait for.
#pragma once

#include "capture.hpp"

namespace simulator {

struct Event {
  Context* context = nullptr;
  bool is_timed = true;
  WorkRef work;  // null until it is recorded
  // If it was last recorded in a capture:
  std::shared_ptr<Capture> capture;
  Progress progress;
};

// The flags are those of CUDA and HIP: 1 for blocking waits, 2 for no timing, 4 for sharing.
Handle create_event(unsigned flags);
void destroy_event(Handle event);

// The only flag, 1, ties a captured stream to what is outside its graph.
void record_event(Handle event, Handle stream, unsigned flags = 0);
void make_stream_wait(Handle stream, Handle event, unsigned flags = 0);
void synchronize_event(Handle event);
// Refuses as not ready, if it is not.
void query_event(Handle event);
float milliseconds_between(Handle start, Handle end);

}  // namespace simulator
