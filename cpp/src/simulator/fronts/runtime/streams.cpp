#include "model/event.hpp"
#include "model/stream.hpp"
#include "runtime.hpp"

namespace simulator::runtime {

EXPORTED int API(StreamCreate)(Handle* stream) {
  return answer(stream, [] { return create_stream(0); });
}

EXPORTED int API(StreamCreateWithFlags)(Handle* stream, unsigned flags) {
  return answer(stream, [&] { return create_stream(flags); });
}

EXPORTED int API(StreamDestroy)(Handle stream) {
  return call([&] { destroy_stream(stream); });
}

EXPORTED int API(StreamGetPriority)(Handle stream, int* priority) {
  return answer(priority, [&] { return find_stream(stream)->priority; });
}
API_PER_THREAD(StreamGetPriority, _ptsz, 2)

EXPORTED int API(StreamGetId)(Handle stream, unsigned long long* id) {
  return answer(id, [&] { return find_stream(stream)->id; });
}
API_PER_THREAD(StreamGetId, _ptsz, 2)

EXPORTED int API(StreamGetDevice)(Handle stream, int* device) {
  return answer(device, [&] { return find_stream(stream)->context->device->index; });
}
API_PER_THREAD(StreamGetDevice, _ptsz, 2)

EXPORTED int API(StreamQuery)(Handle stream) {
  return call([&] { query_stream(stream); });
}
API_PER_THREAD(StreamQuery, _ptsz, 1)

EXPORTED int API(StreamWaitEvent)(Handle stream, Handle event, unsigned flags) {
  return call([&] { make_stream_wait(stream, event, flags); });
}
API_PER_THREAD(StreamWaitEvent, _ptsz, 3)

EXPORTED int API(LaunchHostFunc)(Handle stream, void (*function)(void*), void* data) {
  return call([&] { submit_host_function(stream, function, data); });
}
API_PER_THREAD(LaunchHostFunc, _ptsz, 3)

EXPORTED int API(StreamAddCallback)(Handle stream, StreamCallback callback, void* data,
                                    unsigned flags) {
  return call([&] {
    require(flags == 0);
    submit_callback(stream, callback, data);
  });
}
API_PER_THREAD(StreamAddCallback, _ptsz, 4)

EXPORTED int API(EventCreate)(Handle* event) {
  return answer(event, [] { return create_event(0); });
}

EXPORTED int API(EventDestroy)(Handle event) {
  return call([&] { destroy_event(event); });
}

EXPORTED int API(EventRecord)(Handle event, Handle stream) {
  return call([&] { record_event(event, stream); });
}
API_PER_THREAD(EventRecord, _ptsz, 2)

EXPORTED int API(EventRecordWithFlags)(Handle event, Handle stream, unsigned flags) {
  return call([&] { record_event(event, stream, flags); });
}
API_PER_THREAD(EventRecordWithFlags, _ptsz, 3)

EXPORTED int API(EventQuery)(Handle event) {
  return call([&] { query_event(event); });
}

EXPORTED int API(EventSynchronize)(Handle event) {
  return call([&] { synchronize_event(event); });
}

EXPORTED int API(EventElapsedTime)(float* milliseconds, Handle start, Handle end) {
  return answer(milliseconds, [&] { return milliseconds_between(start, end); });
}

}  // namespace simulator::runtime
