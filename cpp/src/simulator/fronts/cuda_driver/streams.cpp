#include "call.hpp"
#include "model/event.hpp"
#include "model/stream.hpp"

namespace simulator::cuda_driver {

EXPORTED int cuStreamCreate(Handle* stream, unsigned flags) {
  return answer(stream, [&] { return create_stream(flags); });
}

EXPORTED int cuStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  return answer(stream, [&] { return create_stream(flags, priority); });
}

EXPORTED int cuStreamDestroy_v2(Handle stream) {
  return call([&] { destroy_stream(stream); });
}

EXPORTED int cuStreamGetFlags(Handle stream, unsigned* flags) {
  return answer(flags, [&] { return !find_stream(stream)->is_blocking; });
}
PER_THREAD(cuStreamGetFlags, _ptsz, 2)

EXPORTED int cuStreamGetPriority(Handle stream, int* priority) {
  return answer(priority, [&] { return find_stream(stream)->priority; });
}
PER_THREAD(cuStreamGetPriority, _ptsz, 2)

EXPORTED int cuStreamGetId(Handle stream, unsigned long long* id) {
  return answer(id, [&] { return find_stream(stream)->id; });
}
PER_THREAD(cuStreamGetId, _ptsz, 2)

EXPORTED int cuStreamGetCtx(Handle stream, Handle* context) {
  return answer(context, [&] { return find_stream(stream)->context->handle; });
}
PER_THREAD(cuStreamGetCtx, _ptsz, 2)

EXPORTED int cuStreamQuery(Handle stream) {
  return call([&] { query_stream(stream); });
}
PER_THREAD(cuStreamQuery, _ptsz, 1)

EXPORTED int cuStreamSynchronize(Handle stream) {
  return call([&] { synchronize_stream(stream); });
}
PER_THREAD(cuStreamSynchronize, _ptsz, 1)

EXPORTED int cuStreamWaitEvent(Handle stream, Handle event, unsigned flags) {
  return call([&] { make_stream_wait(stream, event, flags); });
}
PER_THREAD(cuStreamWaitEvent, _ptsz, 3)

EXPORTED int cuLaunchHostFunc(Handle stream, void (*function)(void*), void* data) {
  return call([&] { submit_host_function(stream, function, data); });
}
PER_THREAD(cuLaunchHostFunc, _ptsz, 3)

EXPORTED int cuLaunchHostFunc_v2(Handle stream, void (*function)(void*), void* data,
                                 unsigned /*how_to_wait*/) {
  return cuLaunchHostFunc(stream, function, data);
}
PER_THREAD(cuLaunchHostFunc_v2, _ptsz, 4)

EXPORTED int cuStreamAddCallback(Handle stream, StreamCallback callback, void* data,
                                 unsigned flags) {
  return call([&] {
    require(flags == 0);
    submit_callback(stream, callback, data);
  });
}
PER_THREAD(cuStreamAddCallback, _ptsz, 4)

EXPORTED int cuEventCreate(Handle* event, unsigned flags) {
  return answer(event, [&] { return create_event(flags); });
}

EXPORTED int cuEventDestroy_v2(Handle event) {
  return call([&] { destroy_event(event); });
}

EXPORTED int cuEventRecord(Handle event, Handle stream) {
  return call([&] { record_event(event, stream); });
}
PER_THREAD(cuEventRecord, _ptsz, 2)

EXPORTED int cuEventRecordWithFlags(Handle event, Handle stream, unsigned flags) {
  return call([&] { record_event(event, stream, flags); });
}
PER_THREAD(cuEventRecordWithFlags, _ptsz, 3)

EXPORTED int cuEventQuery(Handle event) {
  return call([&] { query_event(event); });
}

EXPORTED int cuEventSynchronize(Handle event) {
  return call([&] { synchronize_event(event); });
}

EXPORTED int cuEventElapsedTime_v2(float* milliseconds, Handle start, Handle end) {
  return answer(milliseconds, [&] { return milliseconds_between(start, end); });
}

EXPORTED int cuEventElapsedTime(float* milliseconds, Handle start, Handle end) {
  return cuEventElapsedTime_v2(milliseconds, start, end);
}

}  // namespace simulator::cuda_driver
