#include "call.hpp"
#include "model/capture.hpp"
#include "model/graph.hpp"

namespace simulator::cuda_runtime {

EXPORTED int cudaStreamBeginCapture(Handle stream, int mode) {
  return call([&] { begin_capture(stream, capture_mode_numbered(mode)); });
}
PER_THREAD(cudaStreamBeginCapture, _ptsz, 2)

EXPORTED int cudaStreamEndCapture(Handle stream, Handle* graph) {
  store_if_asked(graph, nullptr);
  return call([&] { store_if_asked(graph, end_capture(stream)); });
}
PER_THREAD(cudaStreamEndCapture, _ptsz, 2)

EXPORTED int cudaStreamIsCapturing(Handle stream, int* state) {
  return answer(state, [&] { return capture_info(stream).state; });
}
PER_THREAD(cudaStreamIsCapturing, _ptsz, 2)

EXPORTED int cudaStreamGetCaptureInfo_v3(Handle stream, int* state, std::uint64_t* id,
                                         Handle* graph, void** dependencies, void** edges,
                                         std::size_t* count) {
  return answer(state, [&] {
    const auto info = capture_info(stream);
    store_if_asked(id, info.id);
    store_if_asked(graph, info.graph);
    store_if_asked(dependencies, nullptr);
    store_if_asked(edges, nullptr);
    store_if_asked(count, 0);
    return info.state;
  });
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

EXPORTED int cudaThreadExchangeStreamCaptureMode(int* mode) {
  return answer(mode, [&] { return exchange_capture_mode(*mode); });
}

EXPORTED int cudaGraphGetNodes(Handle graph, Handle* nodes, std::size_t* count) {
  return call([&] { list_nodes(graph, nodes, count); });
}

EXPORTED int cudaGraphDestroy(Handle graph) {
  return call([&] { destroy_graph(graph); });
}

EXPORTED int cudaGraphInstantiateWithFlags(Handle* instance, Handle graph,
                                           unsigned long long /*flags*/) {
  return answer(instance, [&] { return instantiate_graph(graph); });
}

EXPORTED int cudaGraphInstantiate(Handle* instance, Handle graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(instance, graph, flags);
}

EXPORTED int cudaGraphLaunch(Handle instance, Handle stream) {
  return call([&] { launch_instance(instance, stream); });
}
PER_THREAD(cudaGraphLaunch, _ptsz, 2)

EXPORTED int cudaGraphExecDestroy(Handle instance) {
  return call([&] { destroy_instance(instance); });
}

}  // namespace simulator::cuda_runtime
