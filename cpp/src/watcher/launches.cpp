#include "launches.hpp"

#include <cstdlib>

#include "places.hpp"
#include "table.hpp"
#include "thread.hpp"

namespace watcher {
namespace {

constexpr std::size_t kMostKernels = 131072;
constexpr Word kStreamInConfig = 32;  // after the shapes and the shared bytes, for each vendor
constexpr Word kLegacyStream = 1;     // a name for the null stream
constexpr Word kThreadStream = 2;
constexpr int kDeviceToHost = 2;

struct Kernel {
  const char* name;
  bool is_copy;
};

Table<Kernel, kMostKernels> kernels;
HotTable<TextId, kMostKernels / 8> texts_of_kernels;
std::atomic<Word> launch_count;
Word oldest_pending = 1;
bool is_frozen;

// Registered names last as long as their kernels, and PyTorch has tens of thousands.
void name_kernel(Word handle, const char* name, bool must_copy) {
  if (handle == 0 || name == nullptr) return;
  const Kernel* before = kernels.find(handle);
  if (before != nullptr && before->is_copy && std::strcmp(before->name, name) == 0) return;
  char* replaced = before != nullptr && before->is_copy ? const_cast<char*>(before->name) : nullptr;
  char* copy = must_copy ? strdup(name) : nullptr;
  if (!kernels.put(handle, {must_copy ? copy : name, copy != nullptr})) std::free(copy);
  std::free(replaced);
  texts_of_kernels.erase(handle);
}

TextId text_of_kernel(Word handle) {
  if (const TextId* known = texts_of_kernels.find(handle)) return *known;
  const Kernel* kernel = kernels.find(handle);
  const bool has_room = 100 * journal_fullness() < static_cast<int>(Need::launch);
  if (kernel == nullptr || kernel->name == nullptr || !has_room) return 0;
  const TextId text = text_id(kernel->name);
  texts_of_kernels.put(handle, text);
  return text;
}

Word stream_meant(const Call& call, Word stream) {
  if (stream == 0 && call.role().has_thread_stream) return kThreadStream;
  return stream == kLegacyStream ? 0 : stream;
}

Word stream_of_launch(const Call& call) {
  switch (call.role().action) {
    case Action::launch_by_config:
      return at(call.argument(0) + kStreamInConfig);
    case Action::launch_graph:
      return call.argument(1);
    default:
      return call.argument(call.role().argument);
  }
}

bool is_covered_by(const Call& wait, const Tally::Launch& launch) {
  const Action action = wait.role().action;
  const bool is_on_device = launch.device == this_thread.device;
  if (action == Action::wait_for_device) return is_on_device;
  const Word stream = stream_meant(wait, action == Action::wait_for_stream ? wait.argument(0) : 0);
  if (launch.stream != stream) return false;
  if (stream == kThreadStream) return is_on_device && launch.thread == word_of(&this_thread);
  return stream != 0 || is_on_device;
}

Tally::Launch& slot_of(Word number) { return tally().launches[number % kMostLaunches]; }

}  // namespace

void note_kernel(const Call& call) {
  const Lock lock;
  const auto text = [&](unsigned number) {
    return reinterpret_cast<const char*>(call.argument(number));
  };
  if (call.role().action == Action::register_kernel) {
    name_kernel(call.argument(1), text(3), false);
  } else if (call.role().action == Action::find_kernel) {
    name_kernel(at(call.argument(0)), text(2), true);
  } else if (const Kernel* same = kernels.find(call.argument(1))) {
    name_kernel(at(call.argument(0)), same->name, same->is_copy);
  }
}

void note_launch(const Call& call) {
  const PlaceId place = place_of(call, Need::launch);
  const Action action = call.role().action;
  const Lock lock;
  if (is_frozen) return;
  const Word handle = call.argument(action == Action::launch_by_config ? 1 : 0);
  const TextId kernel =
      action == Action::launch_graph ? text_id("a graph") : text_of_kernel(handle);
  const Word number = launches_so_far() + 1;
  launch_count.store(number, std::memory_order_relaxed);
  if (slot_of(number).number != 0) note_loss(Loss::launches);
  const Word stream = stream_meant(call, stream_of_launch(call));
  slot_of(number) = {number, place, kernel, stream, this_thread.device, word_of(&this_thread)};
  if (number - oldest_pending == kMostLaunches) ++oldest_pending;
}

Word launches_so_far() { return launch_count.load(std::memory_order_relaxed); }

void note_wait(const Call& call, Word launches_before) {
  // Other copies may return before the stream's work is done.
  if (call.role().action == Action::copy &&
      (static_cast<int>(call.argument(3)) != kDeviceToHost || call.argument(2) == 0)) {
    return;
  }
  const Lock lock;
  if (is_frozen) return;
  for (Word number = oldest_pending; number <= launches_before; ++number) {
    if (is_covered_by(call, slot_of(number))) slot_of(number).number = 0;
    if (number == oldest_pending && slot_of(number).number == 0) ++oldest_pending;
  }
  if (oldest_pending > launches_so_far()) tally().losses[static_cast<int>(Loss::launches)] = 0;
}

void freeze_launches() {
  const Lock lock;
  is_frozen = true;
}

void forget_launches() {
  texts_of_kernels.clear();
  launch_count.store(0, std::memory_order_relaxed);
  oldest_pending = 1;
  is_frozen = false;
}

}  // namespace watcher
