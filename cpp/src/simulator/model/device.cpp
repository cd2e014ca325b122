#include "device.hpp"

#include <algorithm>
#include <cstdio>

#include "event.hpp"
#include "ledger.hpp"
#include "memory.hpp"
#include "platform.hpp"
#include "settings.hpp"
#include "stream.hpp"

namespace simulator {
namespace {

struct Machine {
  bool is_started = false;
  std::vector<Device> devices;
};

bool has_active_context(const Device& device) {
  const auto& all = the<Handles<Context>>();
  return std::any_of(all.begin(), all.end(), [&](const auto& each) {
    return each.second->device == &device && each.second->is_active;
  });
}

}  // namespace

std::string card_name() { return "Simulated GPU"; }

std::array<char, 16> card_uuid(int card) {
  std::array<char, 16> uuid{"?enforce-sim"};
  uuid.front() = static_cast<char>(card);
  return uuid;
}

std::string card_uuid_text(int card) {
  std::string text = "GPU";
  const auto uuid = card_uuid(card);
  for (std::size_t at = 0; at < uuid.size(); ++at) {
    const bool starts_group = at == 0 || (at >= 4 && at <= 10 && at % 2 == 0);
    char digits[4];
    std::snprintf(digits, sizeof digits, "%s%02hhx", starts_group ? "-" : "", uuid[at]);
    text += digits;
  }
  return text;
}

std::string card_bus_id(int card) {
  char text[32];
  std::snprintf(text, sizeof text, "0000:%02X:00.0", card_bus(card));
  return text;
}

int card_at(const char* bus_id) {
  require(bus_id != nullptr);
  unsigned domain = 0, bus = 0, slot = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): what is wrong names no card
  const bool is_read = std::sscanf(bus_id, "%x:%x:%x", &domain, &bus, &slot) == 3;
  for (int card = 0; is_read && card < settings().card_count; ++card) {
    if (domain == 0 && slot == 0 && static_cast<int>(bus) == card_bus(card)) return card;
  }
  return -1;
}

void start() {
  if (is_forked()) refuse(Status::not_initialized, "The GPU was started before a fork");
  auto& machine = the<Machine>();
  if (!machine.is_started) {
    for (const int card : platform::visible_cards()) {
      machine.devices.push_back({static_cast<int>(machine.devices.size()), card});
    }
    for (auto& device : machine.devices) device.primary = &new_context(device);
    machine.is_started = true;
    forbid_use_after_fork();
  }
  require(!machine.devices.empty(), Status::no_device);
}

bool is_started() {
  return the<Machine>().is_started && !the<Machine>().devices.empty() && !is_forked();
}

std::vector<Device>& devices() {
  if (this_thread().starts_by_itself) start();
  require(is_started(), Status::not_initialized);
  return the<Machine>().devices;
}

Device& device_at(int index) {
  auto& all = devices();
  if (index < 0 || index >= static_cast<int>(all.size())) {
    refuse(Status::invalid_device, "There is no device %d among %zu", index, all.size());
  }
  return all[static_cast<std::size_t>(index)];
}

Context& new_context(Device& device) {
  const auto context = std::make_shared<Context>();
  context->device = &device;
  context->handle = add_handle(context);
  return *context;
}

Context& activate(Context& context) {
  if (!context.is_active) take_bytes(context.device->card, 0);
  context.is_active = true;
  if (this_thread().starts_by_itself) context.is_held_by_runtime = true;
  return context;
}

void deactivate(Context& context) {
  if (!context.is_active) return;
  destroy_streams_of(context);
  erase_values_if(the<Handles<Event>>(), [&](auto& event) { return event->context == &context; });
  free_memory_of(context);
  context.peers.clear();
  context.is_active = context.is_held_by_runtime = false;
  if (!has_active_context(*context.device)) leave_card(context.device->card);
}

Context* peek_context() {
  devices();
  const auto& stack = this_thread().contexts;
  return stack.empty() ? nullptr : stack.back();
}

void set_current(Context& context) {
  auto& stack = this_thread().contexts;
  if (!stack.empty()) stack.pop_back();
  stack.push_back(&context);
}

Context& current_context() {
  Context* context = peek_context();
  if (this_thread().starts_by_itself) {
    if (context == nullptr) set_current(*(context = device_at(0).primary));
    if (context == context->device->primary) activate(*context);
  }
  if (context == nullptr) refuse(Status::invalid_context, "This thread has no current context");
  require(context->is_active, Status::context_destroyed);
  check_usable(*context->device);
  return *context;
}

void check_usable(const Device& device) {
  require(is_started(), Status::not_initialized);
  if (this_thread().is_in_stream) refuse(Status::not_permitted, "Called from a stream's callback");
  if (device.is_fault_known) refuse(device.fault);
}

void reveal_fault(Device& device) {
  device.is_fault_known = device.fault != Status::ok;
  check_usable(device);
}

void enable_peer(const Context& peer) {
  auto& context = current_context();
  require(peer.device != context.device, Status::invalid_device);
  require(context.peers.insert(&peer).second, Status::peer_already_enabled);
}

void disable_peer(const Context& peer) {
  require(current_context().peers.erase(&peer) != 0, Status::peer_not_enabled);
}

}  // namespace simulator
