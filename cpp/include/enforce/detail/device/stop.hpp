// What a failed ENFORCE does in a kernel: one thread prints, and the kernel stops.
#pragma once

#include "../checks/compare.hpp"

#if ENFORCE_DETAIL_DEVICE_COMPILER

#include "report.hpp"

#if defined(__HIPCC__) || defined(__HIPCC_RTC__)
#define ENFORCE_DETAIL_ON_HIP 1
#else
#define ENFORCE_DETAIL_ON_HIP 0
#endif

// The device's own assert, which NDEBUG would take from <cassert>. It gives cudaErrorAssert.
#if !ENFORCE_DETAIL_ON_HIP && ENFORCE_DETAIL_HAS_HOST && defined(_WIN32)
// There the C library's takes wide strings, so this is the system call that it makes.
extern "C" __device__ void __assertfail(const char*, const char*, unsigned, const char*, size_t);
#elif !ENFORCE_DETAIL_ON_HIP && ENFORCE_DETAIL_HAS_HOST
extern "C" __host__ __device__ void __assert_fail(const char*, const char*, unsigned,
                                                  const char*) noexcept;
#endif

namespace enforce::detail::device {

__device__ ENFORCE_DETAIL_NO_INLINE inline void unpack_site() {
  const Site site = report().site;
  report().assertion = {site.arguments(), site.file(), static_cast<unsigned>(site.line())};
}

// Only functions that call nothing are out of line: any other would hold its way back in registers.
[[noreturn]] __device__ ENFORCE_DETAIL_INLINE void report_and_stop(bool is_first) {
  Report& failure = report();
#if ENFORCE_DETAIL_ON_HIP
#ifndef ENFORCE_NO_DEVICE_PRINTF
  if (is_first) print_report();
#endif
  if (is_first) atomicExch(&failure.state, Report::kPrinted);
  // A lane cannot leave its wavefront alone, so the others wait for the line, though not for ever.
  for (unsigned tries = 0; tries < (1U << 24U) && atomicOr(&failure.state, 0U) != Report::kPrinted;
       ++tries) {
  }
  __builtin_trap();
#else
  if (is_first) {
#ifndef ENFORCE_NO_DEVICE_PRINTF
    print_report();
#endif
    unpack_site();
    const auto& unpacked = failure.assertion;
#if ENFORCE_DETAIL_HAS_HOST && !defined(_WIN32)
    __assert_fail(unpacked.text, unpacked.file, unpacked.line, failure.site.function);
#else
    __assertfail(unpacked.text, unpacked.file, unpacked.line, failure.site.function, 1);
#endif
  }
  // The others only leave: a trap of theirs could end the kernel before the line is out.
  asm volatile("exit;");
  ENFORCE_DETAIL_UNREACHABLE();
#endif
}

__device__ ENFORCE_DETAIL_NO_INLINE inline void keep_part(Bits bits, Part::Tag tag) {
  Report& failure = report();
  if (failure.part_count < Report::kMostParts) failure.parts[failure.part_count] = {bits, tag};
  ++failure.part_count;
}

// Inlined and unrolled, so that the parts go from registers to the report with no stack between.
[[noreturn]] __device__ ENFORCE_DETAIL_INLINE void stop(Site site, const char* relation,
                                                        const Comparison* operands, Parts parts) {
  Report& failure = report();
  const bool is_first =
      atomicCAS(&failure.state, Report::kUnclaimed, Report::kPrinting) == Report::kUnclaimed;
  if (is_first) {
    failure.site = site;
    failure.relation = relation;
    failure.has_operands = operands != nullptr;
    if (operands != nullptr) {
      failure.operands[0] = {operands->a.bits, operands->a.tag};
      failure.operands[1] = {operands->b.bits, operands->b.tag};
    }
    ENFORCE_DETAIL_UNROLLED
    for (int index = 0; index < parts.last - parts.first; ++index) {
      const Part& part = parts.first[index];
      const bool is_leading_kind = index == 0 && part.tag == Part::Tag::kind;
      if (!is_leading_kind) keep_part(part.bits, part.tag);
    }
  }
  report_and_stop(is_first);
}

}  // namespace enforce::detail::device

#endif
