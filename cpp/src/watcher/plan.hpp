// What the watcher is asked to do, in the file that `_watch/plan.py` writes.
#pragma once

#include "functions.hpp"

namespace watcher {

// To fail one call.
struct Order {
  const Function* function;
  Word nth;            // 0 never comes, and only has the places of the calls recorded
  Word fingerprint;    // of the place from which calls count, or 0 for all
  unsigned injection;  // which of the user's it is. One of those has an order for each symbol.
  int status;
};

constexpr unsigned kMostInjections = 64;

struct Orders {
  const Order* first;
  const Order* last;

  const Order* begin() const { return first; }
  const Order* end() const { return last; }
};

// Under the lock, before the record is open. The rest needs no lock afterwards.
void read_plan(const char* folder);

Orders orders();
bool has_order_for(const Function& function);
bool is_fatal(Library library, int status);
bool is_out_of_memory(Library library, int status);

}  // namespace watcher
