#include "model/capture.hpp"
#include "model/graph.hpp"
#include "runtime.hpp"

namespace simulator::runtime {

EXPORTED int API(StreamBeginCapture)(Handle stream, int mode) {
  return call([&] { begin_capture(stream, capture_mode_numbered(mode)); });
}
API_PER_THREAD(StreamBeginCapture, _ptsz, 2)

EXPORTED int API(StreamEndCapture)(Handle stream, Handle* graph) {
  store_if_asked(graph, nullptr);
  return call([&] { store_if_asked(graph, end_capture(stream)); });
}
API_PER_THREAD(StreamEndCapture, _ptsz, 2)

EXPORTED int API(StreamIsCapturing)(Handle stream, int* state) {
  return answer(state, [&] { return capture_info(stream).state; });
}
API_PER_THREAD(StreamIsCapturing, _ptsz, 2)

EXPORTED int API(ThreadExchangeStreamCaptureMode)(int* mode) {
  return answer(mode, [&] { return exchange_capture_mode(*mode); });
}

EXPORTED int API(GraphGetNodes)(Handle graph, Handle* nodes, std::size_t* count) {
  return call([&] { list_nodes(graph, nodes, count); });
}

EXPORTED int API(GraphDestroy)(Handle graph) {
  return call([&] { destroy_graph(graph); });
}

EXPORTED int API(GraphInstantiateWithFlags)(Handle* instance, Handle graph,
                                            unsigned long long /*flags*/) {
  return answer(instance, [&] { return instantiate_graph(graph); });
}

EXPORTED int API(GraphLaunch)(Handle instance, Handle stream) {
  return call([&] { launch_instance(instance, stream); });
}
API_PER_THREAD(GraphLaunch, _ptsz, 2)

EXPORTED int API(GraphExecDestroy)(Handle instance) {
  return call([&] { destroy_instance(instance); });
}

}  // namespace simulator::runtime
