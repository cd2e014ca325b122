// What the executor can do, by name. Anything else ends the process.
#pragma once

#include "module.hpp"

namespace ptx {

// By opcode, less its types and the words that change nothing here: "mul.wide", "atom.add".
using Operations = std::map<std::string, Operation>;

Operations integer_operations();
Operations real_operations();
Operations comparisons();
Operations memory_operations();
Operations control_operations();

std::optional<Type> type_named(const std::string& name);

// It has no operands yet.
Instruction instruction_named(const std::string& opcode);

using SystemCall = void (*)(Thread&, const std::vector<Bits>& arguments);
SystemCall system_call_named(const std::string& name);

}  // namespace ptx
