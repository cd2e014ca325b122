#include "stacks.hpp"

#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <iterator>

#include "table.hpp"
#include "thread.hpp"

namespace watcher {
namespace {

constexpr std::size_t kMostRemembered = 16384;
constexpr int kMostCompared = 64;

struct Remembered {
  const Remembered* earlier;  // with the same top and the same caller
  NativeStack stack;
};

Remembered remembered[kMostRemembered];
std::size_t remembered_count;
HotTable<const Remembered*, kMostRemembered> latest;

UNSANITIZED Word address_in(const Word* top, std::uint32_t slot) { return (top - 1)[slot]; }

Word key_of(const Word* top) { return hash_of(word_of(top), address_in(top, 0)); }

// In order, since each address shows that the next slot lies in a live frame.
UNSANITIZED bool is_in_place(const Word* top, const NativeStack& stack) {
  for (unsigned each = 0; each < stack.count; ++each) {
    if (address_in(top, stack.slots[each]) != stack.addresses[each]) return false;
  }
  return true;
}

struct Unwinding {
  const Word* top;
  NativeStack& stack;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* data) {
  auto& [top, stack] = *static_cast<Unwinding*>(data);
  int was_interrupted = 0;
  const Word address = _Unwind_GetIPInfo(frame, &was_interrupted);
  // What a signal interrupted may lie on another stack.
  if (address == 0 || was_interrupted != 0) return _URC_END_OF_STACK;
  const Word above_address = _Unwind_GetCFA(frame);
  if (above_address < word_of(top)) return _URC_NO_REASON;  // the watcher's own
  const Word slot = (above_address - word_of(top)) / sizeof(Word);
  if (slot > UINT16_MAX) return _URC_END_OF_STACK;
  stack.slots[stack.count] = static_cast<std::uint16_t>(slot);
  stack.addresses[stack.count++] = address;
  stack.hash = mixed(stack.hash, address);
  return stack.count < NativeStack::kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

unsigned readable_words(const Word* top, unsigned count) {
  const Word page = word_of(top + count - 1) & ~(kPage - 1);
  Word& known = this_thread.pages_of_stack[page / kPage % std::size(this_thread.pages_of_stack)];
  if (page < word_of(top) || page == known) return count;
  // The kernel reads the set of signals before it refuses the request, which changes nothing.
  const KeepErrno keep;
  syscall(SYS_rt_sigprocmask, -1, page, nullptr, sizeof(Word));
  if (errno == EFAULT) return static_cast<unsigned>((page - word_of(top)) / sizeof(Word));
  known = page;
  return count;
}

void unwind(const Word* top, NativeStack& stack) {
  stack.hash = 0;
  stack.count = 0;
  Unwinding unwinding{top, stack};
  const NoFork no_fork;
  _Unwind_Backtrace(add_frame, &unwinding);
}

void remember(const Word* top, const NativeStack& stack) {
  if (remembered_count == kMostRemembered) {
    latest.clear();
    remembered_count = 0;
  }
  const Remembered* const* earlier = latest.find(key_of(top));
  Remembered& added = remembered[remembered_count++];
  added = {earlier != nullptr ? *earlier : nullptr, stack};
  latest.put(key_of(top), &added);
}

const NativeStack* recall(const Word* top) {
  const Remembered* const* found = latest.find(key_of(top));
  const Remembered* each = found != nullptr ? *found : nullptr;
  for (int compared = 0; each != nullptr && compared < kMostCompared; ++compared) {
    if (is_in_place(top, each->stack)) return &each->stack;
    each = each->earlier;
  }
  return nullptr;
}

}  // namespace watcher
