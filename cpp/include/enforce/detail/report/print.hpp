// Turning parts into text, on the host.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "../base/digits.hpp"
#include "../base/type_name.hpp"
#include "../catalog/library.hpp"
#include "part.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// The fewest digits that read back as the same number.
template <class Real>
void print_real(std::string& text, Real value) {
  using Limits = std::numeric_limits<Real>;
  std::array<char, 64> digits{};
  for (int precision = Limits::digits10; precision <= Limits::max_digits10; ++precision) {
    std::snprintf(digits.data(), digits.size(), "%.*Lg", precision,
                  static_cast<long double>(value));
    const auto read = static_cast<Real>(std::strtold(digits.data(), nullptr));
    if (!(read < value || value < read)) break;
  }
  text += digits.data();
}

ENFORCE_DETAIL_COLD inline void print_plain(std::string& text, const Part& part) {
  switch (part.tag) {
    case Part::Tag::object:
      text += "<unprintable>";
      break;
    case Part::Tag::kind:
      text += facts_of(static_cast<Kind>(part.bits)).name;
      break;
    case Part::Tag::boolean:
      text += part.bits == 0 ? "false" : "true";
      break;
    case Part::Tag::character:
      text += static_cast<char>(part.bits);
      break;
    case Part::Tag::signed_integer:
      text += digits_of(static_cast<long long>(part.bits), "%lld").data();
      break;
    case Part::Tag::unsigned_integer:
      text += digits_of<unsigned long long>(part.bits, "%llu").data();
      break;
    case Part::Tag::single_precision:
      print_real(text, static_cast<float>(part.real));
      break;
    case Part::Tag::double_precision:
      print_real(text, part.real);
      break;
    case Part::Tag::address:
      text +=
          part.bits == 0 ? "nullptr" : digits_of<unsigned long long>(part.bits, "0x%llx").data();
      break;
    case Part::Tag::string:
      text += part.c_string();
      break;
  }
}

inline void print_part(std::string& text, const Part& part) {
  if (part.print == nullptr) return print_plain(text, part);
  try {
    part.print(text, part);
  } catch (...) {  // a broken operator<< must not hide the failure
    text += "<unprintable>";
  }
}

ENFORCE_DETAIL_COLD inline std::string join(Parts parts) {
  std::string text;
  for (const Part& part : parts) print_part(text, part);
  // A NUL would cut what() short.
  std::replace(text.begin(), text.end(), '\0', ' ');
  return text;
}

template <class T>
auto streams(const T* value)
    -> decltype(void(std::declval<std::ostream&>() << *value), std::true_type{});
std::false_type streams(...);
template <class T>
inline constexpr bool kStreams = decltype(streams(static_cast<const T*>(nullptr)))::value;

template <class T>
auto iterates(const T* value) -> decltype(void(value->begin() != value->end()), std::true_type{});
std::false_type iterates(...);
template <class T>
inline constexpr bool kIterates = decltype(iterates(static_cast<const T*>(nullptr)))::value;

template <class T>
void print_streamed(std::string& text, const T& value) {
  std::ostringstream stream;
  stream << value;
  text += stream.str();
}

template <class Range>
void print_range(std::string& text, const Range& range) {
  constexpr int kMostItems = 16;
  int count = 0;
  text += '[';
  for (auto item = range.begin(); item != range.end(); ++item) {
    if (count > 0) text += ", ";
    if (++count > kMostItems) {
      text += "...";
      break;
    }
    print_part(text, *item);
  }
  text += ']';
}

template <class Wide>
void print_wide_integer(std::string& text, Wide value) {
  auto rest = static_cast<std::make_unsigned_t<Wide>>(value);
  if (std::is_signed_v<Wide> && value < Wide{1} && rest != 0) {
    text += '-';
    rest = 0 - rest;
  }
  std::string digits;
  do {
    digits += static_cast<char>('0' + static_cast<int>(rest % 10));
  } while ((rest /= 10) != 0);
  text.append(digits.rbegin(), digits.rend());
}

template <class T>
void print_object(std::string& text, const Part& part) {
  const T& value = *static_cast<const T*>(part.pointer);
  if constexpr (std::is_floating_point_v<T>) {
    print_real(text, value);
  } else if constexpr (std::is_integral_v<T>) {
    print_wide_integer(text, value);
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    text += std::string_view(value);
  } else if constexpr (kStreams<T>) {
    print_streamed(text, value);
  } else if constexpr (kIterates<T>) {
    print_range(text, value);
  } else {
    text += "<unprintable " + type_name<T>() + '>';
  }
}

template <class T>
void print_enum(std::string& text, const Part& part) {
  // A stream would take a plain one-byte enum for a character.
  if constexpr (kStreams<T> && !(sizeof(T) == 1 && std::is_convertible_v<T, int>)) {
    print_streamed(text, static_cast<T>(static_cast<std::underlying_type_t<T>>(part.bits)));
  } else {
    print_plain(text, part);
  }
}

}  // namespace enforce::detail
#pragma GCC visibility pop
