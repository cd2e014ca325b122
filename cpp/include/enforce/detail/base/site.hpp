// The constant facts about a place where a macro is used.
#pragma once

#include "characters.hpp"
#include "traits.hpp"

// Which vendor's header is in is asked where a macro is used, so include order does not matter.
// Each name below is a prefix and what its marker expands to: itself, if it is not defined.
#define ENFORCE_DETAIL_IF_HIP_HIP_INCLUDE_HIP_HIP_RUNTIME_API_H(yes, no) no
#define ENFORCE_DETAIL_IF_HIP_(yes, no) yes
#define ENFORCE_DETAIL_IF_HIP \
  ENFORCE_DETAIL_PASTE(ENFORCE_DETAIL_IF_HIP_, HIP_INCLUDE_HIP_HIP_RUNTIME_API_H)
#define ENFORCE_DETAIL_IF_RCCL_RCCL_BFLOAT16(yes, no) no
#define ENFORCE_DETAIL_IF_RCCL_1(yes, no) yes
#define ENFORCE_DETAIL_IF_RCCL_(yes, no) yes
#define ENFORCE_DETAIL_IF_RCCL ENFORCE_DETAIL_PASTE(ENFORCE_DETAIL_IF_RCCL_, RCCL_BFLOAT16)

// One string literal needs no static variable, which a constexpr function may not have, and no
// relocation. `arguments` is quoted whole, since splitting it would expand the macros in it.
// clang-format off
#define ENFORCE_DETAIL_PACK(arguments)                             \
  ENFORCE_DETAIL_IF_HIP("h", "-") ENFORCE_DETAIL_IF_RCCL("r", "-") \
  ENFORCE_DETAIL_QUOTE(__LINE__) "\0" __FILE__ "\0" arguments
// clang-format on

#define ENFORCE_DETAIL_SITE_OF(packed) (::enforce::detail::Site{packed, __builtin_FUNCTION()})
#define ENFORCE_DETAIL_SITE(arguments) ENFORCE_DETAIL_SITE_OF(ENFORCE_DETAIL_PACK(arguments))

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

struct Span {
  const char* data;
  Size size;
};

ENFORCE_DETAIL_ANYWHERE inline Span span_of(const char* text) {
  Size size = 0;
  while (text[size] != '\0') ++size;
  return {text, size};
}

// The end of the macro argument that starts at `text`, as the preprocessor would find it.
ENFORCE_DETAIL_ANYWHERE inline const char* end_of_argument(const char* text) {
  int depth = 0;
  char quote = '\0';
  bool in_number = false;  // where ' only separates digits
  char previous = ' ';
  for (; *text != '\0'; previous = *text++) {
    if (quote != '\0') {
      if (*text == quote) quote = '\0';
      if (*text == '\\' && text[1] != '\0') ++text;
      continue;
    }
    in_number = in_number ? is_in_word(*text) || *text == '\'' || *text == '.'
                          : is_digit(*text) && !is_in_word(previous);
    if (*text == '"' || (*text == '\'' && !in_number)) quote = *text;
    if (*text == '(') ++depth;
    if (*text == ')') --depth;
    if (*text == ',' && depth == 0) break;
  }
  return text;
}

struct Site {
  const char* packed;
  const char* function;

  ENFORCE_DETAIL_ANYWHERE bool has_hip() const { return packed[0] == 'h'; }
  ENFORCE_DETAIL_ANYWHERE bool has_rccl() const { return packed[1] == 'r'; }
  ENFORCE_DETAIL_ANYWHERE const char* file() const { return after(packed); }
  ENFORCE_DETAIL_ANYWHERE const char* arguments() const { return after(file()); }

  ENFORCE_DETAIL_ANYWHERE int line() const {
    int number = 0;
    for (const char* digit = packed + 2; *digit != '\0'; ++digit) {
      number = number * 10 + (*digit - '0');
    }
    return number;
  }

  // One of the macro's arguments, as the user wrote it.
  ENFORCE_DETAIL_ANYWHERE Span argument(int index) const {
    const char* start = arguments();
    const char* end = end_of_argument(start);
    for (; index > 0 && *end == ','; --index) {
      start = end + 1;
      end = end_of_argument(start);
    }
    while (start < end && *start == ' ') ++start;
    while (start < end && end[-1] == ' ') --end;
    return {start, static_cast<Size>(end - start)};
  }

 private:
  ENFORCE_DETAIL_ANYWHERE static const char* after(const char* text) {
    return text + span_of(text).size + 1;
  }
};

// For a failure that no macro of the user's found.
ENFORCE_DETAIL_ANYWHERE constexpr Site no_site() { return {"--0\0\0", ""}; }

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
