#include "lookups.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <initializer_list>

#include "loader.hpp"
#include "places.hpp"
#include "process.hpp"
#include "thread.hpp"

namespace watcher {
namespace {

constexpr Word kPerThreadStream = 2;  // among the flags of each vendor's look-up

// The system's, or that of another preloaded library.
UNSANITIZED Dlsym next_dlsym() {
  static void* known;
  void* found = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (found == nullptr) {
    found = system_dlsym()(RTLD_NEXT, "dlsym");
    __atomic_store_n(&known, found, __ATOMIC_RELAXED);
  }
  return reinterpret_cast<Dlsym>(found);
}

// Whoever fetches this may be a copy of the runtime, whose own calls pass through no door.
void note_if_runtime(const Function& function, Word caller) {
  if (std::strcmp(function.symbol, "cuInit") != 0 || this_thread.inside != nullptr) return;
  const KeepErrno keep;
  const Object object = object_at(caller);
  start_process();
  const Lock lock;
  if (object.path != nullptr) add_line("driver_user", text_of_path(object));
}

void* look_up(void* handle, const char* symbol) {
  const Word caller = word_of(__builtin_return_address(0));
  Word found = word_of(next_dlsym()(handle, symbol));
  if (word_of(watcher_named_doors) <= found && found < word_of(watcher_spare_doors)) {
    // Our own export must not pass for a library that is not there. The last look sets dlerror.
    const Word local = handle == RTLD_DEFAULT ? local_definition(symbol, caller) : 0;
    found = word_of(system_dlsym()(RTLD_NEXT, symbol));
    if (found == 0 && local != 0) {
      found = local;
      dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own
    }
  }
  if (found == 0 || this_thread.is_unwatched()) return reinterpret_cast<void*>(found);
  const Function& function = *find_function(symbol);
  note_if_runtime(function, caller);
  return reinterpret_cast<void*>(door_to(function, found));
}

const Function* find_per_thread_function(const char* name) {
  for (const char* suffix : {"_ptsz", "_ptds", "_v2_ptsz", "_v2_ptds", "_spt"}) {
    char symbol[128];
    std::snprintf(symbol, sizeof symbol, "%s%s", name, suffix);
    if (const Function* function = find_function(symbol)) return function;
  }
  return find_function(name);
}

}  // namespace

void replace_found_function(const Call& call) {
  const char* name = &at<const char>(call.argument(0));
  const Word flags = call.argument(call.role().argument);
  const bool is_per_thread = flags == 0 ? call.role().has_thread_stream : flags == kPerThreadStream;
  const Function* function = is_per_thread ? find_per_thread_function(name) : find_function(name);
  if (function == nullptr) return;
  note_if_runtime(*function, call.caller());
  Word& found = at(call.argument(1));
  found = door_to(*function, found);
}

// Only interposers ask for RTLD_NEXT, and they are passing on a call that is seen anyway.
// NOLINTNEXTLINE(misc-use-internal-linkage): doors.S calls it
extern "C" UNSANITIZED Dlsym watcher_choose_dlsym(void* handle, const char* symbol) {
  if (handle == RTLD_NEXT) return next_dlsym();
  return find_function(symbol) != nullptr ? look_up : next_dlsym();
}

}  // namespace watcher

// Programs find a vendor's folder by asking where one of its functions lies.
extern "C" __attribute__((visibility("default"))) int dladdr(const void* address,
                                                             Dl_info* info) noexcept {
  using namespace watcher;
  using Dladdr = int (*)(const void*, Dl_info*);
  static std::atomic<Dladdr> next;
  if (next == nullptr) next = reinterpret_cast<Dladdr>(system_dlsym()(RTLD_NEXT, "dladdr"));
  const Word asked = word_of(address);
  const Word real = is_door(asked) ? behind(asked, word_of(__builtin_return_address(0))) : 0;
  return next.load()(real != 0 ? reinterpret_cast<const void*>(real) : address, info);
}
