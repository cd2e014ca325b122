#include "model/launch.hpp"
#include "runtime.hpp"

namespace simulator::runtime {

EXPORTED int API(FuncSetCacheConfig)(const void* kernel, int /*wish*/) {
  return call([&] { find_kernel(kernel); });
}

EXPORTED int API(OccupancyMaxActiveBlocksPerMultiprocessor)(int* blocks, const void* kernel,
                                                            int threads, std::size_t shared_bytes) {
  return answer(blocks, [&] { return blocks_per_processor(kernel, threads, shared_bytes); });
}

EXPORTED int API(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(
    int* blocks, const void* kernel, int threads, std::size_t shared_bytes, unsigned /*flags*/) {
  return API(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, kernel, threads, shared_bytes);
}

}  // namespace simulator::runtime
