// The passes over a log's text that are too slow in Python.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "module.hpp"

namespace py = pybind11;

namespace {

// Loops over a stretch this long, with no branch and a result of one byte, are vectorised.
constexpr std::size_t kStretch = 128;

constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
// The escape character as JSON, Python, C and rsyslog write it.
constexpr std::array<std::string_view, 4> kWrittenEscapes = {"\\u001b", "\\x1b", "\\033", "#033"};
constexpr std::size_t kLongestCode = 512;

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
unsigned lowered(char letter) { return static_cast<unsigned char>(letter) | 0x20U; }
bool is_letter(char byte) { return lowered(byte) >= 'a' && lowered(byte) <= 'z'; }
bool is_hex_digit(char byte) { return is_digit(byte) || (is_letter(byte) && lowered(byte) <= 'f'); }

std::size_t skip_range(std::string_view text, std::size_t at, char lowest, char highest) {
  while (at < text.size() && text[at] >= lowest && text[at] <= highest) ++at;
  return at;
}

// The length of the terminal code that `text` starts with, or 0.
std::size_t code_length(std::string_view text) {
  text = text.substr(0, kLongestCode);
  if (starts_with(text, "\x1b[")) {
    const std::size_t last = skip_range(text, skip_range(text, 2, '0', '?'), ' ', '/');
    return skip_range(text, last, '@', '~') > last ? last + 1 : 0;
  }
  if (starts_with(text, "\x1b]")) {
    const std::size_t last = std::min(text.find_first_of("\a\x1b\n", 2), text.size());
    if (starts_with(text.substr(last), "\a")) return last + 1;
    return starts_with(text.substr(last), "\x1b\\") ? last + 2 : 0;
  }
  if (starts_with(text, "\x1b(B")) return 3;
  // A record inside a record doubles the backslash.
  const std::size_t first = starts_with(text, "\\\\") ? 1 : 0;
  for (const std::string_view escape : kWrittenEscapes) {
    const std::size_t bracket = first + escape.size();
    if (starts_with(text.substr(first), escape) && starts_with(text.substr(bracket), "[")) {
      const std::size_t last = skip_range(text, bracket + 1, '0', ';');
      return last < text.size() && (text[last] == 'm' || text[last] == 'K') ? last + 1 : 0;
    }
  }
  return 0;
}

std::uint8_t may_open_code(char byte, char next) {
  // NOLINTNEXTLINE(bugprone-signed-bitwise): with no branches, the loop over it is vectorised.
  return (byte == '\x1b') | (byte == '\\') | (byte == '\xc2') | ((byte == '#') & (next == '0'));
}

bool is_clean(const char* stretch) {
  std::uint8_t found = 0;
  for (std::size_t at = 0; at < kStretch; ++at)
    found |= may_open_code(stretch[at], stretch[at + 1]);
  return found == 0;
}

// Without terminal codes, and with plain spaces for the no-break ones that web pages put in.
py::bytes plain_text(const py::bytes& given) {
  const std::string_view text = given;
  std::string plain;
  std::size_t copied = 0;
  for (std::size_t at = 0; at + 1 < text.size();) {
    if (at + kStretch < text.size() && is_clean(&text[at])) {
      at += kStretch;
      continue;
    }
    for (const std::size_t end = std::min(at + kStretch, text.size() - 1); at < end;) {
      if (may_open_code(text[at], text[at + 1]) == 0) {
        ++at;
        continue;
      }
      const bool is_space = starts_with(text.substr(at), kNoBreakSpace);
      const std::size_t length = is_space ? kNoBreakSpace.size() : code_length(text.substr(at));
      if (length == 0) {
        at += starts_with(text.substr(at), "\\\\") ? 2 : 1;
        continue;
      }
      plain.append(text.substr(copied, at - copied)).append(is_space ? 1 : 0, ' ');
      copied = at += length;
    }
  }
  return copied == 0 ? given : py::bytes(plain.append(text.substr(copied)));
}

// The line with 0 for each number, be it decimal or an address or id in hexadecimal.
std::string shape_of(std::string_view line) {
  std::string shape;
  shape.reserve(line.size());
  for (std::size_t at = 0; at < line.size();) {
    std::size_t end = at;
    while (end < line.size() && (is_digit(line[end]) || is_letter(line[end]))) ++end;
    const std::string_view word = line.substr(at, std::max<std::size_t>(end - at, 1));
    const std::string_view digits = word.substr(starts_with(word, "0x") ? 2 : 0);
    at += word.size();
    if (std::all_of(digits.begin(), digits.end(), is_hex_digit) &&
        std::any_of(word.begin(), word.end(), is_digit)) {
      shape += '0';
      continue;
    }
    for (const char byte : word) {
      if (!is_digit(byte)) {
        shape += byte;
      } else if (shape.empty() || shape.back() != '0') {
        shape += '0';
      }
    }
  }
  return shape;
}

}  // namespace

std::size_t count_newlines(std::string_view text) {
  std::size_t count = 0;
  for (; text.size() >= kStretch; text.remove_prefix(kStretch)) {
    std::uint8_t found = 0;
    for (std::size_t at = 0; at < kStretch; ++at) found += text[at] == '\n' ? 1 : 0;
    count += found;
  }
  return count + static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
}

void bind_log_text(py::module_& module) {
  module.def("count_newlines", count_newlines);
  module.def("plain_text", plain_text);
  module.def("shape_of", shape_of);
}
