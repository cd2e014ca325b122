#include "hip.hpp"
#include "model/event.hpp"
#include "model/graph.hpp"
#include "model/stream.hpp"

namespace simulator::hip_runtime {

constexpr int kLowPriority = 1, kHighPriority = -1;

EXPORTED int hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call([&] {
    store_if_asked(least, kLowPriority);
    store_if_asked(greatest, kHighPriority);
  });
}

EXPORTED int hipStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  return answer(stream, [&] {
    Handle created = create_stream(flags);
    find_stream(created)->priority = std::clamp(priority, kHighPriority, kLowPriority);
    return created;
  });
}

EXPORTED int hipStreamGetFlags(Handle stream, unsigned* flags) {
  return answer(flags, [&] {
    require(stream != nullptr || this_thread().has_own_default_stream);
    return !find_stream(stream)->is_blocking;
  });
}
PER_THREAD(hipStreamGetFlags, _spt, 2)

// It has no status, and gives -1 for what is no stream.
EXPORTED int hipGetStreamDeviceId(Handle stream) {
  int device = -1;
  enter([&] { device = find_stream(stream)->context->device->index; });
  return device;
}

EXPORTED int hipStreamSynchronize(Handle stream) {
  return call([&] {
    // Unlike CUDA's, a wait for the legacy stream spoils no capture.
    if (const auto queue = find_stream(stream); queue->is_legacy) {
      wait_for(*queue);
    } else {
      synchronize_stream(stream);
    }
  });
}
PER_THREAD(hipStreamSynchronize, _spt, 1)

EXPORTED int hipEventCreateWithFlags(Handle* event, unsigned flags) {
  return answer(event, [&] {
    constexpr unsigned kFences = unsigned{hipEventDisableSystemFence} |
                                 unsigned{hipEventReleaseToDevice} |
                                 unsigned{hipEventReleaseToSystem};
    require(__builtin_popcount(flags & kFences) <= 1);
    return create_event(flags & ~kFences);
  });
}

EXPORTED int hipStreamGetCaptureInfo_v2(Handle stream, int* state, std::uint64_t* id, Handle* graph,
                                        void** dependencies, std::size_t* count) {
  return answer(state,
                [&] { return store_capture(stream, id, graph, dependencies, nullptr, count); });
}
PER_THREAD(hipStreamGetCaptureInfo_v2, _spt, 6)

EXPORTED int hipStreamGetCaptureInfo(Handle stream, int* state, std::uint64_t* id) {
  return hipStreamGetCaptureInfo_v2(stream, state, id, nullptr, nullptr, nullptr);
}
PER_THREAD(hipStreamGetCaptureInfo, _spt, 3)

EXPORTED int hipGraphInstantiate(Handle* instance, Handle graph, Handle* /*failed_node*/,
                                 char* /*log*/, std::size_t /*log_bytes*/) {
  return answer(instance, [&] { return instantiate_graph(graph); });
}

}  // namespace simulator::hip_runtime
