// Turning parts into text, on the host: what is the same for every type.
#pragma once

#include <cfloat>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ostream>

#include "print.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// The fewest digits that read back as the same number, in a type of that many bytes.
ENFORCE_DETAIL_API void print_real(Output& output, long double value, int bytes) {
  const bool is_single = bytes == sizeof(float);
  const bool is_double = bytes == sizeof(double);
  const int least = is_single ? FLT_DIG : is_double ? DBL_DIG : LDBL_DIG;
  char digits[64];
  for (int precision = least; precision <= least + 3; ++precision) {
    std::snprintf(digits, sizeof digits, "%.*Lg", precision, value);
    long double read = std::strtold(digits, nullptr);
    if (is_single) read = static_cast<long double>(static_cast<float>(read));
    if (is_double) read = static_cast<long double>(static_cast<double>(read));
    if (!(read < value || value < read)) break;
  }
  output.text += digits;
}

ENFORCE_DETAIL_API void print_word(Output& output, const char* word) {
  if (!output.text.empty() && is_in_word(output.text.back())) output.text += ' ';
  output.text += word;
  output.end_of_word = output.text.size();
}

ENFORCE_DETAIL_API void print_plain(Output& output, const Part& part) {
  char digits[24] = {};
  const char* text = digits;
  switch (part.tag) {
    case Part::Tag::object:
      text = "<unprintable>";
      break;
    case Part::Tag::kind:
      return print_word(output, name(static_cast<Kind>(part.bits)));
    case Part::Tag::boolean:
      text = part.bits == 0 ? "false" : "true";
      break;
    case Part::Tag::character:
      digits[0] = part.bits == 0 ? ' ' : static_cast<char>(part.bits);
      break;
    case Part::Tag::signed_integer:
      std::snprintf(digits, sizeof digits, "%lld", static_cast<long long>(part.bits));
      break;
    case Part::Tag::unsigned_integer:
      std::snprintf(digits, sizeof digits, "%llu", part.bits);
      break;
    case Part::Tag::single_precision:
      return print_real(output, static_cast<long double>(part.real), sizeof(float));
    case Part::Tag::double_precision:
      return print_real(output, static_cast<long double>(part.real), sizeof(double));
    case Part::Tag::address:
      std::snprintf(digits, sizeof digits, "0x%llx", part.bits);
      if (part.bits == 0) text = "nullptr";
      break;
    case Part::Tag::string:
      text = part.c_string();
      break;
  }
  output.text += text;
}

ENFORCE_DETAIL_API void print_part(Output& output, const Part& part) {
  if (part.print == nullptr) return print_plain(output, part);
  ENFORCE_DETAIL_TRY { part.print(output, part); }
  ENFORCE_DETAIL_CATCH {  // a broken operator<< must not hide the failure
    output.text += "<unprintable>";
  }
}

ENFORCE_DETAIL_API void append_parts(std::string& text, Parts parts) {
  Output output{text};
  for (const Part& part : parts) {
    const Size start = text.size();
    const bool follows_word = start != 0 && output.end_of_word == start;
    print_part(output, part);
    if (follows_word && is_in_word(text[start])) {
      text.insert(start, 1, ' ');
      if (output.end_of_word > start) ++output.end_of_word;
    }
  }
  for (char& character : text) {
    if (character == '\0') character = ' ';  // it would cut what() short
  }
}

ENFORCE_DETAIL_API Part keep_text(Size side, Part value, bool quoted) noexcept {
  constexpr Size kLongest = 200;
  thread_local char kept[2][kLongest + 4];
  ENFORCE_DETAIL_TRY {
    std::string text;
    const char* quote = quoted ? "\"" : "";
    append_parts(text, parts_of({quote, value, quote}));
    if (text.size() > kLongest) text.replace(kLongest, std::string::npos, "...");
    std::memcpy(kept[side], text.c_str(), text.size() + 1);
    return kept[side];
  }
  ENFORCE_DETAIL_CATCH { return {}; }
}

// <sstream> would add to the build of every file that has a check.
class AppendingBuffer : public std::streambuf {
 public:
  explicit AppendingBuffer(std::string& text) : text_(&text) {}

 protected:
  int_type overflow(int_type character) override {
    *text_ += traits_type::to_char_type(character);
    return character;
  }

 private:
  std::string* text_;
};

ENFORCE_DETAIL_API void print_streamed(Output& output, void (*write)(std::ostream&, const void*),
                                       const void* value) {
  AppendingBuffer buffer(output.text);
  std::ostream stream(&buffer);
  write(stream, value);
}

ENFORCE_DETAIL_API void print_type_name(Output& output, const char* signature) {
  constexpr const char* kAround[] = ENFORCE_DETAIL_AROUND_TYPE(signature_with);
  std::string name(signature);
  if (const Size start = name.find(kAround[0]); start != std::string::npos) {
    name.erase(name.rfind(kAround[1])).erase(0, start + std::strlen(kAround[0]));
  }
  constexpr const char* kPlainer[][2] = {{"__cxx11::", ""},
                                         {"std::basic_string<char>", "std::string"}};
  for (const auto& each : kPlainer) {
    for (Size at = 0; (at = name.find(each[0], at)) != std::string::npos;) {
      name.replace(at, std::strlen(each[0]), each[1]);
    }
  }
  output.text += name;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
