#include "memory.hpp"

#include <algorithm>

#include "places.hpp"
#include "table.hpp"

namespace watcher {
namespace {

constexpr std::size_t kMostAllocations = 131072;

Table<Allocation, kMostAllocations> allocations;

Word bytes_asked(const Call& call) {
  switch (call.role().action) {
    case Action::allocate_rows:
      return call.argument(2) * call.argument(3);
    case Action::allocate_box:
      return call.argument(6) * call.argument(7) * call.argument(8);
    case Action::allocate_array:
      return 0;
    default:
      return call.argument(1);
  }
}

Allocation take_under_lock(Word handle) {
  const Allocation* found = allocations.find(handle);
  if (found == nullptr) return {};
  const Allocation taken = *found;
  allocations.erase(handle);
  Tally::Memory& live = tally().live[taken.place];
  live = {live.bytes - taken.bytes, live.count - 1};
  return taken;
}

}  // namespace

bool is_retry(const Call& call) {
  const Refusal& refusal = this_thread.refusal;
  return refusal.function == &call.function() && refusal.is_noticed &&
         refusal.bytes == bytes_asked(call);
}

void note_allocation(const Call& call) {
  Refusal& refusal = this_thread.refusal;
  if (is_retry(call)) {
    const Lock lock;
    for (unsigned each = 0; each < refusal.tries; ++each) {
      ++tally().failures[refusal.failures[each]].retried;
    }
  }
  refusal = {};
  const Word first = call.argument(0);
  const Word handle = call.role().action == Action::pin || first == 0 ? first : at(first);
  if (handle != 0) put_allocation(handle, {place_of(call, Need::allocation), bytes_asked(call)});
}

void note_refusal(const Call& call, FailureId failure) {
  Refusal& refusal = this_thread.refusal;
  if (!is_retry(call)) refusal.tries = 0;
  refusal.function = &call.function();
  refusal.bytes = bytes_asked(call);
  refusal.caller = call.caller();
  refusal.is_noticed = false;
  if (refusal.tries < Refusal::kMostTries) refusal.failures[refusal.tries++] = failure;
}

Allocation take_allocation(Word handle) {
  const Lock lock;
  return take_under_lock(handle);
}

void put_allocation(Word handle, const Allocation& allocation) {
  const Lock lock;
  take_under_lock(handle);  // it was freed in a way that the watcher does not know
  if (allocation.place == 0 || !allocations.put(handle, allocation)) {
    note_loss(Loss::allocations);
    return;
  }
  Tally::Memory& live = tally().live[allocation.place];
  live = {live.bytes + allocation.bytes, live.count + 1};
}

void note_out_of_memory() {
  const Lock lock;
  std::copy_n(tally().live, last_place() + 1, tally().live_when_out);
}

void forget_allocations() {
  allocations.clear();
  std::fill_n(tally().live, last_place() + 1, Tally::Memory{});
}

}  // namespace watcher
