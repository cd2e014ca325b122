// Arithmetic on integers, bits and predicates. Operands come extended to 64 bits.
#include <algorithm>
#include <mutex>

#include "operations.hpp"
#include "thread.hpp"

namespace ptx {
namespace {

__extension__ using Exact = __int128;

struct Integers {
  Integers(Thread& thread, const Instruction& instruction) : type(instruction.source_type) {
    Bits* next[] = {&a, &b, &c};
    for (std::size_t at = 1; at < instruction.operands.size(); ++at) {
      *next[at - 1] = thread.read(instruction.operands[at], type);
    }
  }

  Exact exact(Bits value) const {
    return type.is_signed() ? Exact{static_cast<std::int64_t>(value)} : Exact{value};
  }

  Type type;
  Bits a = 0, b = 0, c = 0;
};

template <Bits (*kFormula)(const Integers&)>
void compute(Thread& thread, const Instruction& instruction) {
  thread.write(instruction.operands[0], instruction.type, kFormula({thread, instruction}));
}

// The product keeps all its bits, and what is added to it is as wide.
void multiply_wide(Thread& thread, const Instruction& instruction) {
  const auto& operands = instruction.operands;
  const Integers x(thread, instruction);
  const Bits added = operands.size() > 3 ? thread.read(operands[3]) : 0;
  thread.write(operands[0], {x.type.family, 2 * x.type.width}, x.a * x.b + added);
}

Bits first(const Integers& x) { return x.a; }
Bits sum(const Integers& x) { return x.a + x.b; }
Bits difference(const Integers& x) { return x.a - x.b; }
Bits negative(const Integers& x) { return -x.a; }
Bits low_product(const Integers& x) { return x.a * x.b + x.c; }
Bits least(const Integers& x) { return x.exact(x.a) < x.exact(x.b) ? x.a : x.b; }
Bits greatest(const Integers& x) { return x.exact(x.a) > x.exact(x.b) ? x.a : x.b; }
Bits both(const Integers& x) { return x.a & x.b; }
Bits either(const Integers& x) { return x.a | x.b; }
Bits differing(const Integers& x) { return x.a ^ x.b; }
Bits inverse(const Integers& x) { return ~x.a; }
Bits shifted_left(const Integers& x) { return x.b < 64 ? x.a << x.b : 0; }
Bits shifted_right(const Integers& x) {
  return static_cast<Bits>(x.exact(x.a) >> std::min<Bits>(x.b, 64));
}

// Each digit of `c` picks one of the eight bytes of `b` and `a`, or fills a byte with its sign.
Bits permuted(const Integers& x) {
  const Bits bytes = x.b << 32U | x.a;
  Bits result = 0;
  for (unsigned at = 0; at < 4; ++at) {
    const Bits digit = x.c >> (4 * at);
    const Bits byte = bytes >> (8 * (digit & 7U)) & 0xffU;
    result |= ((digit & 8U) != 0 ? (byte >> 7U) * 0xffU : byte) << (8 * at);
  }
  return result;
}

template <Bits (*kUpdate)(Bits held, Bits value, Bits other)>
void update_atomically(Thread& thread, const Instruction& instruction) {
  // Kernels of different streams run at the same time.
  static std::mutex mutex;
  const auto& operands = instruction.operands;
  const Type type = instruction.type;
  char* target = thread.reach(thread.read(operands[1]), type.bytes());
  const std::lock_guard<std::mutex> lock(mutex);
  Bits held = 0;
  std::memcpy(&held, target, type.bytes());
  const Bits updated =
      kUpdate(fit(held, type), thread.read(operands[2], type), thread.read(operands.back(), type));
  std::memcpy(target, &updated, type.bytes());
  thread.write(operands[0], type, held);
}

Bits added(Bits held, Bits value, Bits /*other*/) { return held + value; }
Bits exchanged(Bits /*held*/, Bits value, Bits /*other*/) { return value; }
Bits swapped_if_equal(Bits held, Bits value, Bits other) { return held == value ? other : held; }

}  // namespace

Operations integer_operations() {
  return {{"cvt", compute<first>},
          {"add", compute<sum>},
          {"sub", compute<difference>},
          {"neg", compute<negative>},
          {"mul.lo", compute<low_product>},
          {"mad.lo", compute<low_product>},
          {"mul.wide", multiply_wide},
          {"mad.wide", multiply_wide},
          {"min", compute<least>},
          {"max", compute<greatest>},
          {"and", compute<both>},
          {"or", compute<either>},
          {"xor", compute<differing>},
          {"not", compute<inverse>},
          {"shl", compute<shifted_left>},
          {"shr", compute<shifted_right>},
          {"prmt", compute<permuted>},
          {"atom.add", update_atomically<added>},
          {"atom.exch", update_atomically<exchanged>},
          {"atom.cas", update_atomically<swapped_if_equal>}};
}

}  // namespace ptx
