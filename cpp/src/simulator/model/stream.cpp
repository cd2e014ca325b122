#include "stream.hpp"

#include <algorithm>
#include <map>

#include "capture.hpp"

namespace simulator {
namespace {

constexpr std::uintptr_t kLegacyStream = 1;
constexpr std::uintptr_t kThreadsOwnStream = 2;
constexpr std::uint64_t kEveryThread = 0;

struct DefaultStreams : std::map<std::pair<const Context*, std::uint64_t>, StreamRef> {};

StreamRef new_stream(Context& context) {
  static std::uint64_t count = 0;
  auto stream = std::make_shared<Stream>();
  stream->context = &context;
  stream->id = ++count;
  return stream;
}

StreamRef default_stream(std::uint64_t thread) {
  auto& context = current_context();
  auto& stream = the<DefaultStreams>()[{&context, thread}];
  if (!stream) stream = new_stream(context);
  stream->is_legacy = thread == kEveryThread;
  return stream;
}

StreamRef stream_to_wait_for(Handle handle) {
  auto stream = find_stream(handle);
  if (stream->capture) spoil(*stream->capture, Status::capture_unsupported);
  check_legacy_use(*stream);
  check_safe_during_captures();
  return stream;
}

}  // namespace

Handle create_stream(unsigned flags, int priority) {
  const auto stream = new_stream(current_context());
  require(flags <= 1);
  stream->is_blocking = flags == 0;
  stream->priority = std::clamp(priority, kGreatestPriority, kLeastPriority);
  return add_handle(stream);
}

void destroy_stream(Handle stream) {
  const auto found = find_stream(stream);
  remove_handle<Stream>(stream);
  if (found->capture) abandon_capture(found->capture);
}

void destroy_streams_of(const Context& context) {
  abandon_captures(&context);
  abandon_work(&context);
  const auto is_its = [&](const StreamRef& stream) { return stream->context == &context; };
  erase_values_if(the<Handles<Stream>>(), is_its);
  erase_values_if(the<DefaultStreams>(), is_its);
}

StreamRef find_stream(Handle stream) {
  auto number = reinterpret_cast<std::uintptr_t>(stream);
  if (number == 0)
    number = this_thread().has_own_default_stream ? kThreadsOwnStream : kLegacyStream;
  if (number == kLegacyStream) return default_stream(kEveryThread);
  if (number == kThreadsOwnStream) return default_stream(this_thread().id);
  devices();
  auto found = from_handle<Stream>(stream);
  check_usable(*found->context->device);
  return found;
}

void submit(const StreamRef& stream, Task task) {
  check_legacy_use(*stream);
  if (stream->capture) {
    capture_task(*stream, std::move(task));
  } else {
    enqueue(stream, std::move(task));
  }
}

void submit_host_function(Handle stream, void (*function)(void*), void* data) {
  require(function != nullptr);
  Task task{[=] {
    function(data);
    return Status::ok;
  }};
  task.is_slow = true;
  submit(find_stream(stream), std::move(task));
}

void submit_callback(Handle stream, StreamCallback callback, void* data) {
  require(callback != nullptr);
  const auto queue = find_stream(stream);
  if (queue->capture) spoil(*queue->capture, Status::capture_unsupported);
  Task task{[=, device = queue->context->device] {
    Status fault = Status::ok;
    enter([&] { fault = device->fault; });
    callback(stream, fault, data);
    return Status::ok;
  }};
  task.is_slow = task.outlives_faults = true;
  submit(queue, std::move(task));
}

void synchronize_stream(Handle stream) { wait_for(*stream_to_wait_for(stream)); }

void synchronize_context(const Context& context) {
  check_usable(*context.device);
  check_nothing_captures_in(context);
  wait_until_idle(context);
}

void query_stream(Handle stream) {
  require(has_finished(*stream_to_wait_for(stream)), Status::not_ready);
}

}  // namespace simulator
