// PTX's types. Every register is 64 bits here, and an instruction's type says how to read it.
#pragma once

#include <cstdint>
#include <cstring>

namespace ptx {

using Bits = std::uint64_t;

struct Type {
  char family = 'b';  // b for bits, u or s for integers, f for reals
  unsigned width = 64;

  unsigned bytes() const { return width / 8; }
  bool is_real() const { return family == 'f'; }
  bool is_signed() const { return family == 's'; }
};

// Drops the bits that the type lacks, and extends its sign.
inline Bits fit(Bits value, Type type) {
  const unsigned spare = 64 - type.width;
  const Bits raised = value << spare;
  return type.is_signed() ? static_cast<Bits>(static_cast<std::int64_t>(raised) >> spare)
                          : raised >> spare;
}

inline double real_of(Bits value, Type type) {
  float narrow = 0;
  double wide = 0;
  std::memcpy(&narrow, &value, sizeof narrow);
  std::memcpy(&wide, &value, sizeof wide);
  return type.width == 32 ? narrow : wide;
}

template <class Number>
Bits bits_of_real(Number value, Type type) {
  const auto narrow = static_cast<float>(value);
  const auto wide = static_cast<double>(value);
  Bits bits = 0;
  std::memcpy(&bits, type.width == 32 ? static_cast<const void*>(&narrow) : &wide, type.bytes());
  return bits;
}

}  // namespace ptx
