// What a failed ENFORCE does in a kernel: one thread prints, and the kernel stops.
#pragma once

#include "../checks/compare.hpp"

#if ENFORCE_DETAIL_DEVICE_COMPILER

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#else
// The device's own assert, which NDEBUG would take from <cassert>. It gives cudaErrorAssert.
extern "C" __host__ __device__ void __assert_fail(const char*, const char*, unsigned,
                                                  const char*) noexcept;
#endif

namespace enforce::detail::device {

__device__ __attribute__((noinline)) inline void print(const Part& part) {
  switch (part.tag) {
    case Part::Tag::object:
      printf("<unprintable>");
      break;
    case Part::Tag::boolean:
      printf("%s", part.bits == 0 ? "false" : "true");
      break;
    case Part::Tag::character:
      printf("%c", static_cast<int>(part.bits));
      break;
    case Part::Tag::signed_integer:
      printf("%lld", static_cast<long long>(part.bits));
      break;
    case Part::Tag::kind:
    case Part::Tag::unsigned_integer:
      printf("%llu", static_cast<unsigned long long>(part.bits));
      break;
    case Part::Tag::single_precision:
      printf("%.9g", part.real);
      break;
    case Part::Tag::double_precision:
      printf("%.17g", part.real);
      break;
    case Part::Tag::address:
      printf("0x%llx", static_cast<unsigned long long>(part.bits));
      break;
    case Part::Tag::string:
      printf("%s", part.c_string());
      break;
  }
}

// The printing thread works from device memory, since whatever it held in registers across a
// printf would be added to the register count of every kernel that has a check.
struct Report {
  enum : unsigned { kUnclaimed, kPrinting, kPrinted };

  unsigned state;
  Site site;
  const char* relation;
  const Part* operands;  // null, or the two sides of a comparison
  const Part* next_part;
  const Part* last_part;
  const char* next_character;
  const char* last_character;
};

__device__ inline Report& report() {
  static Report instance;
  return instance;
}

__device__ __attribute__((noinline)) inline void print_argument(int index) {
  const Span text = report().site.argument(index);
  report().next_character = text.data;
  report().last_character = text.data + text.size;
  while (report().next_character != report().last_character)
    printf("%c", *report().next_character++);
}

__device__ inline void print_report() {
  Report& failure = report();
  printf("enforce: device check failed at %s:%d", failure.site.file(), failure.site.line());
  printf(", block (%u, %u, %u)", unsigned{blockIdx.x}, unsigned{blockIdx.y}, unsigned{blockIdx.z});
  printf(", thread (%u, %u, %u): Expected ", unsigned{threadIdx.x}, unsigned{threadIdx.y},
         unsigned{threadIdx.z});
  print_argument(0);
  printf("%s", failure.relation);
  if (failure.operands != nullptr) {
    print_argument(1);
    printf(", got ");
    print(failure.operands[0]);
    printf(" vs ");
    print(failure.operands[1]);
  }
  if (failure.next_part != failure.last_part) printf(": ");
  while (failure.next_part != failure.last_part) print(*failure.next_part++);
  printf("\n");
}

[[noreturn]] __device__ __attribute__((noinline)) inline void stop(Site site, const char* relation,
                                                                   const Part* operands,
                                                                   Parts parts) {
  Report& failure = report();
  const bool is_first =
      atomicCAS(&failure.state, Report::kUnclaimed, Report::kPrinting) == Report::kUnclaimed;
  if (is_first) {
    parts.take_kind(Kind::precondition);
    failure.site = site;
    failure.relation = relation;
    failure.operands = operands;
    failure.next_part = parts.first;
    failure.last_part = parts.last;
    print_report();
  }
#ifdef __HIPCC__
  // A lane cannot leave its wavefront alone, so the others wait for the line, though not for ever.
  if (is_first) atomicExch(&failure.state, Report::kPrinted);
  for (unsigned tries = 0; tries < (1U << 24U) && atomicOr(&failure.state, 0U) != Report::kPrinted;
       ++tries) {
  }
  __builtin_trap();
#else
  if (is_first)
    __assert_fail(failure.site.arguments(), failure.site.file(),
                  static_cast<unsigned>(failure.site.line()), failure.site.function);
  // The others only leave: a trap of theirs could end the kernel before the line is out.
  asm volatile("exit;");
  __builtin_unreachable();
#endif
}

}  // namespace enforce::detail::device

#endif
