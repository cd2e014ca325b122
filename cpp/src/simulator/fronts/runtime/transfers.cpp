#include "model/module.hpp"
#include "model/transfer.hpp"
#include "runtime.hpp"

namespace simulator::runtime {
namespace {

Copy between_peers(void* to, int to_device, const void* from, int from_device, std::size_t bytes) {
  device_at(to_device);
  device_at(from_device);
  return {to, from, bytes, Direction::device_to_device};
}

Direction direction_with_symbol(int kind, Direction from_or_to_host) {
  const Direction direction = direction_of(kind, nullptr, nullptr);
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

void copy_without_stream(const Copy& copy) {
  check_streamless_transfer();
  copy_and_wait(copy);
}

void fill_without_stream(const Fill& fill) {
  check_streamless_transfer();
  fill_in_stream(fill, nullptr);
}

}  // namespace

EXPORTED int API(Memcpy)(void* to, const void* from, std::size_t bytes, int kind) {
  return call([&] { copy_without_stream({to, from, bytes, direction_of(kind, to, from)}); });
}
API_PER_THREAD(Memcpy, _ptds, 4)

EXPORTED int API(MemcpyAsync)(void* to, const void* from, std::size_t bytes, int kind,
                              Handle stream) {
  return call([&] { copy_in_stream({to, from, bytes, direction_of(kind, to, from)}, stream); });
}
API_PER_THREAD(MemcpyAsync, _ptsz, 5)

EXPORTED int API(Memcpy2D)(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                           std::size_t width, std::size_t rows, int kind) {
  return call([&] {
    copy_without_stream(
        {to, from, width, direction_of(kind, to, from), rows, to_pitch, from_pitch});
  });
}
API_PER_THREAD(Memcpy2D, _ptds, 7)

EXPORTED int API(Memcpy2DAsync)(void* to, std::size_t to_pitch, const void* from,
                                std::size_t from_pitch, std::size_t width, std::size_t rows,
                                int kind, Handle stream) {
  return call([&] {
    copy_in_stream({to, from, width, direction_of(kind, to, from), rows, to_pitch, from_pitch},
                   stream);
  });
}
API_PER_THREAD(Memcpy2DAsync, _ptsz, 8)

EXPORTED int API(MemcpyPeer)(void* to, int to_device, const void* from, int from_device,
                             std::size_t bytes) {
  return call([&] { copy_without_stream(between_peers(to, to_device, from, from_device, bytes)); });
}

EXPORTED int API(MemcpyPeerAsync)(void* to, int to_device, const void* from, int from_device,
                                  std::size_t bytes, Handle stream) {
  return call(
      [&] { copy_in_stream(between_peers(to, to_device, from, from_device, bytes), stream); });
}

EXPORTED int API(MemcpyToSymbol)(const void* symbol, const void* from, std::size_t bytes,
                                 std::size_t offset, int kind) {
  return call([&] { copy_without_stream(to_symbol(symbol, from, bytes, offset, kind)); });
}
API_PER_THREAD(MemcpyToSymbol, _ptds, 5)

EXPORTED int API(MemcpyToSymbolAsync)(const void* symbol, const void* from, std::size_t bytes,
                                      std::size_t offset, int kind, Handle stream) {
  return call([&] { copy_in_stream(to_symbol(symbol, from, bytes, offset, kind), stream); });
}
API_PER_THREAD(MemcpyToSymbolAsync, _ptsz, 6)

EXPORTED int API(MemcpyFromSymbol)(void* to, const void* symbol, std::size_t bytes,
                                   std::size_t offset, int kind) {
  return call([&] { copy_without_stream(from_symbol(to, symbol, bytes, offset, kind)); });
}
API_PER_THREAD(MemcpyFromSymbol, _ptds, 5)

EXPORTED int API(MemcpyFromSymbolAsync)(void* to, const void* symbol, std::size_t bytes,
                                        std::size_t offset, int kind, Handle stream) {
  return call([&] { copy_in_stream(from_symbol(to, symbol, bytes, offset, kind), stream); });
}
API_PER_THREAD(MemcpyFromSymbolAsync, _ptsz, 6)

EXPORTED int API(GetSymbolAddress)(void** address, const void* symbol) {
  return answer(address, [&] { return part_of_variable(symbol, 0, 0); });
}

EXPORTED int API(GetSymbolSize)(std::size_t* bytes, const void* symbol) {
  return answer(bytes, [&] { return find_variable(symbol).bytes; });
}

EXPORTED int API(MemsetAsync)(void* to, unsigned value, std::size_t bytes, Handle stream) {
  return call([&] { fill_in_stream({to, value, bytes}, stream); });
}
API_PER_THREAD(MemsetAsync, _ptsz, 4)

EXPORTED int API(Memset)(void* to, unsigned value, std::size_t bytes) {
  return call([&] { fill_without_stream({to, value, bytes}); });
}
API_PER_THREAD(Memset, _ptds, 3)

EXPORTED int API(Memset2DAsync)(void* to, std::size_t pitch, unsigned value, std::size_t width,
                                std::size_t rows, Handle stream) {
  return call([&] { fill_in_stream({to, value, width, 1, rows, pitch}, stream); });
}
API_PER_THREAD(Memset2DAsync, _ptsz, 6)

EXPORTED int API(Memset2D)(void* to, std::size_t pitch, unsigned value, std::size_t width,
                           std::size_t rows) {
  return call([&] { fill_without_stream({to, value, width, 1, rows, pitch}); });
}
API_PER_THREAD(Memset2D, _ptds, 5)

}  // namespace simulator::runtime
