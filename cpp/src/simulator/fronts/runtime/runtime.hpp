// HIP's runtime is CUDA's under another prefix. The functions in this folder behave alike in both,
// and are built once for each.
#pragma once

#include "fronts/front.hpp"
#include "model/device.hpp"
#include "model/transfer.hpp"

#ifdef FOR_HIP
#define API(name) hip##name
#define HOOK(name) __hip##name
#define API_PER_THREAD(name, cudas_suffix, count) PER_THREAD(hip##name, _spt, count)
#else
#define API(name) cuda##name
#define HOOK(name) __cuda##name
#define API_PER_THREAD(name, cudas_suffix, count) PER_THREAD(cuda##name, cudas_suffix, count)
#endif

namespace simulator::runtime {

// Each runtime's front defines these three.
int call(const std::function<void()>& action, const char* function = __builtin_FUNCTION());
Direction direction_of(int kind, const void* to, const void* from);
// For a copy or a fill that names no stream.
void check_streamless_transfer();

template <class Result, class Compute>
int answer(Result* result, Compute compute, const char* function = __builtin_FUNCTION()) {
  return call(storing(result, compute), function);
}

// It makes no context.
inline Device& current_device() {
  return peek_context() != nullptr ? *peek_context()->device : device_at(0);
}

}  // namespace simulator::runtime
