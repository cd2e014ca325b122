// A module of PTX, with every name resolved.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "values.hpp"

namespace ptx {

class Thread;
struct Function;
struct Instruction;

using Operation = void (*)(Thread&, const Instruction&);

// Its value is that of its base, plus `offset`. A variable's value is its address.
struct Operand {
  enum Base : std::uint8_t { kNone, kRegister, kInFrame, kGlobal, kPlace, kClock, kLabel };

  Base base = kNone;
  std::size_t index = 0;  // among those of its base
  Bits offset = 0;
};

struct Instruction {
  Operation run = nullptr;
  Type type;
  Type source_type;               // it differs only in `cvt`
  std::vector<Operand> operands;  // those in braces or parentheses too
  std::size_t first_count = 0;    // how many stand before the first comma
  const Function* callee = nullptr;
  std::optional<Operand> guard;
  bool runs_if = true;  // what the guard must be
};

// Parameters and local variables lie in the frame.
struct Slot {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct Function {
  std::string name;
  bool is_external = false;
  Slot result;
  std::vector<Slot> parameters;
  std::size_t frame_bytes = 0;
  std::size_t register_count = 0;
  std::vector<Instruction> body;
  std::vector<std::size_t> labels;  // where each stands in the body
};

struct Global {
  std::string name;
  std::size_t bytes = 0;
  std::string initial_bytes;
};

struct Module {
  std::map<std::string, Function> functions;
  std::vector<Global> globals;
};

Module parse(std::string_view text);

// Ends the process, so that no test can take it for a fault of its kernel.
[[noreturn]] void not_known(std::string_view what);

}  // namespace ptx
