// The C++ stack as text.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include "../base/config.hpp"
#include "../base/digits.hpp"

#if __has_include(<execinfo.h>)
#include <cxxabi.h>
#include <execinfo.h>
#endif

#pragma GCC visibility push(hidden)
namespace enforce::detail {

#if __has_include(<execinfo.h>)

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

// The C library describes a frame as "file(symbol+offset) [address]".
ENFORCE_DETAIL_COLD inline void append_frame(std::string& text, char* frame) {
  char* open = std::strrchr(frame, '(');
  char* plus = open == nullptr ? nullptr : std::strchr(open, '+');
  if (plus == nullptr || plus == open + 1) {
    text.append(frame, (std::min)(std::string_view(frame).rfind(" ["), std::strlen(frame)));
    return;
  }
  *open = *plus = '\0';
  const std::unique_ptr<char, Free> name(abi::__cxa_demangle(open + 1, nullptr, nullptr, nullptr));
  text.append(name ? name.get() : open + 1).append(" in ").append(frame);
}

ENFORCE_DETAIL_COLD inline std::string take_backtrace() {
  std::array<void*, 64> frames{};
  const int count = ::backtrace(frames.data(), static_cast<int>(frames.size()));
  const std::unique_ptr<char*, Free> symbols(::backtrace_symbols(frames.data(), count));
  std::string text;
  for (int index = 0; symbols && index < count; ++index) {
    text.append(digits_of(index, index == 0 ? "#%d " : "\n#%d ").data());
    append_frame(text, symbols.get()[index]);
  }
  return text;
}

#else

inline std::string take_backtrace() { return "This C library cannot walk the stack."; }

#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
