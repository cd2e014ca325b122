// A failed ENFORCE_SOFT with no GPU: a unit whose "device" is host memory, on an idle runtime.
#pragma once

#include <cstdint>
#include <cstring>
#include <enforce/enforce.hpp>

namespace soft_failure {
namespace {

namespace detail = enforce::detail;

detail::SoftRecord device{};

int copy(void* host, std::size_t offset, std::size_t size, bool to_device, void* /*stream*/) {
  char* place = reinterpret_cast<char*>(&device) + offset;
  std::memcpy(to_device ? place : host, to_device ? host : place, size);
  return 0;
}

struct Idle {
  using Stream = void*;
  static constexpr detail::Runtime kRuntime{detail::Cuda::facts, [](void*) { return 0; },
                                            [] { return 0; }, [](void*) { return false; },
                                            [](int mode) { return mode; }};
};

// What a kernel does.
[[maybe_unused]] void record(int kind) {
  static const detail::SoftUnit unit(Idle::kRuntime, copy);
  device.write(ENFORCE_DETAIL_SITE("i < size"),
               detail::parts_of({static_cast<enforce::Kind>(kind), "index ", 7}));
  device.failures = device.ready = 1;
}

// What ENFORCE_STREAM_SUCCESS does.
[[maybe_unused]] void wait() { detail::check_stream<Idle>(0, ENFORCE_DETAIL_SITE(""), nullptr); }

[[maybe_unused]] void record_and_wait(std::int64_t kind) {
  record(static_cast<int>(kind));
  wait();
}

}  // namespace
}  // namespace soft_failure
