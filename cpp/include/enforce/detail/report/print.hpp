// Turning parts into text, on the host: what depends on a part's type.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>

#include "../../error.hpp"
#include "../base/part.hpp"
#include "../catalog/status_type.hpp"

// Outside namespace enforce, whose own operator<< would hide the user's global ones.
ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce_detail_lookup {

template <class T>
auto streams(std::ostream* stream, const T* value)
    -> decltype(static_cast<void>(*stream << *value), true);
void streams(...);

// Not the stream's own members, which take any plain enum for a number.
template <class T>
auto has_operator(std::ostream* stream, const T* value)
    -> decltype(static_cast<void>(operator<<(*stream, *value)), true);
void has_operator(...);

template <class T>
ENFORCE_DETAIL_COLD void write(std::ostream& stream, const void* value) {
  stream << *static_cast<const T*>(value);
}

}  // namespace enforce_detail_lookup

namespace enforce::detail {

struct Output {
  std::string& text;
  Size end_of_word = 0;  // where the last name ends, which must not run into the next part
};

ENFORCE_DETAIL_API void print_part(Output& output, const Part& part);
ENFORCE_DETAIL_API void print_plain(Output& output, const Part& part);
ENFORCE_DETAIL_API void print_real(Output& output, long double value, int bytes);
ENFORCE_DETAIL_API void print_streamed(Output& output, void (*write)(std::ostream&, const void*),
                                       const void* value);
ENFORCE_DETAIL_API void print_type_name(Output& output, const char* signature);
// A name, with a space before it if it would run into a word.
ENFORCE_DETAIL_API void print_word(Output& output, const char* word);
ENFORCE_DETAIL_API void append_parts(std::string& text, Parts parts);

// An operand may be a temporary that is gone before the message parts are evaluated, so its text
// is kept until the error is built.
ENFORCE_DETAIL_API Part keep_text(Size side, Part value, bool quoted) noexcept;

// It holds the type's name, with no need for RTTI or a complete type.
template <class T>
const char* signature_with() {
  return ENFORCE_DETAIL_SIGNATURE;
}

template <class T>
inline constexpr bool kStreams =
    kIsSame<decltype(enforce_detail_lookup::streams(nullptr, static_cast<const T*>(nullptr))),
            bool>;

template <class T>
inline constexpr bool kHasOperator =
    kIsSame<decltype(enforce_detail_lookup::has_operator(nullptr, static_cast<const T*>(nullptr))),
            bool>;

template <class T, class = void>
inline constexpr bool kIterates = false;
template <class T>
inline constexpr bool kIterates<T, decltype(void(any_value<T>().begin() != any_value<T>().end()))> =
    true;

template <class Range>
ENFORCE_DETAIL_COLD void print_range(Output& output, const Range& range) {
  constexpr int kMostItems = 16;
  int count = 0;
  output.text += '[';
  for (auto item = range.begin(); item != range.end(); ++item) {
    if (count > 0) output.text += ", ";
    if (++count > kMostItems) {
      output.text += "...";
      break;
    }
    print_part(output, *item);
  }
  output.text += ']';
}

template <class Wide>
ENFORCE_DETAIL_COLD void print_wide_integer(Output& output, Wide value) {
  if (kIsSigned<Wide> && value < Wide{1} && value != 0) output.text += '-';
  const Size start = output.text.size();
  do {
    const int digit = static_cast<int>(value % 10);
    output.text.insert(start, 1, static_cast<char>('0' + (digit < 0 ? -digit : digit)));
  } while ((value /= 10) != 0);
}

template <class T>
ENFORCE_DETAIL_COLD void print_status(Output& output, const T& status) {
  const StatusInfo info = describe(status, no_site()).info;
  // The user's `describe` need only know failures.
  if (!kIsBuiltIn<T> && !has_failed(status)) return print_word(output, "success");
  if (info.name != nullptr && *info.name != '\0') return print_word(output, info.name);
  print_plain(output, info.code);
}

template <class T>
ENFORCE_DETAIL_COLD void print_object(Output& output, const Part& part) {
  const T& value = *static_cast<const T*>(part.pointer);
  if constexpr (std::is_floating_point_v<T>) {
    print_real(output, static_cast<long double>(value), sizeof value);
  } else if constexpr (kIsIntegral<T>) {
    print_wide_integer(output, value);
  } else if constexpr (kConverts<T, std::string_view>) {
    output.text += std::string_view(value);
  } else if constexpr (kStreams<T>) {
    print_streamed(output, enforce_detail_lookup::write<T>, part.pointer);
  } else if constexpr (kIsStatus<T>) {
    print_status(output, value);
  } else if constexpr (kIterates<T>) {
    print_range(output, value);
  } else {
    output.text += "<unprintable ";
    print_type_name(output, signature_with<T>());
    output.text += '>';
  }
}

template <class T>
ENFORCE_DETAIL_COLD void print_enum(Output& output, const Part& part) {
  [[maybe_unused]] const auto value =
      static_cast<T>(static_cast<std::underlying_type_t<T>>(part.bits));
  if constexpr (kIsSame<T, Recovery>) {
    print_word(output, name(value));
    // A stream would take a plain one-byte enum for a character.
  } else if constexpr (kHasOperator<T> && !(sizeof(T) == 1 && kConverts<T, int>)) {
    print_streamed(output, enforce_detail_lookup::write<T>, &value);
  } else if constexpr (kIsStatus<T>) {
    print_status(output, value);
  } else {
    print_plain(output, part);
  }
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

#if ENFORCE_DETAIL_DEFINES
#include "print_impl.hpp"
#endif
