// Branches, calls and barriers.
#include "operations.hpp"
#include "thread.hpp"

namespace ptx {
namespace {

// `call (result), function, (arguments)`, where each is a slot of the caller's frame.
void call(Thread& thread, const Instruction& instruction) {
  if (instruction.callee == nullptr) not_known("a call through a pointer");
  const Function& callee = *instruction.callee;
  std::vector<void*> slots;
  for (const Operand& operand : instruction.operands) {
    if (operand.base != Operand::kInFrame) not_known("a call with an argument that is no .param");
    slots.push_back(reinterpret_cast<void*>(thread.read(operand)));
  }
  void* const* arguments = slots.data() + instruction.first_count;
  char* result = instruction.first_count != 0 ? static_cast<char*>(slots[0]) : nullptr;
  if (!callee.is_external) return thread.call(callee, arguments, result);

  std::vector<Bits> values;
  for (const Slot& parameter : callee.parameters)
    std::memcpy(&values.emplace_back(), *arguments++, parameter.bytes);
  if (result != nullptr) std::memset(result, 0, callee.result.bytes);
  system_call_named(callee.name)(thread, values);
}

}  // namespace

Operations control_operations() {
  using Is = const Instruction&;
  return {{"call", call},
          {"bra", [](Thread& thread, Is instruction) { thread.jump(instruction.operands[0]); }},
          {"ret", [](Thread& thread, Is) { thread.leave_function(); }},
          {"exit", [](Thread& thread, Is) { thread.exit(); }},
          {"bar.sync", [](Thread& thread, Is) { thread.wait_at_barrier(); }},
          {"trap", [](Thread&, Is) { throw Fault(kTrap); }}};
}

}  // namespace ptx
