#include "capture.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "stream.hpp"

namespace simulator {
namespace {

struct Captures : std::list<std::shared_ptr<Capture>> {};

template <class Predicate>
void spoil_those(Status status, Predicate forbids) {
  Capture* spoilt = nullptr;
  for (const auto& capture : the<Captures>()) {
    if (forbids(*capture)) (spoilt = capture.get())->is_spoilt = true;
  }
  if (spoilt != nullptr) refuse(status);
}

bool holds_up(const Capture& capture, const Stream& legacy) {
  return legacy.is_legacy &&
         std::any_of(capture.streams.begin(), capture.streams.end(), [&](auto& stream) {
           return stream->is_blocking && stream->context == legacy.context;
         });
}

Capture& whole_capture_of(const Stream& stream) {
  require(!stream.capture->is_spoilt, Status::capture_invalidated);
  return *stream.capture;
}

bool have_all_rejoined(Capture& capture) {
  auto& reached = capture.progress[capture.streams.front()->id];
  return std::all_of(capture.streams.begin(), capture.streams.end(), [&](auto& stream) {
    return reached[stream->id] == capture.progress[stream->id][stream->id];
  });
}

void close_capture(const std::shared_ptr<Capture>& capture) {
  the<Captures>().remove(capture);
  for (const auto& stream : capture->streams) stream->capture = nullptr;
  capture->streams.clear();
}

}  // namespace

CaptureMode capture_mode_numbered(int number) {
  require(number >= 0 && number <= static_cast<int>(CaptureMode::relaxed));
  return static_cast<CaptureMode>(number);
}

int exchange_capture_mode(int number) {
  return static_cast<int>(std::exchange(this_thread().capture_mode, capture_mode_numbered(number)));
}

void begin_capture(Handle stream, CaptureMode mode) {
  static std::uint64_t count = 0;
  const auto origin = find_stream(stream);
  if (origin->is_legacy) refuse(Status::capture_unsupported, "The legacy stream cannot capture");
  require(!origin->capture, Status::illegal_state);
  origin->capture = std::make_shared<Capture>(Capture{
      ++count, mode, this_thread().id, add_handle(std::make_shared<Graph>()), {origin}, {}});
  the<Captures>().push_back(origin->capture);
}

Handle end_capture(Handle stream) {
  const auto origin = find_stream(stream);
  const auto capture = origin->capture;
  require(capture != nullptr, Status::illegal_state);
  if (capture->streams.front() != origin) spoil(*capture, Status::capture_unmatched);
  Status status = Status::ok;
  if (capture->mode != CaptureMode::relaxed && capture->thread != this_thread().id) {
    status = Status::capture_wrong_thread;
  } else if (capture->is_spoilt) {
    status = Status::capture_invalidated;
  } else if (!have_all_rejoined(*capture)) {
    status = Status::capture_unjoined;
  }
  if (status != Status::ok) {
    abandon_capture(capture);
    refuse(status);
  }
  close_capture(capture);
  return capture->graph;
}

CaptureInfo capture_info(Handle stream) {
  const auto asked = find_stream(stream);
  for (const auto& capture : the<Captures>()) {
    require(!holds_up(*capture, *asked), Status::capture_implicit);
  }
  const auto& capture = asked->capture;
  if (!capture) return {};
  return {capture->is_spoilt ? 2 : 1, capture->id, capture->graph};
}

void spoil(Capture& capture, Status status) {
  capture.is_spoilt = true;
  refuse(status);
}

void check_safe_during_captures() {
  const Thread& thread = this_thread();
  if (thread.capture_mode == CaptureMode::relaxed) return;
  spoil_those(Status::capture_unsupported, [&](const Capture& capture) {
    if (capture.thread == thread.id) return capture.mode != CaptureMode::relaxed;
    return capture.mode == CaptureMode::global && thread.capture_mode == CaptureMode::global;
  });
}

void check_legacy_use(const Stream& stream) {
  spoil_those(Status::capture_implicit, [&](auto& capture) { return holds_up(capture, stream); });
}

void check_nothing_captures_in(const Context& context) {
  spoil_those(Status::capture_unsupported,
              [&](auto& capture) { return capture.streams.front()->context == &context; });
}

void capture_task(const Stream& stream, Task task) {
  auto& capture = whole_capture_of(stream);
  const auto graph = from_handle<Graph>(capture.graph);
  graph->tasks.push_back(std::move(task));
  graph->nodes.push_back(new_handle());
  ++capture.progress[stream.id][stream.id];
}

Progress progress_of(const Stream& stream) { return whole_capture_of(stream).progress[stream.id]; }

void join_capture(const StreamRef& stream, const std::shared_ptr<Capture>& capture,
                  const Progress& progress) {
  if (capture->streams.empty()) refuse(Status::invalid_value, "The event's capture has ended");
  if (stream->is_legacy) spoil(*capture, Status::capture_implicit);
  if (!stream->capture) {
    stream->capture = capture;
    capture->streams.push_back(stream);
  } else if (stream->capture != capture) {
    capture->is_spoilt = true;
    spoil(*stream->capture, Status::capture_merge);
  }
  auto& reached = whole_capture_of(*stream).progress[stream->id];
  for (const auto& [other, count] : progress) reached[other] = std::max(reached[other], count);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): closing it drops the caller's reference
void abandon_capture(std::shared_ptr<Capture> capture) {
  the<Handles<Graph>>().erase(capture->graph);
  close_capture(capture);
}

void abandon_captures(const Context* context) {
  for (const auto& capture : Captures(the<Captures>())) {
    if (context == nullptr || capture->streams.front()->context == context) {
      abandon_capture(capture);
    }
  }
}

}  // namespace simulator
