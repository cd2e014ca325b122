// Moving values between registers and memory.
#include <atomic>

#include "operations.hpp"
#include "thread.hpp"

namespace ptx {
namespace {

// Either side may be several registers, which share the type's bits from the lowest up.
void move(Thread& thread, const Instruction& instruction) {
  const auto& operands = instruction.operands;
  const auto targets = static_cast<unsigned>(instruction.first_count);
  const auto sources = static_cast<unsigned>(operands.size()) - targets;
  const Type from{'b', instruction.type.width / sources}, to{'b', instruction.type.width / targets};
  Bits value = 0;
  for (unsigned at = 0; at < sources; ++at)
    value |= thread.read(operands[targets + at], from) << (at * from.width);
  for (unsigned at = 0; at < targets; ++at)
    thread.write(operands[at], to, value >> (at * to.width));
}

void load(Thread& thread, const Instruction& instruction) {
  const std::size_t count = instruction.first_count, bytes = instruction.type.bytes();
  const char* source = thread.reach(thread.read(instruction.operands.back()), count * bytes);
  for (std::size_t at = 0; at < count; ++at) {
    Bits value = 0;
    std::memcpy(&value, source + at * bytes, bytes);
    thread.write(instruction.operands[at], instruction.type, value);
  }
}

void store(Thread& thread, const Instruction& instruction) {
  const std::size_t count = instruction.operands.size() - 1, bytes = instruction.type.bytes();
  char* target = thread.reach(thread.read(instruction.operands[0]), count * bytes);
  for (std::size_t at = 0; at < count; ++at) {
    const Bits value = thread.read(instruction.operands[at + 1]);
    std::memcpy(target + at * bytes, &value, bytes);
  }
}

void fence(Thread& /*thread*/, const Instruction& /*instruction*/) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace

Operations memory_operations() {
  return {{"mov", move}, {"cvta", move}, {"ld", load}, {"st", store}, {"membar", fence}};
}

}  // namespace ptx
