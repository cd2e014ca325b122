// Arithmetic on reals. A double holds enough bits that rounding its result again gives the float's.
#include <functional>

#include "operations.hpp"
#include "thread.hpp"

namespace ptx {
namespace {

template <class Formula>
void compute_real(Thread& thread, const Instruction& instruction) {
  const Type type = instruction.type;
  const auto at = [&](std::size_t index) {
    return real_of(thread.read(instruction.operands[index]), type);
  };
  thread.write(instruction.operands[0], type, bits_of_real(Formula()(at(1), at(2)), type));
}

// To a real. A conversion to an integer names its rounding, and so is another operation.
void convert(Thread& thread, const Instruction& instruction) {
  const Type from = instruction.source_type, to = instruction.type;
  const Bits value = thread.read(instruction.operands[1], from);
  thread.write(instruction.operands[0], to,
               from.is_real()     ? bits_of_real(real_of(value, from), to)
               : from.is_signed() ? bits_of_real(static_cast<std::int64_t>(value), to)
                                  : bits_of_real(value, to));
}

}  // namespace

Operations real_operations() {
  return {{"cvt", convert},
          {"add", compute_real<std::plus<>>},
          {"sub", compute_real<std::minus<>>},
          {"mul", compute_real<std::multiplies<>>},
          {"div", compute_real<std::divides<>>}};
}

}  // namespace ptx
