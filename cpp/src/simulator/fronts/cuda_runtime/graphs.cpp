#include "call.hpp"
#include "model/capture.hpp"
#include "model/graph.hpp"

namespace simulator::cuda_runtime {

EXPORTED int cudaStreamGetCaptureInfo_v3(Handle stream, int* state, std::uint64_t* id,
                                         Handle* graph, void** dependencies, void** edges,
                                         std::size_t* count) {
  return answer(state,
                [&] { return store_capture(stream, id, graph, dependencies, edges, count); });
}
PER_THREAD(cudaStreamGetCaptureInfo_v3, _ptsz, 7)

EXPORTED int cudaStreamGetCaptureInfo_v2(Handle stream, int* state, std::uint64_t* id,
                                         Handle* graph, void** dependencies, std::size_t* count) {
  return cudaStreamGetCaptureInfo_v3(stream, state, id, graph, dependencies, nullptr, count);
}
PER_THREAD(cudaStreamGetCaptureInfo_v2, _ptsz, 6)

// CUDA 13's name for the third version.
EXPORTED int cudaStreamGetCaptureInfo(Handle stream, int* state, std::uint64_t* id, Handle* graph,
                                      void** dependencies, void** edges, std::size_t* count) {
  return cudaStreamGetCaptureInfo_v3(stream, state, id, graph, dependencies, edges, count);
}
PER_THREAD(cudaStreamGetCaptureInfo, _ptsz, 7)

EXPORTED int cudaGraphInstantiate(Handle* instance, Handle graph, unsigned long long /*flags*/) {
  return answer(instance, [&] { return instantiate_graph(graph); });
}

}  // namespace simulator::cuda_runtime
