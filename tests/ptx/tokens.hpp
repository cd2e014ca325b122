// PTX text as words and marks, with no comments.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "module.hpp"

namespace ptx {

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { advance(); }

  // It is empty at the end.
  const std::string& peek() const { return next_; }

  std::string take() {
    if (next_.empty()) not_known("text that ends early");
    std::string taken = next_;
    advance();
    return taken;
  }

  bool accept(std::string_view wanted) {
    if (next_ != wanted) return false;
    advance();
    return true;
  }

  void expect(std::string_view wanted) {
    if (!accept(wanted)) not_known(next_);
  }

  // Reals are written as their bits: 0f3F000000.
  Bits take_number() {
    const bool is_negative = accept("-");
    const std::string word = take();
    if (std::isdigit(word[0]) == 0) not_known(word);
    const bool is_real = word.rfind("0f", 0) == 0 || word.rfind("0d", 0) == 0;
    const Bits size = std::stoull(word.substr(is_real ? 2 : 0), nullptr, is_real ? 16 : 0);
    return is_negative ? -size : size;
  }

 private:
  static bool is_in_word(char each) {
    return std::isalnum(each) != 0 || each == '_' || each == '$' || each == '%' || each == '.';
  }

  void skip_to(std::size_t at) { rest_.remove_prefix(std::min(at, rest_.size())); }

  void advance() {
    for (;; skip_to(rest_.find('\n'))) {
      skip_to(rest_.find_first_not_of(" \t\r\n"));
      if (rest_.substr(0, 2) != "//") break;
    }
    std::size_t size = 0;
    while (size < rest_.size() && is_in_word(rest_[size])) ++size;
    next_ = rest_.substr(0, std::max<std::size_t>(size, 1));
    skip_to(next_.size());
  }

  std::string_view rest_;
  std::string next_;
};

}  // namespace ptx
