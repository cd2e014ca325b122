// The C++ stack as text.
#pragma once

#include <cstdio>
#include <cstring>
#include <string>

#include "../base/freed.hpp"

#if __has_include(<execinfo.h>)
#include <cxxabi.h>
#include <execinfo.h>
#endif

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

#if __has_include(<execinfo.h>)

// The C library describes a frame as "file(symbol+offset) [address]".
ENFORCE_DETAIL_COLD inline void append_frame(std::string& text, char* frame) {
  char* open = std::strrchr(frame, '(');
  char* plus = open == nullptr ? nullptr : std::strchr(open, '+');
  if (plus != nullptr && plus != open + 1) {
    *open = *plus = '\0';
    const Freed name{abi::__cxa_demangle(open + 1, nullptr, nullptr, nullptr)};
    text.append(name.memory == nullptr ? open + 1 : static_cast<char*>(name.memory)).append(" in ");
  } else if (char* address = std::strstr(frame, " [0x")) {
    *address = '\0';
  }
  text += frame;
}

ENFORCE_DETAIL_COLD inline void append_backtrace(std::string& text) {
  constexpr int kMostFrames = 64;
  void* frames[kMostFrames];
  const int count = ::backtrace(frames, kMostFrames);
  const Freed symbols{static_cast<void*>(::backtrace_symbols(frames, count))};
  for (int index = 0; symbols.memory != nullptr && index < count; ++index) {
    char number[16];
    std::snprintf(number, sizeof number, "%s#%d ", index == 0 ? "" : "\n", index);
    append_frame(text.append(number), static_cast<char**>(symbols.memory)[index]);
  }
}

#else

inline void append_backtrace(std::string& text) { text = "This C library cannot walk the stack."; }

#endif

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
