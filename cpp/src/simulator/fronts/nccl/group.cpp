#include "group.hpp"

#include "model/launch.hpp"
#include "model/memory.hpp"

namespace simulator::nccl {
namespace {

struct Group {
  int depth = 0;
  std::vector<Operation> operations;
  std::vector<CommunicatorRef> meeting;
};

struct Groups : std::map<std::uint64_t, Group> {};  // by thread

Group& this_group() { return the<Groups>()[this_thread().id]; }

bool has_bad_buffer(const std::vector<Operation>& operations) {
  for (const auto& operation : operations) {
    for (const auto& [start, bytes] : operation.buffers) {
      const bool is_used = bytes != 0 && !operation.communicator->is_aborted;
      if (is_used && !is_reachable(start, bytes)) return true;
    }
  }
  return false;
}

// After an abort it ends as if it had finished, and its buffers stay as they are.
Task kernel_for(const std::vector<Operation>& operations) {
  Task task{[=] { return has_bad_buffer(operations) ? Status::illegal_address : Status::ok; }};
  task.may_run = [running = operations]() mutable {
    if (has_bad_buffer(running)) return true;
    bool has_finished = true;
    for (auto& operation : running) {
      if (operation.communicator->is_aborted) {
        std::exchange(operation.letters, {}).withdraw();
      } else {
        has_finished &= operation.letters.advance();
      }
    }
    return has_finished;
  };
  return task;
}

void launch(const std::vector<Operation>& operations) {
  std::map<StreamRef, std::vector<Operation>> by_stream;
  for (const auto& each : operations) {
    by_stream[each.stream].push_back(each);
    if (!each.stream->capture) enqueue(each.stream, {}, each.communicator->last);
  }
  for (const auto& [stream, together] : by_stream) {
    launch_task("ncclDevKernel_" + together.front().name, stream, kernel_for(together));
    for (const auto& each : together) {
      if (!stream->capture) each.communicator->last = stream->last;
    }
  }
}

void end_unless_nested() {
  if (this_group().depth > 0) return;
  const Group group = std::move(this_group());
  the<Groups>().erase(this_thread().id);
  launch(group.operations);
  finish_meetings(group.meeting);
}

}  // namespace

void add_to_group(Operation operation) {
  this_group().operations.push_back(std::move(operation));
  end_unless_nested();
}

void add_to_group(const CommunicatorRef& communicator) {
  this_group().meeting.push_back(communicator);
  end_unless_nested();
}

EXPORTED int ncclGroupStart() {
  return call([] { ++this_group().depth; });
}

EXPORTED int ncclGroupEnd() {
  return call([] {
    if (this_group().depth == 0) give(ncclInvalidUsage, "ncclGroupEnd: not in a group call.");
    --this_group().depth;
    end_unless_nested();
  });
}

}  // namespace simulator::nccl
