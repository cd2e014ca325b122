#include "failures.hpp"

#include <ctime>

#include "injection.hpp"
#include "places.hpp"
#include "table.hpp"

namespace watcher {
namespace {

constexpr int kNotReady = 600;  // in CUDA and in HIP, and neither keeps it as the last error

Table<FailureId, kMostFailures> failures;
FailureId last_failure;

Word now() {
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  return static_cast<Word>(time.tv_sec) * 1'000'000'000 + static_cast<Word>(time.tv_nsec);
}

}  // namespace

FailureId note_failure(const Call& call, int status, bool is_injected) {
  const PlaceId place = place_of(call, Need::failure);
  const Function& function = call.function();
  const Function* outer = this_thread.inside;
  const LastError& slot = this_thread.last_error;
  const bool is_handed_back = call.role().reads_last_error() && slot.status == status;
  const FailureId origin = is_handed_back ? slot.origin : 0;
  const bool is_stale = origin != 0 && slot.is_stale;
  const Word key =
      hash_of(word_of(&function), place, status, word_of(outer), origin, is_stale, is_injected);

  const Lock lock;
  if (failures.find(key) == nullptr) {
    if (last_failure + 1 == kMostFailures) {
      note_loss(Loss::failures);
      return 0;
    }
    failures.put(key, ++last_failure);
    add_line("failure", last_failure, function.symbol, name_of(function.library),
             Word{static_cast<unsigned>(status)}, place, outer != nullptr ? outer->symbol : "",
             origin, Word{is_stale}, Word{is_injected});
  }
  const FailureId id = *failures.find(key);
  Tally::Failure& counted = tally().failures[id];
  counted.last_time = now();
  if (counted.count++ == 0) counted.first_time = counted.last_time;
  return id;
}

void follow_last_error(const Call& call, int status, FailureId failure, bool is_injected) {
  if (!call.function().sets_last_error()) return;
  LastError& slot = this_thread.last_error;
  if (call.role().reads_last_error()) {
    if (call.role().action == Action::take_last_error || status == 0) slot = {};
  } else if (status != 0 && status != kNotReady) {
    slot = {status, failure, false, is_injected, is_injected && success_erases_last_error(call)};
  } else if (slot.is_erased_by_success) {
    slot = {};
  } else if (call.role().is_work) {
    slot.is_stale = true;
  }
  this_thread.needs_every_call = slot.status != 0 && (!slot.is_stale || slot.is_injected);
}

void forget_failures() {
  failures.clear();
  last_failure = 0;
}

}  // namespace watcher
