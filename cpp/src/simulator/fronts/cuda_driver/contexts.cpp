#include <map>

#include "call.hpp"
#include "driver.hpp"
#include "model/settings.hpp"
#include "model/stream.hpp"

namespace simulator::cuda_driver {
namespace {

Context& find_context(Handle handle) {
  devices();
  return *from_handle<Context>(handle, Status::invalid_context);
}

// It may have faulted, or be destroyed.
Context& given_or_current(Handle handle) {
  if (handle != nullptr) return find_context(handle);
  require(peek_context() != nullptr, Status::invalid_context);
  return *peek_context();
}

Handle create_context(unsigned flags, int index) {
  auto& device = device_at(index);
  check_usable(device);
  auto& context = activate(new_context(device));
  context.flags = flags;
  this_thread().contexts.push_back(&context);
  return context.handle;
}

}  // namespace

std::size_t& limit_of(const Context& context, int limit) {
  struct Limits : std::map<const Context*, std::map<int, std::size_t>> {};
  static const std::map<int, std::size_t>& defaults =
      *new std::map<int, std::size_t>{{CU_LIMIT_STACK_SIZE, 1U << 10U},
                                      {CU_LIMIT_PRINTF_FIFO_SIZE, 1U << 20U},
                                      {CU_LIMIT_MALLOC_HEAP_SIZE, 8U << 20U}};
  require(defaults.count(limit) != 0, static_cast<Status>(CUDA_ERROR_UNSUPPORTED_LIMIT));
  return the<Limits>().try_emplace(&context, defaults).first->second[limit];
}

void set_limit(int limit, std::size_t bytes) {
  auto& current = limit_of(current_context(), limit);
  if (bytes > settings().memory) {
    refuse(Status::out_of_memory, "A limit of %zu bytes is more than the simulated GPU's %zu",
           bytes, settings().memory);
  }
  current = bytes;
}

EXPORTED int cuDevicePrimaryCtxRetain(Handle* context, int device) {
  return answer(context, [&] {
    auto& primary = activate(*device_at(device).primary);
    ++primary.retained;
    return primary.handle;
  });
}

EXPORTED int cuDevicePrimaryCtxRelease_v2(int device) {
  return call([&] {
    auto& primary = *device_at(device).primary;
    require(primary.retained > 0, Status::invalid_context);
    if (--primary.retained == 0 && !primary.is_held_by_runtime) deactivate(primary);
  });
}

EXPORTED int cuDevicePrimaryCtxReset_v2(int device) {
  return call([&] { deactivate(*device_at(device).primary); });
}

EXPORTED int cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) {
  return call([&] { device_at(device).primary->flags = flags; });
}

EXPORTED int cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* is_active) {
  return call([&] {
    const auto& primary = *device_at(device).primary;
    store_if_asked(flags, primary.flags);
    store_if_asked(is_active, primary.is_active);
  });
}

EXPORTED int cuCtxCreate_v2(Handle* context, unsigned flags, int device) {
  return answer(context, [&] { return create_context(flags, device); });
}

EXPORTED int cuCtxCreate_v4(Handle* context, void* /*parameters*/, unsigned flags, int device) {
  return cuCtxCreate_v2(context, flags, device);
}

EXPORTED int cuCtxDestroy_v2(Handle handle) {
  return call([&] {
    auto& context = find_context(handle);
    require(context.is_active && &context != context.device->primary, Status::invalid_context);
    deactivate(context);
    if (peek_context() == &context) this_thread().contexts.pop_back();
  });
}

EXPORTED int cuCtxGetCurrent(Handle* context) {
  return answer(context,
                [] { return peek_context() != nullptr ? peek_context()->handle : nullptr; });
}

EXPORTED int cuCtxSetCurrent(Handle context) {
  return call([&] {
    if (context != nullptr) {
      set_current(find_context(context));
    } else if (peek_context() != nullptr) {
      this_thread().contexts.pop_back();
    }
  });
}

EXPORTED int cuCtxPushCurrent_v2(Handle context) {
  return call([&] { this_thread().contexts.push_back(&find_context(context)); });
}

EXPORTED int cuCtxPopCurrent_v2(Handle* context) {
  return call([&] {
    store_if_asked(context, given_or_current(nullptr).handle);
    this_thread().contexts.pop_back();
  });
}

EXPORTED int cuCtxGetDevice_v2(int* device, Handle context) {
  return answer(device, [&] { return given_or_current(context).device->index; });
}

EXPORTED int cuCtxGetDevice(int* device) { return cuCtxGetDevice_v2(device, nullptr); }

EXPORTED int cuCtxGetFlags(unsigned* flags) {
  return answer(flags, [] { return current_context().flags; });
}

EXPORTED int cuCtxSynchronize_v2(Handle context) {
  return call(
      [&] { synchronize_context(context != nullptr ? find_context(context) : current_context()); });
}

EXPORTED int cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

EXPORTED int cuCtxGetLimit(std::size_t* value, int limit) {
  return answer(value, [&] { return limit_of(current_context(), limit); });
}

EXPORTED int cuCtxSetLimit(int limit, std::size_t value) {
  return call([&] { set_limit(limit, value); });
}

EXPORTED int cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return call([&] {
    current_context();
    store_if_asked(least, kLeastPriority);
    store_if_asked(greatest, kGreatestPriority);
  });
}

EXPORTED int cuCtxEnablePeerAccess(Handle peer, unsigned flags) {
  return call([&] {
    require(flags == 0);
    enable_peer(find_context(peer));
  });
}

EXPORTED int cuCtxDisablePeerAccess(Handle peer) {
  return call([&] { disable_peer(find_context(peer)); });
}

}  // namespace simulator::cuda_driver
