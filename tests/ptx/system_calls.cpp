// The functions that the driver gives to kernels.
#include <cstdio>

#include "operations.hpp"
#include "thread.hpp"

namespace ptx {
namespace {

std::string text_at(Thread& thread, Bits address) {
  std::string text;
  while (const char each = *thread.reach(address++, 1)) text += each;
  return text;
}

// Each value lies at the next multiple of its size.
template <class Value>
Value next_value(Thread& thread, Bits& address) {
  Value value;
  address = (address + sizeof value - 1) / sizeof value * sizeof value;
  std::memcpy(&value, thread.reach(address, sizeof value), sizeof value);
  address += sizeof value;
  return value;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
void print_one(Thread& thread, const std::string& conversion, Bits& values) {
  const auto has = [&](const char* any) {
    return conversion.find_first_of(any) != std::string::npos;
  };
  const char* format = conversion.c_str();
  if (conversion == "%%") {
    std::putchar('%');
  } else if (has("*")) {
    not_known(conversion);
  } else if (has("s")) {
    std::printf(format, text_at(thread, next_value<Bits>(thread, values)).c_str());
  } else if (has("aAeEfgG")) {
    std::printf(format, next_value<double>(thread, values));
  } else if (has("lp")) {
    std::printf(format, next_value<Bits>(thread, values));
  } else {
    std::printf(format, next_value<unsigned>(thread, values));
  }
}
#pragma GCC diagnostic pop

void print(Thread& thread, const std::vector<Bits>& arguments) {
  const std::string format = text_at(thread, arguments[0]);
  Bits values = arguments[1];
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      std::putchar(format[at]);
      continue;
    }
    const std::size_t last = format.find_first_of("%cdiouxXpaAeEfgGs", at + 1);
    if (last == std::string::npos) not_known(format);
    print_one(thread, format.substr(at, last - at + 1), values);
    at = last;
  }
  std::fflush(stdout);
}

// The other threads go on, as those that are already running do on a card.
void fail_assertion(Thread& thread, const std::vector<Bits>& arguments) {
  const auto& [in_block, block_size, block, grid_size] = thread.place;
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
               text_at(thread, arguments[1]).c_str(), static_cast<unsigned>(arguments[2]),
               text_at(thread, arguments[3]).c_str(), block[0], block[1], block[2], in_block[0],
               in_block[1], in_block[2], text_at(thread, arguments[0]).c_str());
  thread.grid.has_asserted = true;
  thread.exit();
}

}  // namespace

SystemCall system_call_named(const std::string& name) {
  if (name == "vprintf") return print;
  if (name == "__assertfail") return fail_assertion;
  not_known(name);
}

}  // namespace ptx
