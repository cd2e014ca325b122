// A type's name as a person writes it, with no need for RTTI or a complete type.
#pragma once

#include <string>
#include <string_view>

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// The compiler writes "... [with T = name]" or "... [T = name]".
inline std::string type_in_signature(std::string_view signature) {
  const std::size_t start = signature.find("T = ") + 4;
  std::string name(signature.substr(start, signature.rfind(']') - start));
  const auto replace = [&name](std::string_view spelling, std::string_view plain) {
    for (std::size_t at = 0; (at = name.find(spelling, at)) != std::string::npos;) {
      name.replace(at, spelling.size(), plain);
    }
  };
  replace("__cxx11::", "");
  replace("std::basic_string<char>", "std::string");
  return name;
}

template <class T>
const char* signature_with() {
  return __PRETTY_FUNCTION__;
}

template <class T>
std::string type_name() {
  return type_in_signature(signature_with<T>());
}

}  // namespace enforce::detail
#pragma GCC visibility pop
