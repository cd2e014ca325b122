#include "call.hpp"

#include "failures.hpp"
#include "injection.hpp"
#include "launches.hpp"
#include "lookups.hpp"
#include "memory.hpp"
#include "plan.hpp"
#include "process.hpp"

namespace watcher {
namespace {

struct Before {
  int injected_status;
  Word launches;
  Allocation freed;
};

Before prepare(const Call& call) {
  const KeepErrno keep;
  note_library(call.function().library);
  const bool is_plain = call.role().action == Action::none || call.role().reads_last_error();
  if (is_plain && !has_order_for(call.function())) let_be_quiet(call.route);
  const bool is_release = call.role().action == Action::release;
  const Allocation freed = is_release ? take_allocation(call.argument(0)) : Allocation{};
  return {status_to_inject(call), launches_so_far(), freed};
}

void after_success(const Call& call, const Before& before) {
  if (call.role().is_allocation()) note_allocation(call);
  if (call.role().is_launch()) note_launch(call);
  switch (call.role().action) {
    case Action::release_all: {
      const Lock lock;
      forget_allocations();
      break;
    }
    case Action::wait_for_device:
    case Action::wait_for_stream:
    case Action::copy:
    case Action::copy_to_host:
      note_wait(call, before.launches);
      break;
    case Action::choose_device:
      this_thread.device = static_cast<std::uint32_t>(call.argument(0));  // half a context will do
      break;
    case Action::find_kernel:
    case Action::convert_kernel:
      note_kernel(call);
      break;
    case Action::find_function:
      replace_found_function(call);
      break;
    default:
      break;
  }
}

void after_failure(const Call& call, int status, bool is_injected) {
  const Function& function = call.function();
  const FailureId failure = note_failure(call, status, is_injected);
  if (call.role().is_allocation()) note_refusal(call, failure);
  if (call.role().action == Action::take_last_error) this_thread.refusal.is_noticed = true;
  if (function.is_runtime_or_driver() && is_fatal(function.library, status)) freeze_launches();
  if (is_out_of_memory(function.library, status) && !call.role().reads_last_error()) {
    note_out_of_memory();
  }
  follow_last_error(call, status, failure, is_injected);
}

// A runtime that is unloading refuses a free, though the program has done its part.
bool is_unloading(int status) { return status == 4; }

}  // namespace

int watch(const Call& call) {
  if (this_thread.is_unwatched()) return call.make(call);
  const Action action = call.role().action;
  // Loading a library registers its kernels, which is no use of the GPU.
  if (action == Action::register_kernel) {
    note_kernel(call);
    return call.make(call);
  }

  const Before before = prepare(call);
  const bool is_injected = before.injected_status != 0;
  int status = is_injected ? before.injected_status : call.make(call);
  // The real slot has never heard of an injected failure.
  if (const LastError& slot = this_thread.last_error; slot.is_injected && !is_injected &&
                                                      call.role().reads_last_error() &&
                                                      !is_fatal(call.function().library, status)) {
    status = slot.status;
  }

  const KeepErrno keep;
  if (action == Action::release) this_thread.refusal.is_noticed = true;
  if (status == 0) {
    after_success(call, before);
    follow_last_error(call, 0, 0, false);
    return 0;
  }
  if (before.freed.place != 0 && !is_unloading(status)) {
    put_allocation(call.argument(0), before.freed);
  }
  after_failure(call, status, is_injected);
  return status;
}

void watch_failure(const Route& route, const Word* stack, int status) {
  if (this_thread.is_unwatched()) return;
  const KeepErrno keep;
  note_library(route.function->library);
  after_failure({route, stack, {}, {}, nullptr}, status, false);
}

}  // namespace watcher
