// Named cases in one program. `program NAME` runs one, so that each has a process of its own.
#pragma once

#ifndef _WIN32
#include <sys/wait.h>
#endif
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

namespace harness {

inline std::map<std::string, void (*)()>& cases() {
  static std::map<std::string, void (*)()> registered;
  return registered;
}

inline void expect(bool holds, const std::string& what, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: expected %s\n", file, line, what.c_str());
  std::_Exit(1);
}

inline void expect_text(const std::string& actual, const std::string& wanted, const char* file,
                        int line) {
  expect(actual == wanted, "\n" + wanted + "\nbut got\n" + actual, file, line);
}

inline void expect_in(const std::string& part, const std::string& text, const char* file,
                      int line) {
  expect(text.find(part) != std::string::npos, part + " in\n" + text, file, line);
}

template <class Error, class Body>
Error thrown(const Body& body, const char* file, int line) {
  try {
    body();
  } catch (const Error& error) {
    return error;
  }
  expect(false, "an exception", file, line);
  std::abort();
}

template <class Body>
std::string stderr_of(const Body& body) {
  std::FILE* file = std::tmpfile();
  const int real = dup(STDERR_FILENO);
  dup2(fileno(file), STDERR_FILENO);
  body();
  dup2(real, STDERR_FILENO);
  std::rewind(file);
  std::string text(4096, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

#ifndef _WIN32
template <class Body>
bool passes_in_child(const Body& body) {
  if (fork() == 0) {
    body();
    std::_Exit(0);
  }
  int status = -1;
  wait(&status);
  return status == 0;
}
#endif

}  // namespace harness

#define CASE(name)                                                                  \
  static void name();                                                               \
  static const bool name##_is_known = harness::cases().emplace(#name, name).second; \
  static void name()

#define EXPECT(...) \
  harness::expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

#define EXPECT_TEXT(actual, wanted) harness::expect_text(actual, wanted, __FILE__, __LINE__)
#define EXPECT_IN(part, text) harness::expect_in(part, text, __FILE__, __LINE__)

#define EXPECT_IN_CHILD(...) EXPECT(harness::passes_in_child([&] __VA_ARGS__))
#define STDERR_OF(...) harness::stderr_of([&] { __VA_ARGS__; })

// The exception that the statement throws, which must be of this class.
#define THROWN(Class, ...) harness::thrown<enforce::Class>([&] { __VA_ARGS__; }, __FILE__, __LINE__)

#define FAILS(name, call) \
  EXPECT_TEXT(THROWN(GpuError, ENFORCE_GPU_SUCCESS(call)).status_name(), #name)
