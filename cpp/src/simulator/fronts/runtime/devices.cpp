#include "model/device.hpp"
#include "runtime.hpp"

namespace simulator::runtime {

EXPORTED int API(GetDeviceCount)(int* count) {
  store_if_asked(count, 0);
  return answer(count, [] { return devices().size(); });
}

EXPORTED int API(GetDevice)(int* device) {
  return answer(device, [] { return current_device().index; });
}

EXPORTED int API(SetDevice)(int device) {
  return call([&] { set_current(activate(*device_at(device).primary)); });
}

EXPORTED int API(SetDeviceFlags)(unsigned flags) {
  return call([&] { current_device().primary->flags = flags; });
}

EXPORTED int API(DeviceGetPCIBusId)(char* text, int size, int device) {
  return call([&] { store_text(text, size, card_bus_id(device_at(device).card)); });
}

EXPORTED int API(DeviceReset)() {
  return call([] { deactivate(*current_device().primary); });
}

EXPORTED int API(DeviceSetCacheConfig)(int /*wish*/) {
  return call([] { current_context(); });
}

EXPORTED int API(DeviceCanAccessPeer)(int* can, int device, int peer) {
  return answer(can, [&] { return &device_at(device) != &device_at(peer); });
}

EXPORTED int API(DeviceEnablePeerAccess)(int peer, unsigned flags) {
  return call([&] {
    require(flags == 0);
    enable_peer(*device_at(peer).primary);
  });
}

EXPORTED int API(DeviceDisablePeerAccess)(int peer) {
  return call([&] { disable_peer(*device_at(peer).primary); });
}

}  // namespace simulator::runtime
