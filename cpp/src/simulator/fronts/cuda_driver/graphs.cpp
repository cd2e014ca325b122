#include "call.hpp"
#include "model/capture.hpp"
#include "model/graph.hpp"

namespace simulator::cuda_driver {

EXPORTED int cuStreamBeginCapture_v2(Handle stream, int mode) {
  return call([&] { begin_capture(stream, capture_mode_numbered(mode)); });
}
PER_THREAD(cuStreamBeginCapture_v2, _ptsz, 2)

EXPORTED int cuStreamEndCapture(Handle stream, Handle* graph) {
  store_if_asked(graph, nullptr);
  return call([&] { store_if_asked(graph, end_capture(stream)); });
}
PER_THREAD(cuStreamEndCapture, _ptsz, 2)

EXPORTED int cuStreamIsCapturing(Handle stream, int* state) {
  return answer(state, [&] { return capture_info(stream).state; });
}
PER_THREAD(cuStreamIsCapturing, _ptsz, 2)

EXPORTED int cuStreamGetCaptureInfo_v3(Handle stream, int* state, std::uint64_t* id, Handle* graph,
                                       void** dependencies, void** edges, std::size_t* count) {
  return answer(state,
                [&] { return store_capture(stream, id, graph, dependencies, edges, count); });
}
PER_THREAD(cuStreamGetCaptureInfo_v3, _ptsz, 7)

EXPORTED int cuStreamGetCaptureInfo_v2(Handle stream, int* state, std::uint64_t* id, Handle* graph,
                                       void** dependencies, std::size_t* count) {
  return cuStreamGetCaptureInfo_v3(stream, state, id, graph, dependencies, nullptr, count);
}
PER_THREAD(cuStreamGetCaptureInfo_v2, _ptsz, 6)

EXPORTED int cuThreadExchangeStreamCaptureMode(int* mode) {
  return answer(mode, [&] { return exchange_capture_mode(*mode); });
}

EXPORTED int cuGraphGetNodes(Handle graph, Handle* nodes, std::size_t* count) {
  return call([&] { list_nodes(graph, nodes, count); });
}

EXPORTED int cuGraphDestroy(Handle graph) {
  return call([&] { destroy_graph(graph); });
}

EXPORTED int cuGraphInstantiateWithFlags(Handle* instance, Handle graph,
                                         unsigned long long /*flags*/) {
  return answer(instance, [&] { return instantiate_graph(graph); });
}

EXPORTED int cuGraphLaunch(Handle instance, Handle stream) {
  return call([&] { launch_instance(instance, stream); });
}
PER_THREAD(cuGraphLaunch, _ptsz, 2)

EXPORTED int cuGraphExecDestroy(Handle instance) {
  return call([&] { destroy_instance(instance); });
}

}  // namespace simulator::cuda_driver
