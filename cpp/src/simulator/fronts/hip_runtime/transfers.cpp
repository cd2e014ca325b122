#include "hip.hpp"
#include "model/memory.hpp"
#include "model/stream.hpp"

namespace simulator::runtime {

// HIP goes by where the memory is. The kind counts only if it knows neither end.
Direction direction_of(int kind, const void* to, const void* from) {
  const bool avoids_kernels = kind == hip_runtime::hipMemcpyDeviceToDeviceNoCU;
  const Direction given = avoids_kernels ? Direction::device_to_device : direction_numbered(kind);
  return block_at(to) != nullptr || block_at(from) != nullptr ? Direction::inferred : given;
}

void check_streamless_transfer() { hip_runtime::check_nothing_captures(Status::capture_implicit); }

}  // namespace simulator::runtime

namespace simulator::hip_runtime {

EXPORTED int hipMemcpy(void* to, const void* from, std::size_t bytes, int kind);
EXPORTED int hipMemcpyAsync(void* to, const void* from, std::size_t bytes, int kind, Handle stream);

EXPORTED int hipMemcpyWithStream(void* to, const void* from, std::size_t bytes, int kind,
                                 Handle stream) {
  return call([&] {
    copy_in_stream({to, from, bytes, runtime::direction_of(kind, to, from)}, stream);
    if (const auto queue = find_stream(stream); !queue->capture) wait_for(*queue);
  });
}

#define COPIES(way, kind)                                                           \
  EXPORTED int hipMemcpy##way(void* to, const void* from, std::size_t bytes) {      \
    return hipMemcpy(to, from, bytes, kind);                                        \
  }                                                                                 \
  EXPORTED int hipMemcpy##way##Async(void* to, const void* from, std::size_t bytes, \
                                     Handle stream) {                               \
    return hipMemcpyAsync(to, from, bytes, kind, stream);                           \
  }
COPIES(HtoD, hipMemcpyHostToDevice)
COPIES(DtoH, hipMemcpyDeviceToHost)
COPIES(DtoD, hipMemcpyDeviceToDevice)

#define FILLS(bits)                                                                            \
  EXPORTED int hipMemsetD##bits(void* to, std::uint##bits##_t value, std::size_t count) {      \
    return call([&] {                                                                          \
      runtime::check_streamless_transfer();                                                    \
      fill_in_stream({to, value, count, sizeof value}, nullptr);                               \
    });                                                                                        \
  }                                                                                            \
  EXPORTED int hipMemsetD##bits##Async(void* to, std::uint##bits##_t value, std::size_t count, \
                                       Handle stream) {                                        \
    return call([&] { fill_in_stream({to, value, count, sizeof value}, stream); });            \
  }
FILLS(8)
FILLS(16)
FILLS(32)

}  // namespace simulator::hip_runtime
