// Numbers as text. std::to_string would be compiled afresh in each file that has a check.
#pragma once

#include <array>
#include <cstdio>

#pragma GCC visibility push(hidden)
namespace enforce::detail {

template <class Number>
std::array<char, 24> digits_of(Number number, const char* format = "%d") noexcept {
  std::array<char, 24> text{};
  std::snprintf(text.data(), text.size(), format, number);
  return text;
}

}  // namespace enforce::detail
#pragma GCC visibility pop
