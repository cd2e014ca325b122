#include "status.hpp"

#include <cstdarg>
#include <cstdio>
#include <set>

#include "process.hpp"

namespace simulator {

void refuse(Status status) { throw Refusal({status, {}}); }

void refuse(Status status, const char* reason, ...) {
  char text[256];
  va_list values;
  va_start(values, reason);
  std::vsnprintf(text, sizeof text, reason, values);
  va_end(values);
  throw Refusal({status, text});
}

void say_once(const std::string& line) {
  struct Said : std::set<std::string> {};
  if (the<Said>().insert(line).second) std::fprintf(stderr, "enforce: %s\n", line.c_str());
}

void not_modelled(const char* what) {
  say_once(std::string("the simulated GPU does not model ") + what +
           ", which fails as not supported.");
  refuse(Status::not_supported);
}

}  // namespace simulator
