#include "injection.hpp"

#include "crashes.hpp"
#include "memory.hpp"
#include "places.hpp"
#include "plan.hpp"
#include "process.hpp"
#include "thread.hpp"

namespace watcher {

namespace {

// PyTorch tries three times. A program that tries for ever must not seem to hang.
constexpr unsigned kMostRefusedTries = 4;
constexpr int kRocm7 = 70'000'000;

std::atomic<int> injected_fault;  // which every later call that needs the device gives
Word calls_counted[kMostInjections];

const Order* order_that_is_due(const Call& call) {
  if (!has_order_for(call.function())) return nullptr;
  const PlaceId place = place_of(call, Need::allocation);
  const Lock lock;
  const Order* due = nullptr;
  for (const Order& order : orders()) {
    if (order.function != &call.function()) continue;
    if (order.fingerprint != 0 && order.fingerprint != fingerprint_of(place)) continue;
    if (++calls_counted[order.injection] == order.nth && due == nullptr) due = &order;
  }
  if (due == nullptr) return nullptr;
  add_line("injected", due->injection);
  if (due->fingerprint != 0) mark_crashes(folder());  // only a sweep names a place
  return due;
}

}  // namespace

int status_to_inject(const Call& call) {
  const int fault = injected_fault.load(std::memory_order_relaxed);
  if (fault != 0 && call.role().needs_device) return fault;

  Refusal& refusal = this_thread.refusal;
  // A place is short of memory for an allocator's next tries too, or no program would be tested.
  if (refusal.injected_status != 0 && is_retry(call) && refusal.caller == call.caller() &&
      refusal.tries < kMostRefusedTries) {
    return refusal.injected_status;
  }
  const Order* order = order_that_is_due(call);
  if (call.role().is_allocation()) {
    refusal.injected_status = order != nullptr && order->fingerprint != 0 ? order->status : 0;
  }
  if (order == nullptr) return 0;
  if (call.function().is_runtime_or_driver() && is_fatal(call.function().library, order->status)) {
    injected_fault.store(order->status, std::memory_order_relaxed);
    end_quiet();
  }
  return order->status;
}

bool success_erases_last_error(const Call& call) {
  if (call.function().library != Library::hip) return false;
  const Word get_version = linked_definition("hipRuntimeGetVersion", call.caller());
  int version = 0;
  return get_version != 0 && reinterpret_cast<int (*)(int*)>(get_version)(&version) == 0 &&
         version < kRocm7;
}

void forget_injections() { std::memset(calls_counted, 0, sizeof calls_counted); }

}  // namespace watcher
