// Where the doors lead. An entry takes every register that can hold an argument, and passes them on
// with a copy of the top of the stack, so one entry serves functions of any signature.
#include "call.hpp"
#include "stacks.hpp"
#include "thread.hpp"

#define PARAMETERS                                                                       \
  Word w0, Word w1, Word w2, Word w3, Word w4, Word w5, double f0, double f1, double f2, \
      double f3, double f4, double f5, double f6, double f7
#define WORDS w0, w1, w2, w3, w4, w5
#define FLOATS f0, f1, f2, f3, f4, f5, f6, f7
#define INLINED UNSANITIZED __attribute__((always_inline)) inline

namespace watcher {
namespace {

template <unsigned count>
struct OnStack {
  Word words[count];
};

template <unsigned count>
INLINED int call_real(PARAMETERS, const Route& route, const Word* stack) {
  const auto real = reinterpret_cast<int (*)(PARAMETERS, OnStack<count>)>(route.real);
  const Function* outer = this_thread.inside;
  this_thread.inside = route.function;
  const int status = real(WORDS, FLOATS, *reinterpret_cast<const OnStack<count>*>(stack));
  this_thread.inside = outer;
  return status;
}

template <unsigned count>
UNSANITIZED int make(const Call& call) {
  if (call.route.real == 0) return not_initialized(call.function().library);
  const auto& [WORDS] = call.registers;
  const auto& [FLOATS] = call.floats;
  const unsigned readable = readable_words(call.stack, count);
  if (readable == count) return call_real<count>(WORDS, FLOATS, call.route, call.stack);
  OnStack<count> padded{};
  for (unsigned each = 0; each < readable; ++each) padded.words[each] = call.stack[each];
  return call_real<count>(WORDS, FLOATS, call.route, padded.words);
}

// These two are out of line, so that the usual call need not put its arguments aside.
template <unsigned count>
__attribute__((noinline)) int pass_with_care(PARAMETERS, const Route& route, const Word* stack) {
  return watch({route, stack, {WORDS}, {FLOATS}, make<count>});
}

template <unsigned count>
__attribute__((noinline)) int pass_for_first_time(PARAMETERS, const Word* stack) {
  Route route{};
  const Call call{route, stack, {WORDS}, {FLOATS}, make<count>};
  find_route(this_thread.door, call.caller(), route);
  return watch(call);
}

// The copy is longer than the arguments, and a coroutine's stack may end just above them. This errs
// towards yes, to be quick.
template <unsigned count>
INLINED bool may_leave_page(const Word* stack) {
  constexpr Word kReach = count <= 8 ? 64 : count <= 32 ? 256 : 512;
  static_assert(sizeof(OnStack<count>) <= kReach);
  return ((word_of(stack + count) - 1) & (kPage - kReach)) == 0;
}

template <unsigned count>
INLINED int pass(PARAMETERS, const Route& route, const Word* stack) {
  // Unless it is quiet and this thread does not need it, in one comparison.
  if (route.is_quiet.load(std::memory_order_relaxed) <= this_thread.needs_every_call ||
      may_leave_page<count>(stack)) {
    return pass_with_care<count>(WORDS, FLOATS, route, stack);
  }
  const int status = call_real<count>(WORDS, FLOATS, route, stack);
  if (status != 0) watch_failure(route, stack, status);
  return status;
}

template <unsigned count>
INLINED int pass_by_name(PARAMETERS, const Word* stack) {
  const Route* route = known_route(this_thread.door, stack[-1]);
  if (route == nullptr) return pass_for_first_time<count>(WORDS, FLOATS, stack);
  return pass<count>(WORDS, FLOATS, *route, stack);
}

template <unsigned count>
UNSANITIZED int enter_by_spare_door(PARAMETERS, OnStack<count> stack) {
  return pass<count>(WORDS, FLOATS, route_of_spare_door[this_thread.door], stack.words);
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): doors.S jumps to these
extern "C" UNSANITIZED int watcher_named_entry_6(PARAMETERS, OnStack<6> stack) {
  return pass_by_name<6>(WORDS, FLOATS, stack.words);
}

extern "C" UNSANITIZED int watcher_named_entry_20(PARAMETERS, OnStack<20> stack) {
  return pass_by_name<20>(WORDS, FLOATS, stack.words);
}

extern "C" UNSANITIZED int watcher_named_entry_48(PARAMETERS, OnStack<48> stack) {
  return pass_by_name<48>(WORDS, FLOATS, stack.words);
}
// NOLINTEND(misc-use-internal-linkage)

Word spare_entry(unsigned stack_words) {
  if (stack_words == 6) return word_of(enter_by_spare_door<6>);
  return stack_words == 20 ? word_of(enter_by_spare_door<20>) : word_of(enter_by_spare_door<48>);
}

}  // namespace watcher
