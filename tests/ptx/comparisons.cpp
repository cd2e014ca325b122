#include "operations.hpp"
#include "thread.hpp"

namespace ptx {
namespace {

enum Order : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

template <class Number>
Order order_of(Number a, Number b) {
  return a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered;
}

template <unsigned kTrueFor>
void compare(Thread& thread, const Instruction& instruction) {
  const Type type = instruction.type;
  const Bits a = thread.read(instruction.operands[1], type);
  const Bits b = thread.read(instruction.operands[2], type);
  const Order order = type.is_real() ? order_of(real_of(a, type), real_of(b, type))
                      : type.is_signed()
                          ? order_of(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b))
                          : order_of(a, b);
  thread.write(instruction.operands[0], {}, (order & kTrueFor) != 0);
}

void choose(Thread& thread, const Instruction& instruction) {
  const auto& operands = instruction.operands;
  thread.write(operands[0], instruction.type,
               thread.read(operands[thread.read(operands[3]) != 0 ? 1 : 2]));
}

}  // namespace

Operations comparisons() {
  return {{"selp", choose},
          {"setp.eq", compare<kEqual>},
          {"setp.ne", compare<kLess | kGreater>},
          {"setp.lt", compare<kLess>},
          {"setp.le", compare<kLess | kEqual>},
          {"setp.gt", compare<kGreater>},
          {"setp.ge", compare<kGreater | kEqual>},
          {"setp.equ", compare<kUnordered | kEqual>},
          {"setp.neu", compare<kUnordered | kLess | kGreater>},
          {"setp.ltu", compare<kUnordered | kLess>},
          {"setp.leu", compare<kUnordered | kLess | kEqual>},
          {"setp.gtu", compare<kUnordered | kGreater>},
          {"setp.geu", compare<kUnordered | kGreater | kEqual>}};
}

}  // namespace ptx
