#include "routes.hpp"

#include "loader.hpp"
#include "record.hpp"
#include "table.hpp"
#include "thread.hpp"

watcher::Word watcher_entry_of_spare_door[WATCHER_SPARE_DOORS];

namespace watcher {

std::atomic<const Route*> routes_of_named_door[kMostFunctions];
Route route_of_spare_door[WATCHER_SPARE_DOORS];

namespace {

constexpr std::size_t kMostNamedRoutes = 16384;

Route named_routes[kMostNamedRoutes];
std::size_t named_routes_used;
Table<unsigned, WATCHER_SPARE_DOORS> spare_doors;  // by function and address
unsigned spare_doors_used;
bool has_quiet_ended;

void lead(Route& route, const Function& function, Word real) {
  route.function = &function;
  route.real = real;
  route.role = role_of(function);
}

}  // namespace

void find_route(unsigned named_door, Word caller, Route& route) {
  const KeepErrno keep;
  const Function& function = function_at(named_door);
  lead(route, function, linked_definition(function.symbol, caller));
  if (route.real == 0 || this_thread.holds_lock) return;
  const Object object = object_at(caller);
  const Lock lock;
  if (named_routes_used == kMostNamedRoutes) return;
  Route& kept = named_routes[named_routes_used++];
  lead(kept, function, route.real);
  // Code that was made at run time is in no object.
  kept.first_caller = object.path != nullptr ? object.begin : caller;
  kept.callers = object.path != nullptr ? object.end - object.begin : 1;
  kept.next = routes_of_named_door[named_door].load(std::memory_order_relaxed);
  routes_of_named_door[named_door].store(&kept, std::memory_order_release);
}

void let_be_quiet(const Route& route) {
  if (route.is_quiet.load(std::memory_order_relaxed) != 0) return;
  const Lock lock;
  route.is_quiet = has_quiet_ended ? 0 : 1;
}

void end_quiet() {
  const Lock lock;
  has_quiet_ended = true;
  for (std::size_t each = 0; each < named_routes_used; ++each) named_routes[each].is_quiet = 0;
  for (unsigned each = 0; each < spare_doors_used; ++each) route_of_spare_door[each].is_quiet = 0;
}

Word door_to(const Function& function, Word real) {
  if (real == 0 || is_door(real)) return real;
  const Lock lock;
  const Word key = hash_of(word_of(&function), real);
  if (spare_doors.find(key) == nullptr) {
    if (!spare_doors.put(key, spare_doors_used)) {
      note_loss(Loss::functions);
      return real;
    }
    lead(route_of_spare_door[spare_doors_used], function, real);
    watcher_entry_of_spare_door[spare_doors_used++] = spare_entry(function.stack_words);
  }
  return word_of(watcher_spare_doors) + Word{*spare_doors.find(key)} * WATCHER_DOOR_SIZE;
}

Word behind(Word door, Word caller) {
  if (door >= word_of(watcher_spare_doors)) {
    return route_of_spare_door[(door - word_of(watcher_spare_doors)) / WATCHER_DOOR_SIZE].real;
  }
  const std::size_t number = (door - word_of(watcher_named_doors)) / WATCHER_DOOR_SIZE;
  return linked_definition(function_at(number).symbol, caller);
}

}  // namespace watcher
