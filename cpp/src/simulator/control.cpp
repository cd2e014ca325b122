// What the `simulated_gpu` fixture calls.
#include "fronts/front.hpp"
#include "model/capture.hpp"
#include "model/faults.hpp"
#include "model/ledger.hpp"
#include "model/memory.hpp"
#include "model/settings.hpp"
#include "model/virtual_memory.hpp"

using namespace simulator;

EXPORTED std::size_t enforce_simulator_memory() {
  std::size_t bytes = 0;
  enter([&] { bytes = settings().memory; });
  return bytes;
}

// The cards become this process's own, so that tests in other processes cannot disturb this one.
EXPORTED void enforce_simulator_set_memory(std::size_t bytes) {
  enter([&] {
    settings().memory = bytes;
    settings().shares_cards = false;
  });
}

EXPORTED std::size_t enforce_simulator_allocated() {
  std::size_t bytes = 0;
  enter([&] { bytes = bytes_taken(); });
  return bytes;
}

EXPORTED void enforce_simulator_plan_fault(const char* kernel, int status, int is_fatal) {
  enter([&] {
    settings().faults.push_back({kernel, static_cast<Status>(status), is_fatal != 0, true});
  });
}

// Allocations, streams and events stay valid, since a framework may still hold them.
EXPORTED void enforce_simulator_reset() {
  enter([] {
    auto faults = std::move(settings().faults);
    for (; !faults.empty() && faults.back().is_for_one_test; faults.pop_back()) {
      tell_if_unmatched(faults.back());
    }
    settings() = Settings();
    settings().faults = std::move(faults);
    this_thread().last_error = Status::ok;
    if (!is_started()) return;
    abandon_captures(nullptr);
    abandon_work(nullptr);
    forgive_memory();
    forgive_physical();
    for (auto& device : devices()) {
      device.fault = Status::ok;
      device.is_fault_known = false;
    }
  });
}
