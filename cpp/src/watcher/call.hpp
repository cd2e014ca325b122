// One call of a vendor's function, while it is being made.
#pragma once

#include "routes.hpp"

namespace watcher {

constexpr unsigned kWordsInRegisters = 6;

struct Call {
  const Route& route;
  const Word* stack;  // the arguments that are on the stack. Below them lies the return address.
  Word registers[kWordsInRegisters];
  double floats[8];
  int (*make)(const Call& call);  // passes the arguments to the real function

  const Function& function() const { return *route.function; }
  const Role& role() const { return route.role; }
  UNSANITIZED Word caller() const { return stack[-1]; }
  UNSANITIZED Word argument(unsigned number) const {
    return number < kWordsInRegisters ? registers[number] : stack[number - kWordsInRegisters];
  }
};

// Makes the call or fails it, records what is of interest, and gives its status.
int watch(const Call& call);

// For a call that went straight to the real function, and failed. Its arguments are gone.
void watch_failure(const Route& route, const Word* stack, int status);

}  // namespace watcher
