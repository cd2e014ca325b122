// The line that a failed ENFORCE prints from a kernel.
//
// A kernel is given the registers and the stack of its worst path. So the thread that reports keeps
// everything in device memory, and works on one piece of the line at a time.
#pragma once

#include "../base/part.hpp"
#include "../base/site.hpp"

#if defined(__HIPCC__) && ENFORCE_DETAIL_HAS_HOST
#include <hip/hip_runtime.h>
#elif ENFORCE_DETAIL_HAS_HOST
#include <cstdio>
#endif

namespace enforce::detail::device {

struct Piece {
  Bits bits;
  Part::Tag tag;
};

struct Report {
  enum : unsigned { kUnclaimed, kPrinting, kPrinted };
  static constexpr int kMostParts = 32;
  static constexpr Size kLongestArgument = 500;

  unsigned state;
  Site site;
  const char* relation;  // null for ENFORCE_THROW, which has no condition
  bool has_operands;
  Piece operands[2];
  int part_count;
  Piece parts[kMostParts];

  struct {
    const char* text;
    const char* file;
    unsigned line;
  } assertion;

  int step;
  Piece piece;
  char arguments[2][kLongestArgument + 1];
};

__device__ inline Report& report() {
  static Report instance;
  return instance;
}

__device__ ENFORCE_DETAIL_INLINE Piece text(const char* words) {
  return {reinterpret_cast<Bits>(words), Part::Tag::string};
}

__device__ ENFORCE_DETAIL_INLINE Piece number(unsigned value) {
  return {value, Part::Tag::unsigned_integer};
}

__device__ ENFORCE_DETAIL_INLINE Piece argument(int index) {
  const Span written = report().site.argument(index);
  char* copy = report().arguments[index];
  ENFORCE_DETAIL_ROLLED
  for (Size at = 0; at < written.size && at < Report::kLongestArgument; ++at)
    *copy++ = written.data[at];
  *copy = '\0';
  return text(report().arguments[index]);
}

constexpr int kOwnPieces = 24;

// Gives a null string after the last.
__device__ ENFORCE_DETAIL_INLINE Piece piece_at(int step) {
  const Report& failure = report();
  const bool has_condition = failure.relation != nullptr;
  // clang-format off
  switch (step) {
    case 0: return text("enforce: device check failed at ");
    case 1: return text(failure.site.file());
    case 2: return text(":");
    case 3: return number(static_cast<unsigned>(failure.site.line()));
    case 4: return text(", block (");
    case 5: return number(blockIdx.x);
    case 7: return number(blockIdx.y);
    case 9: return number(blockIdx.z);
    case 10: return text("), thread (");
    case 11: return number(threadIdx.x);
    case 13: return number(threadIdx.y);
    case 15: return number(threadIdx.z);
    case 6: case 8: case 12: case 14: return text(", ");
    case 16: return text(has_condition ? "): Expected " : ")");
    case 17: case 19: return (step == 17 ? has_condition : failure.has_operands) ? argument((step - 17) / 2) : text("");
    case 18: return text(has_condition ? failure.relation : "");
    case 20: case 22: return text(!failure.has_operands ? "" : step == 20 ? ", got " : " vs ");
    case 21: case 23: return failure.has_operands ? failure.operands[(step - 21) / 2] : text("");
    case kOwnPieces: return text(failure.part_count == 0 ? "" : ": ");
    default: break;
  }
  // clang-format on
  const int index = step - kOwnPieces - 1;
  if (index >= failure.part_count || index > Report::kMostParts) return text(nullptr);
  return index == Report::kMostParts ? text("...") : failure.parts[index];
}

// Puts the next piece in the report, and gives its format, or null at the end of the line.
__device__ ENFORCE_DETAIL_NO_INLINE inline const char* next_format() {
  Piece& piece = report().piece;
  piece = piece_at(report().step++);
  if (piece.tag == Part::Tag::object) piece = text("<unprintable>");
  if (piece.tag == Part::Tag::boolean) piece = text(piece.bits == 0 ? "false" : "true");
  switch (piece.tag) {
    case Part::Tag::character:
      return "%c";
    case Part::Tag::signed_integer:
      return "%lld";
    case Part::Tag::single_precision:
      return "%.9g";
    case Part::Tag::double_precision:
      return "%.17g";
    case Part::Tag::address:
      return "0x%llx";
    case Part::Tag::string:
      if (piece.bits == 0) return nullptr;
      return *reinterpret_cast<const char*>(piece.bits) == '\0' ? "" : "%s";
    default:
      return "%llu";
  }
}

#if defined(__CUDA_ARCH__) && !defined(__clang__)

// printf would copy its argument to the stack. This is the system call that it makes, which takes
// any generic address. The plain printf below has the compiler declare it.
__device__ ENFORCE_DETAIL_INLINE void print(const char* format, const Piece& piece) {
  asm volatile(
      "{ .param .b64 text; .param .b64 values; .param .b32 result;\n"
      "  st.param.b64 [text], %0; st.param.b64 [values], %1;\n"
      "  call (result), vprintf, (text, values); }" ::"l"(format),
      "l"(&piece.bits)
      : "memory");
}

#elif defined(__AMDGCN__)

// ROCm gives a device's printf to the host's stdout and never flushes it, so the abort that follows
// a trap would lose the line. This is how HIP's own assert reaches stderr.
__device__ ENFORCE_DETAIL_INLINE Bits append(Bits message, const char* words, bool is_last) {
  Bits bytes = 1;
  while (words[bytes - 1] != '\0') ++bytes;
  return __ockl_fprintf_append_string_n(message, words, bytes, is_last);
}

__device__ ENFORCE_DETAIL_NO_INLINE inline void print(const char* format, const Piece& piece) {
  const Bits message = append(__ockl_fprintf_stderr_begin(), format, false);
  if (piece.tag == Part::Tag::string) {
    append(message, reinterpret_cast<const char*>(piece.bits), true);
  } else {
    __ockl_fprintf_append_args(message, 1, piece.bits, 0, 0, 0, 0, 0, 0, true);
  }
}

#else

// Clang reads a format as it compiles, to learn which arguments are strings.
__device__ ENFORCE_DETAIL_NO_INLINE inline void print(const char* /*format*/, const Piece& piece) {
  double real = 0;
  ENFORCE_DETAIL_MEMCPY(&real, &piece.bits, sizeof real);
  switch (piece.tag) {
    case Part::Tag::character:
      printf("%c", static_cast<int>(piece.bits));
      break;
    case Part::Tag::signed_integer:
      printf("%lld", static_cast<long long>(piece.bits));
      break;
    case Part::Tag::single_precision:
      printf("%.9g", real);
      break;
    case Part::Tag::double_precision:
      printf("%.17g", real);
      break;
    case Part::Tag::address:
      printf("0x%llx", piece.bits);
      break;
    case Part::Tag::string:
      printf("%s", reinterpret_cast<const char*>(piece.bits));
      break;
    default:
      printf("%llu", piece.bits);
  }
}

#endif

__device__ ENFORCE_DETAIL_INLINE void print_report() {
  ENFORCE_DETAIL_ROLLED
  while (const char* format = next_format()) {
    if (*format != '\0') print(format, report().piece);
  }
#ifdef __AMDGCN__
  print("%s", text("\n"));
#else
  printf("\n");
#endif
}

}  // namespace enforce::detail::device
