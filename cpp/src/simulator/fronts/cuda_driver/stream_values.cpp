// A stream that waits for a word of memory, or writes one.
#include "call.hpp"
#include "model/memory.hpp"
#include "model/stream.hpp"
#include "model/transfer.hpp"

namespace simulator::cuda_driver {
namespace {

bool has_arrived(std::uint32_t found, std::uint32_t wanted, unsigned comparison) {
  switch (comparison) {
    case CU_STREAM_WAIT_VALUE_GEQ:
      return static_cast<std::int32_t>(found - wanted) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ:
      return found == wanted;
    case CU_STREAM_WAIT_VALUE_AND:
      return (found & wanted) != 0;
    default:
      return ~(found | wanted) != 0;
  }
}

}  // namespace

EXPORTED int cuStreamWaitValue32_v2(Handle stream, const std::uint32_t* word, std::uint32_t wanted,
                                    unsigned comparison) {
  return call([&] {
    const auto queue = find_stream(stream);
    const auto is_there = [=] { return is_reachable(word, sizeof *word); };
    require(is_there() && comparison <= CU_STREAM_WAIT_VALUE_NOR);
    Task task{[=] { return is_there() ? Status::ok : Status::illegal_address; }};
    task.may_run = [=] {
      return !is_there() ||
             has_arrived(__atomic_load_n(word, __ATOMIC_ACQUIRE), wanted, comparison);
    };
    submit(queue, std::move(task));
  });
}
PER_THREAD(cuStreamWaitValue32_v2, _ptsz, 4)

EXPORTED int cuStreamWriteValue32_v2(Handle stream, void* word, std::uint32_t value,
                                     unsigned /*flags*/) {
  return call([&] { fill_in_stream({word, value, 1, sizeof value}, stream); });
}
PER_THREAD(cuStreamWriteValue32_v2, _ptsz, 4)

}  // namespace simulator::cuda_driver
