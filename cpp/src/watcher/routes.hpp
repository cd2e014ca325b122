// Which real function lies behind a door. A process may hold several copies of a library, so behind
// a named door that depends on who calls.
#pragma once

#include <atomic>

#include "doors.hpp"
#include "functions.hpp"

namespace watcher {

struct Route {
  const Function* function;
  Word real;  // 0 if no library defines it
  Role role;
  // It has been seen called, and no later call that succeeds is of interest.
  mutable std::atomic<std::uint8_t> is_quiet;  // 0 or 1, which is compared faster than a bool
  // Behind a named door: the addresses that it serves, and the route for other callers.
  Word first_caller;
  Word callers;
  const Route* next;
};

// NOLINTBEGIN(bugprone-dynamic-static-initializers): they are only declared here
#pragma GCC visibility push(hidden)
extern std::atomic<const Route*> routes_of_named_door[kMostFunctions];
extern Route route_of_spare_door[WATCHER_SPARE_DOORS];
#pragma GCC visibility pop
// NOLINTEND(bugprone-dynamic-static-initializers)

// `caller` is read in place, since the arguments leave no register to spare.
UNSANITIZED inline const Route* known_route(unsigned named_door, const volatile Word& caller) {
  const Route* route = routes_of_named_door[named_door].load(std::memory_order_acquire);
  while (route != nullptr && caller - route->first_caller >= route->callers) route = route->next;
  return route;
}

// Fills `route`, and keeps a copy for the next call if it can.
void find_route(unsigned named_door, Word caller, Route& route);

void let_be_quiet(const Route& route);
// From now on, every call is of interest.
void end_quiet();

// What to hand to a program that has looked `real` up.
Word door_to(const Function& function, Word real);

// The real function behind any door, for this caller.
Word behind(Word door, Word caller);

}  // namespace watcher
