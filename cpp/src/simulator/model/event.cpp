#include "event.hpp"

#include "stream.hpp"

namespace simulator {
namespace {

std::shared_ptr<Event> find_event(Handle handle) {
  devices();
  auto event = from_handle<Event>(handle);
  check_usable(*event->context->device);
  return event;
}

std::shared_ptr<Event> event_to_wait_for(Handle handle) {
  auto event = find_event(handle);
  if (event->capture) spoil(*event->capture, Status::captured_event);
  check_safe_during_captures();
  return event;
}

void check_flags(unsigned flags) {
  require(flags <= 1);
  if (flags == 1) not_modelled("an event that is external to a graph");
}

}  // namespace

Handle create_event(unsigned flags) {
  constexpr unsigned kUntimed = 2, kShared = 4, kAll = 7;
  const auto event = std::make_shared<Event>();
  event->context = &current_context();
  event->is_timed = (flags & kUntimed) == 0;
  require(flags <= kAll && !(event->is_timed && (flags & kShared) != 0));
  return add_handle(event);
}

void destroy_event(Handle event) {
  find_event(event);
  remove_handle<Event>(event);
}

void record_event(Handle event, Handle stream, unsigned flags) {
  check_flags(flags);
  const auto mark = find_event(event);
  const auto queue = find_stream(stream);
  if (mark->context != queue->context) {
    refuse(Status::invalid_handle, "The event and the stream belong to different contexts");
  }
  check_legacy_use(*queue);
  if (queue->capture) mark->progress = progress_of(*queue);
  mark->capture = queue->capture;
  mark->work = queue->capture ? nullptr : enqueue(queue, {});
}

void make_stream_wait(Handle stream, Handle event, unsigned flags) {
  check_flags(flags);
  const auto queue = find_stream(stream);
  const auto mark = find_event(event);
  check_legacy_use(*queue);
  if (mark->capture) {
    join_capture(queue, mark->capture, mark->progress);
  } else if (mark->work && queue->capture) {
    spoil(*queue->capture, Status::capture_isolation);
  } else if (mark->work) {
    enqueue(queue, {}, mark->work);
  }
}

void synchronize_event(Handle event) {
  const auto mark = event_to_wait_for(event);
  if (mark->work) wait_for(mark->work, *mark->context->device);
}

void query_event(Handle event) {
  const auto mark = event_to_wait_for(event);
  require(!mark->work || has_finished(mark->work, *mark->context->device), Status::not_ready);
}

float milliseconds_between(Handle start, Handle end) {
  const auto first = find_event(start);
  const auto second = find_event(end);
  for (const auto& mark : {first, second}) {
    require(!mark->capture, Status::captured_event);
    require(mark->is_timed && mark->work, Status::invalid_handle);
  }
  for (const auto& mark : {first, second}) {
    require(has_finished(mark->work, *mark->context->device), Status::not_ready);
  }
  return std::chrono::duration<float, std::milli>(second->work->done_at - first->work->done_at)
      .count();
}

}  // namespace simulator
