#include "call.hpp"
#include "model/event.hpp"
#include "model/stream.hpp"

namespace simulator::cuda_runtime {

EXPORTED int cudaStreamCreate(Handle* stream) {
  return answer(stream, [] { return create_stream(0); });
}

EXPORTED int cudaStreamCreateWithFlags(Handle* stream, unsigned flags) {
  return answer(stream, [&] { return create_stream(flags); });
}

EXPORTED int cudaStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  return answer(stream, [&] { return create_stream(flags, priority); });
}

EXPORTED int cudaStreamDestroy(Handle stream) {
  return call([&] { destroy_stream(stream); });
}

EXPORTED int cudaStreamGetFlags(Handle stream, unsigned* flags) {
  return answer(flags, [&] { return !find_stream(stream)->is_blocking; });
}
PER_THREAD(cudaStreamGetFlags, _ptsz, 2)

EXPORTED int cudaStreamGetPriority(Handle stream, int* priority) {
  return answer(priority, [&] { return find_stream(stream)->priority; });
}
PER_THREAD(cudaStreamGetPriority, _ptsz, 2)

EXPORTED int cudaStreamGetId(Handle stream, unsigned long long* id) {
  return answer(id, [&] { return find_stream(stream)->id; });
}
PER_THREAD(cudaStreamGetId, _ptsz, 2)

EXPORTED int cudaStreamGetDevice(Handle stream, int* device) {
  return answer(device, [&] { return find_stream(stream)->context->device->index; });
}
PER_THREAD(cudaStreamGetDevice, _ptsz, 2)

EXPORTED int cudaStreamQuery(Handle stream) {
  return call([&] { query_stream(stream); });
}
PER_THREAD(cudaStreamQuery, _ptsz, 1)

EXPORTED int cudaStreamSynchronize(Handle stream) {
  return call([&] { synchronize_stream(stream); });
}
PER_THREAD(cudaStreamSynchronize, _ptsz, 1)

EXPORTED int cudaStreamWaitEvent(Handle stream, Handle event, unsigned flags) {
  return call([&] { make_stream_wait(stream, event, flags); });
}
PER_THREAD(cudaStreamWaitEvent, _ptsz, 3)

EXPORTED int cudaLaunchHostFunc(Handle stream, void (*function)(void*), void* data) {
  return call([&] { submit_host_function(stream, function, data); });
}
PER_THREAD(cudaLaunchHostFunc, _ptsz, 3)

EXPORTED int cudaLaunchHostFunc_v2(Handle stream, void (*function)(void*), void* data,
                                   unsigned /*how_to_wait*/) {
  return cudaLaunchHostFunc(stream, function, data);
}
PER_THREAD(cudaLaunchHostFunc_v2, _ptsz, 4)

EXPORTED int cudaStreamAddCallback(Handle stream, StreamCallback callback, void* data,
                                   unsigned flags) {
  return call([&] {
    require(flags == 0);
    submit_callback(stream, callback, data);
  });
}
PER_THREAD(cudaStreamAddCallback, _ptsz, 4)

EXPORTED int cudaEventCreate(Handle* event) {
  return answer(event, [] { return create_event(0); });
}

EXPORTED int cudaEventCreateWithFlags(Handle* event, unsigned flags) {
  return answer(event, [&] { return create_event(flags); });
}

EXPORTED int cudaEventDestroy(Handle event) {
  return call([&] { destroy_event(event); });
}

EXPORTED int cudaEventRecord(Handle event, Handle stream) {
  return call([&] { record_event(event, stream); });
}
PER_THREAD(cudaEventRecord, _ptsz, 2)

EXPORTED int cudaEventRecordWithFlags(Handle event, Handle stream, unsigned flags) {
  return call([&] { record_event(event, stream, flags); });
}
PER_THREAD(cudaEventRecordWithFlags, _ptsz, 3)

EXPORTED int cudaEventQuery(Handle event) {
  return call([&] { query_event(event); });
}

EXPORTED int cudaEventSynchronize(Handle event) {
  return call([&] { synchronize_event(event); });
}

EXPORTED int cudaEventElapsedTime(float* milliseconds, Handle start, Handle end) {
  return answer(milliseconds, [&] { return milliseconds_between(start, end); });
}

}  // namespace simulator::cuda_runtime
