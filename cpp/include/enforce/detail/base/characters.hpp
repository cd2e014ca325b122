// ASCII's classes of character, whatever the locale.
#pragma once

#include "config.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_ANYWHERE constexpr bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

ENFORCE_DETAIL_ANYWHERE constexpr char lower(char character) {
  return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a')
                                              : character;
}

ENFORCE_DETAIL_ANYWHERE constexpr bool is_in_word(char character) {
  return is_digit(character) || (lower(character) >= 'a' && lower(character) <= 'z') ||
         character == '_';
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
