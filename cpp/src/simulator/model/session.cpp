#include "session.hpp"

#include <algorithm>

#include "launch.hpp"
#include "memory.hpp"

namespace simulator {
namespace {

constexpr std::size_t kSessionBytes = std::size_t{4} << 20U;

bool was_reset(const Session& session) {
  return the<Handles<Stream>>().count(session.own_stream) == 0;
}

}  // namespace

void open_session(Session& session) {
  session.context = &current_context();
  session.memory = allocate(MemoryKind::device, kSessionBytes);
  session.own_stream = create_stream(1);
}

void close_session(const Session& session) {
  if (was_reset(session) || is_forked()) return;
  remove_handle<Stream>(session.own_stream);
  remove_block(session.memory);
  try {
    synchronize_context(*session.context);
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the next call reports it
  }
}

void launch_in_session(const Session& session, Handle stream, const std::string& name,
                       std::vector<const void*> operands) {
  const auto queue = find_stream(stream);
  if (was_reset(session)) refuse(Status::context_destroyed, "The handle's device has been reset");
  if (queue->context != session.context) {
    refuse(Status::invalid_context, "The handle belongs to another device or context");
  }
  launch_task(name, queue, {[operands = std::move(operands)] {
                const auto is_astray = [](const void* operand) {
                  return operand != nullptr && block_at(operand) == nullptr;
                };
                const bool faults = std::any_of(operands.begin(), operands.end(), is_astray);
                return faults ? Status::illegal_address : Status::ok;
              }});
}

}  // namespace simulator
