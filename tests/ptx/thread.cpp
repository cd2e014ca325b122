#include "thread.hpp"

#include <chrono>

#include "executor.h"

namespace ptx {

void Thread::call(const Function& function, void* const* arguments, char* result) {
  // What a kernel has not written is not zero on a card either.
  constexpr char kLitter = 0x5a;
  Frame frame{&function, std::vector<Bits>(function.register_count),
              std::vector<char>(function.frame_bytes, kLitter), 0, result};
  for (const Slot& slot : function.parameters) {
    std::memcpy(&frame.memory[slot.offset], *arguments++, slot.bytes);
  }
  frames_.push_back(std::move(frame));
}

void Thread::leave_function() {
  const Frame& frame = frames_.back();
  const Slot slot = frame.function->result;
  if (frame.result != nullptr) std::memcpy(frame.result, &frame.memory[slot.offset], slot.bytes);
  frames_.pop_back();
}

bool Thread::run() {
  for (is_at_barrier_ = false; !frames_.empty() && !is_at_barrier_;) {
    Frame& frame = frames_.back();
    const Instruction& instruction = frame.function->body[frame.next++];
    if (!instruction.guard || (read(*instruction.guard) != 0) == instruction.runs_if) {
      instruction.run(*this, instruction);
    }
  }
  return is_at_barrier_;
}

Bits Thread::read(const Operand& operand, Type type) const {
  Bits base = 0;
  if (operand.base == Operand::kRegister) {
    base = frames_.back().registers[operand.index];
  } else if (operand.base == Operand::kInFrame) {
    base = reinterpret_cast<Bits>(frames_.back().memory.data() + operand.index);
  } else if (operand.base == Operand::kGlobal) {
    base = grid.globals[operand.index];
  } else if (operand.base == Operand::kPlace) {
    base = place[operand.index / 3][operand.index % 3];
  } else if (operand.base == Operand::kClock) {
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    base = static_cast<Bits>(now.count());
  }
  return fit(base + operand.offset, type);
}

char* Thread::reach(Bits address, std::size_t bytes) {
  if ((address & (bytes - 1)) != 0) throw Fault(kMisaligned);
  char* const pointer = reinterpret_cast<char*>(address);
  for (Frame& frame : frames_) {
    if (Range{frame.memory.data(), frame.memory.size()}.holds(address, bytes)) return pointer;
  }
  for (const Range& range : grid.reached) {
    if (range.holds(address, bytes)) return pointer;
  }
  Range found;
  enforce_simulator_find_memory(pointer, &found.start, &found.bytes);
  if (!found.holds(address, bytes)) throw Fault(kIllegalAddress);
  grid.reached.push_back(found);
  return pointer;
}

}  // namespace ptx
