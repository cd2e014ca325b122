// The code that reports a hard check on an AMD GPU, run on the host. These functions do as ROCm's
// do: a message is a format and its argument, and the host prints it once it is whole.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#define __device__

struct {
  unsigned x, y, z;
} const blockIdx{3, 0, 0}, threadIdx{15, 0, 0};

unsigned atomicOr(unsigned* at, unsigned value) { return __sync_fetch_and_or(at, value); }
unsigned atomicExch(unsigned* at, unsigned value) { return __sync_lock_test_and_set(at, value); }
unsigned atomicCAS(unsigned* at, unsigned expected, unsigned value) {
  return __sync_val_compare_and_swap(at, expected, value);
}

std::string format;
std::uint64_t open_message = 0;

std::uint64_t advance(std::uint64_t message, bool is_right) {
  if (message != open_message || !is_right) std::abort();
  return ++open_message;
}

std::uint64_t __ockl_fprintf_stderr_begin() { return advance(open_message, format.empty()); }

template <class Value>
void finish(Value value) {
  std::fprintf(stderr, format.c_str(), value);
  format.clear();
}

std::uint64_t __ockl_fprintf_append_string_n(std::uint64_t message, const char* text,
                                             std::uint64_t bytes, std::uint32_t is_last) {
  const bool is_right = bytes == std::strlen(text) + 1 && (is_last != 0) == (format == "%s");
  if (is_last != 0) {
    finish(text);
  } else {
    format = text;
  }
  return advance(message, is_right);
}

std::uint64_t __ockl_fprintf_append_args(std::uint64_t message, std::uint32_t count,
                                         std::uint64_t value, int, int, int, int, int, int,
                                         std::uint32_t is_last) {
  double real = 0;
  std::memcpy(&real, &value, sizeof real);
  if (format.back() == 'g') {
    finish(real);
  } else {
    finish(value);
  }
  return advance(message, count == 1 && is_last != 0);
}

#include <enforce/device.hpp>

int main(int count, char**) {
  ENFORCE_LT(count, -2, 0.5F, ' ', 0.1, " ", true, "", " 100%s ", ~0U);
}
