#include "call.hpp"
#include "model/module.hpp"
#include "model/transfer.hpp"

namespace simulator::cuda_runtime {
namespace {

Copy between_peers(void* to, int to_device, const void* from, int from_device, std::size_t bytes) {
  device_at(to_device);
  device_at(from_device);
  return {to, from, bytes, Direction::device_to_device};
}

Direction direction_with_symbol(int kind, Direction from_or_to_host) {
  const Direction direction = direction_numbered(kind);
  require(direction == from_or_to_host || direction >= Direction::device_to_device,
          Status::invalid_direction);
  return direction;
}

Copy to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
               int kind) {
  return {part_of_variable(symbol, offset, bytes), from, bytes,
          direction_with_symbol(kind, Direction::host_to_device)};
}

Copy from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset, int kind) {
  return {to, part_of_variable(symbol, offset, bytes), bytes,
          direction_with_symbol(kind, Direction::device_to_host)};
}

}  // namespace

EXPORTED int cudaMemcpy(void* to, const void* from, std::size_t bytes, int kind) {
  return call([&] { copy_and_wait({to, from, bytes, direction_numbered(kind)}); });
}
PER_THREAD(cudaMemcpy, _ptds, 4)

EXPORTED int cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, int kind,
                             Handle stream) {
  return call([&] { copy_in_stream({to, from, bytes, direction_numbered(kind)}, stream); });
}
PER_THREAD(cudaMemcpyAsync, _ptsz, 5)

EXPORTED int cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                          std::size_t width, std::size_t rows, int kind) {
  return call([&] {
    copy_and_wait({to, from, width, direction_numbered(kind), rows, to_pitch, from_pitch});
  });
}
PER_THREAD(cudaMemcpy2D, _ptds, 7)

EXPORTED int cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                               std::size_t from_pitch, std::size_t width, std::size_t rows,
                               int kind, Handle stream) {
  return call([&] {
    copy_in_stream({to, from, width, direction_numbered(kind), rows, to_pitch, from_pitch}, stream);
  });
}
PER_THREAD(cudaMemcpy2DAsync, _ptsz, 8)

EXPORTED int cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                            std::size_t bytes) {
  return call([&] { copy_and_wait(between_peers(to, to_device, from, from_device, bytes)); });
}

EXPORTED int cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                 std::size_t bytes, Handle stream) {
  return call(
      [&] { copy_in_stream(between_peers(to, to_device, from, from_device, bytes), stream); });
}

EXPORTED int cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                                std::size_t offset, int kind) {
  return call([&] { copy_and_wait(to_symbol(symbol, from, bytes, offset, kind)); });
}
PER_THREAD(cudaMemcpyToSymbol, _ptds, 5)

EXPORTED int cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                     std::size_t offset, int kind, Handle stream) {
  return call([&] { copy_in_stream(to_symbol(symbol, from, bytes, offset, kind), stream); });
}
PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz, 6)

EXPORTED int cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes,
                                  std::size_t offset, int kind) {
  return call([&] { copy_and_wait(from_symbol(to, symbol, bytes, offset, kind)); });
}
PER_THREAD(cudaMemcpyFromSymbol, _ptds, 5)

EXPORTED int cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                       std::size_t offset, int kind, Handle stream) {
  return call([&] { copy_in_stream(from_symbol(to, symbol, bytes, offset, kind), stream); });
}
PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz, 6)

EXPORTED int cudaGetSymbolAddress(void** address, const void* symbol) {
  return answer(address, [&] { return part_of_variable(symbol, 0, 0); });
}

EXPORTED int cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return answer(bytes, [&] { return find_variable(symbol).bytes; });
}

EXPORTED int cudaMemsetAsync(void* to, unsigned value, std::size_t bytes, Handle stream) {
  return call([&] { fill_in_stream({to, value, bytes}, stream); });
}
PER_THREAD(cudaMemsetAsync, _ptsz, 4)

EXPORTED int cudaMemset(void* to, unsigned value, std::size_t bytes) {
  return cudaMemsetAsync(to, value, bytes, nullptr);
}
PER_THREAD(cudaMemset, _ptds, 3)

EXPORTED int cudaMemset2DAsync(void* to, std::size_t pitch, unsigned value, std::size_t width,
                               std::size_t rows, Handle stream) {
  return call([&] { fill_in_stream({to, value, width, 1, rows, pitch}, stream); });
}
PER_THREAD(cudaMemset2DAsync, _ptsz, 6)

EXPORTED int cudaMemset2D(void* to, std::size_t pitch, unsigned value, std::size_t width,
                          std::size_t rows) {
  return cudaMemset2DAsync(to, pitch, value, width, rows, nullptr);
}
PER_THREAD(cudaMemset2D, _ptds, 5)

}  // namespace simulator::cuda_runtime
