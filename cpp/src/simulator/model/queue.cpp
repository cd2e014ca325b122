#include "queue.hpp"

#include <algorithm>
#include <list>

namespace simulator {
namespace {

struct Queues {
  std::list<StreamRef> busy;
  std::uint64_t kernels = 0;
  std::uint64_t kernels_seen_to_end = 0;
  bool is_polling = false;
};

bool advance();

bool all_done(const std::vector<WorkRef>& works) {
  return std::all_of(works.begin(), works.end(), [](auto& work) { return work->is_done; });
}

void finish(Work& work, Device& device, Status fault) {
  if (work.is_done) return;  // it was abandoned
  if (device.fault == Status::ok) device.fault = fault;
  work.task = {};
  work.after.clear();
  work.is_done = true;
  work.done_at = std::chrono::steady_clock::now();
  announce_change();
}

// NOLINTBEGIN(misc-no-recursion): only by way of another thread

void run_slowly(const WorkRef& work, Device& device) {
  in_background([work, &device, run = work->task.run] {
    this_thread().is_in_stream = true;
    const Status fault = run();
    enter([&] {
      finish(*work, device, fault);
      advance();
    });
  });
  work->has_started = true;
}

// What waits on the outside must go on even while the program makes no call.
void keep_polling() {
  if (the<Queues>().is_polling) return;
  in_background([] {
    enter([] {
      while (advance()) wait_for_change(std::chrono::microseconds(500));
      the<Queues>().is_polling = false;
    });
  });
  the<Queues>().is_polling = true;
}

// Gives whether the work is held back by something outside.
bool try_to_run(const WorkRef& work, Device& device) {
  Task& task = work->task;
  if (work->is_done || work->has_started) return false;
  if (device.fault != Status::ok && !task.outlives_faults) {
    finish(*work, device, Status::ok);
    return false;
  }
  if (!all_done(work->after)) return false;
  if (task.may_run && !task.may_run()) return true;
  if (task.is_slow) {
    run_slowly(work, device);
  } else {
    finish(*work, device, task.run ? task.run() : Status::ok);
  }
  return false;
}

// Runs all that can run. Gives whether anything is held back by something outside.
bool advance() {
  auto& busy = the<Queues>().busy;
  bool is_held = false;
  for (bool has_moved = true; has_moved;) {
    has_moved = is_held = false;
    for (const auto& stream : busy) {
      for (auto& queue = stream->queue; !queue.empty(); queue.pop_front(), has_moved = true) {
        is_held = try_to_run(queue.front(), *stream->context->device) || is_held;
        if (!queue.front()->is_done) break;
      }
    }
    busy.remove_if([](auto& stream) { return stream->queue.empty(); });
  }
  if (is_held) keep_polling();
  return is_held;
}

// NOLINTEND(misc-no-recursion)

// The legacy stream and the blocking streams of a context wait for each other.
std::vector<WorkRef> implied_by(const Stream& stream) {
  std::vector<WorkRef> works;
  for (const auto& other : the<Queues>().busy) {
    if (other->context == stream.context && other->is_legacy != stream.is_legacy &&
        other->is_blocking && stream.is_blocking) {
      works.push_back(other->last);
    }
  }
  return works;
}

std::vector<WorkRef> outstanding_in(const Stream& stream) {
  auto works = stream.is_legacy ? implied_by(stream) : std::vector<WorkRef>{};
  if (stream.last) works.push_back(stream.last);
  return works;
}

void wait_for_all(const std::vector<WorkRef>& works, Device& device) {
  while (!all_done(works) && device.fault == Status::ok) wait_for_change();
  the<Queues>().kernels_seen_to_end = the<Queues>().kernels;
  reveal_fault(device);
}

bool have_finished(const std::vector<WorkRef>& works, Device& device) {
  advance();
  reveal_fault(device);
  auto& queues = the<Queues>();
  const bool seems_to_run = std::any_of(works.begin(), works.end(), [&](auto& work) {
    return work->last_kernel > queues.kernels_seen_to_end;
  });
  if (seems_to_run) queues.kernels_seen_to_end = queues.kernels;
  return !seems_to_run && all_done(works);
}

}  // namespace

WorkRef enqueue(const StreamRef& stream, Task task, const WorkRef& after) {
  auto work = std::make_shared<Work>();
  if (stream->last) work->last_kernel = stream->last->last_kernel;
  if (task.is_kernel) work->last_kernel = ++the<Queues>().kernels;
  work->task = std::move(task);
  work->after = implied_by(*stream);
  if (after) work->after.push_back(after);
  if (stream->queue.empty()) the<Queues>().busy.push_back(stream);
  stream->queue.push_back(stream->last = work);
  advance();
  return work;
}

bool would_run_at_once(const Stream& stream) {
  return stream.queue.empty() && implied_by(stream).empty();
}

void wait_for(const WorkRef& work, Device& device) { wait_for_all({work}, device); }

void wait_for(const Stream& stream) {
  wait_for_all(outstanding_in(stream), *stream.context->device);
}

void wait_until_idle(const Context& context) {
  std::vector<WorkRef> works;
  for (const auto& stream : the<Queues>().busy) {
    if (stream->context == &context) works.push_back(stream->last);
  }
  wait_for_all(works, *context.device);
}

bool has_finished(const WorkRef& work, Device& device) { return have_finished({work}, device); }

bool has_finished(const Stream& stream) {
  return have_finished(outstanding_in(stream), *stream.context->device);
}

void abandon_work(const Context* context) {
  for (const auto& stream : the<Queues>().busy) {
    if (context != nullptr && stream->context != context) continue;
    for (const auto& work : stream->queue) finish(*work, *stream->context->device, Status::ok);
  }
  advance();
}

}  // namespace simulator
