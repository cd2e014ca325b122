#include "call.hpp"
#include "model/transfer.hpp"

namespace simulator::cuda_driver {

EXPORTED int cuMemcpy(void* to, const void* from, std::size_t bytes) {
  return call([&] { copy_and_wait({to, from, bytes, Direction::inferred}); });
}
PER_THREAD(cuMemcpy, _ptds, 3)

EXPORTED int cuMemcpyAsync(void* to, const void* from, std::size_t bytes, Handle stream) {
  return call([&] { copy_in_stream({to, from, bytes, Direction::inferred}, stream); });
}
PER_THREAD(cuMemcpyAsync, _ptsz, 4)

EXPORTED int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
  return call([&] { copy_and_wait({to, from, bytes, Direction::host_to_device}); });
}
PER_THREAD(cuMemcpyHtoD_v2, _ptds, 3)

EXPORTED int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t bytes, Handle stream) {
  return call([&] { copy_in_stream({to, from, bytes, Direction::host_to_device}, stream); });
}
PER_THREAD(cuMemcpyHtoDAsync_v2, _ptsz, 4)

EXPORTED int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) {
  return call([&] { copy_and_wait({to, from, bytes, Direction::device_to_host}); });
}
PER_THREAD(cuMemcpyDtoH_v2, _ptds, 3)

EXPORTED int cuMemcpyDtoHAsync_v2(void* to, const void* from, std::size_t bytes, Handle stream) {
  return call([&] { copy_in_stream({to, from, bytes, Direction::device_to_host}, stream); });
}
PER_THREAD(cuMemcpyDtoHAsync_v2, _ptsz, 4)

EXPORTED int cuMemcpyDtoD_v2(void* to, const void* from, std::size_t bytes) {
  return call([&] { copy_and_wait({to, from, bytes, Direction::device_to_device}); });
}
PER_THREAD(cuMemcpyDtoD_v2, _ptds, 3)

EXPORTED int cuMemcpyDtoDAsync_v2(void* to, const void* from, std::size_t bytes, Handle stream) {
  return call([&] { copy_in_stream({to, from, bytes, Direction::device_to_device}, stream); });
}
PER_THREAD(cuMemcpyDtoDAsync_v2, _ptsz, 4)

EXPORTED int cuMemsetD8_v2(void* to, std::uint8_t value, std::size_t count) {
  return call([&] { fill_in_stream({to, value, count, sizeof value}, nullptr); });
}
PER_THREAD(cuMemsetD8_v2, _ptds, 3)

EXPORTED int cuMemsetD8Async(void* to, std::uint8_t value, std::size_t count, Handle stream) {
  return call([&] { fill_in_stream({to, value, count, sizeof value}, stream); });
}
PER_THREAD(cuMemsetD8Async, _ptsz, 4)

EXPORTED int cuMemsetD16_v2(void* to, std::uint16_t value, std::size_t count) {
  return call([&] { fill_in_stream({to, value, count, sizeof value}, nullptr); });
}
PER_THREAD(cuMemsetD16_v2, _ptds, 3)

EXPORTED int cuMemsetD16Async(void* to, std::uint16_t value, std::size_t count, Handle stream) {
  return call([&] { fill_in_stream({to, value, count, sizeof value}, stream); });
}
PER_THREAD(cuMemsetD16Async, _ptsz, 4)

EXPORTED int cuMemsetD32_v2(void* to, std::uint32_t value, std::size_t count) {
  return call([&] { fill_in_stream({to, value, count, sizeof value}, nullptr); });
}
PER_THREAD(cuMemsetD32_v2, _ptds, 3)

EXPORTED int cuMemsetD32Async(void* to, std::uint32_t value, std::size_t count, Handle stream) {
  return call([&] { fill_in_stream({to, value, count, sizeof value}, stream); });
}
PER_THREAD(cuMemsetD32Async, _ptsz, 4)

}  // namespace simulator::cuda_driver
