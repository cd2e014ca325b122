// Streams, as a program names and uses them.
#pragma once

#include "queue.hpp"

namespace simulator {

constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

// The only flag, 1, makes a stream that does not take turns with the legacy stream.
Handle create_stream(unsigned flags, int priority = kLeastPriority);
void destroy_stream(Handle stream);
void destroy_streams_of(const Context& context);

// Null is the default stream, 1 the legacy stream and 2 this thread's own, in the current context.
StreamRef find_stream(Handle stream);

// Puts the task in the stream, or in the graph that the stream is capturing.
void submit(const StreamRef& stream, Task task);

// After a fault, a host function is skipped, and a callback is told of it.
using StreamCallback = void (*)(Handle stream, Status fault, void* data);
void submit_host_function(Handle stream, void (*function)(void*), void* data);
void submit_callback(Handle stream, StreamCallback callback, void* data);

void synchronize_stream(Handle stream);
void synchronize_context(const Context& context);
// Refuses as not ready, if it is not.
void query_stream(Handle stream);

}  // namespace simulator
