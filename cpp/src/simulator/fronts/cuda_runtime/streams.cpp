#include "call.hpp"
#include "model/event.hpp"
#include "model/stream.hpp"

namespace simulator::cuda_runtime {

EXPORTED int cudaStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  return answer(stream, [&] { return create_stream(flags, priority); });
}

EXPORTED int cudaStreamGetFlags(Handle stream, unsigned* flags) {
  return answer(flags, [&] { return !find_stream(stream)->is_blocking; });
}
PER_THREAD(cudaStreamGetFlags, _ptsz, 2)

EXPORTED int cudaStreamSynchronize(Handle stream) {
  return call([&] { synchronize_stream(stream); });
}
PER_THREAD(cudaStreamSynchronize, _ptsz, 1)

EXPORTED int cudaLaunchHostFunc_v2(Handle stream, void (*function)(void*), void* data,
                                   unsigned /*how_to_wait*/) {
  return call([&] { submit_host_function(stream, function, data); });
}
PER_THREAD(cudaLaunchHostFunc_v2, _ptsz, 4)

EXPORTED int cudaEventCreateWithFlags(Handle* event, unsigned flags) {
  return answer(event, [&] { return create_event(flags); });
}

}  // namespace simulator::cuda_runtime
