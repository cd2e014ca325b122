// The devices as this process numbers them, and its contexts on them.
#pragma once

#include <array>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "handles.hpp"

namespace simulator {

struct Device;

// It owns memory, streams and events. It is never deleted, so that a stale one can be refused.
struct Context {
  Device* device = nullptr;
  Handle handle = nullptr;
  bool is_active = false;
  int retained = 0;
  bool is_held_by_runtime = false;
  unsigned flags = 0;
  std::set<const Context*> peers;
};

struct Device {
  int index = 0;
  int card = 0;  // its number in the machine
  Context* primary = nullptr;
  // A kernel's fault stops the device at once, but the program learns of it only when it waits.
  Status fault = Status::ok;
  bool is_fault_known = false;
};

std::string card_name();
std::array<char, 16> card_uuid(int card);
std::string card_uuid_text(int card);  // "GPU-", and the usual groups of digits
inline int card_bus(int card) { return card + 1; }
std::string card_bus_id(int card);
int card_at(const char* bus_id);  // -1 if there is none

void start();
bool is_started();
std::vector<Device>& devices();
Device& device_at(int index);

Context& new_context(Device& device);
Context& activate(Context& context);
// Frees all that the context owns. A fault outlasts it, as the vendors' manuals say.
void deactivate(Context& context);

// The thread's context, or null. It makes none.
Context* peek_context();
void set_current(Context& context);
// The thread's context, fit for use.
Context& current_context();

// Refuses with the device's fault, if the program has learnt of it.
void check_usable(const Device& device);
// Refuses with the device's fault, if it has one.
void reveal_fault(Device& device);

void enable_peer(const Context& peer);
void disable_peer(const Context& peer);

}  // namespace simulator
