// What an error looks up on the spot: who holds the memory, or which card this is.
#pragma once

#include <cstdio>
#include <cstring>
#include <string>

#include "../runtime/holders.hpp"
#include "message.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_COLD inline long long held_by(const Memory::Processes& processes) noexcept {
  long long sum = 0;
  for (const Memory::Process& each : processes) sum += each.size;
  return sum;
}

// As Python's, where the size of the request is not known.
ENFORCE_DETAIL_COLD inline const char* memory_hint(const Memory& memory) noexcept {
  const long long others = held_by(memory.others), unknown = held_by(memory.unidentified);
  const long long most_own = memory.unidentified.count > 0 ? memory.unidentified.listed[0].size : 0;
  const long long surely_others = others + unknown - most_own;
  if (surely_others > memory.free && surely_others > memory.total / 4) return kOthersHint;
  if (memory.free > memory.total / 2) return kMostlyFreeHint;
  if (memory.own > memory.total / 2) return kOwnHint;
  const long long own = memory.own < 0 ? 0 : memory.own;
  const long long unseen = memory.total - memory.free - own - others - unknown;
  if ((memory.own >= 0 || unknown > 0) && unseen > memory.total / 4) return kUnseenHint;
  return memory.own >= 0 ? kAskLessHint : nullptr;
}

// Evidence goes before the status's own hint, and takes the place of one that is only a guess.
ENFORCE_DETAIL_COLD inline void lead_hint(Text& text, const char* hint) {
  if (hint == nullptr) return;
  if (std::strstr(text.hint.c_str(), kGuessWords) != nullptr) text.hint.clear();
  text.hint.insert(0, text.hint.empty() ? "" : " ").insert(0, hint);
}

// Whether the text starts with the name of a vendor's function that pins the host's memory.
ENFORCE_DETAIL_COLD inline bool names_a_pinning_call(const char* text) noexcept {
  if (std::strncmp(text, "cu", 2) != 0 && std::strncmp(text, "hip", 3) != 0) return false;
  const char* const parts[] = {"HostAlloc", "HostMalloc", "HostRegister", "llocHost"};
  for (const char* part : parts) {
    const char* found = std::strstr(text, part);
    if (found != nullptr && found < text + std::strcspn(text, "( \n")) return true;
  }
  return false;
}

// Whether the card's memory is what ran out. The driver's log knows the call behind a wrapper.
ENFORCE_DETAIL_COLD inline bool needs_holders(const Error& error, Text& text) {
  if (error.kind() != Kind::out_of_memory) return false;
  const char* logged = std::strstr(text.detail.c_str(), ") from cu");
  const bool is_pinned = names_a_pinning_call(text.call.c_str()) ||
                         (logged != nullptr && names_a_pinning_call(logged + sizeof ") from"));
  if (is_pinned) lead_hint(text, kPinnedHint);
  return !is_pinned;
}

ENFORCE_DETAIL_COLD inline void name_the_card(Text& text, const char* card, const void* site) {
  const char* file = file_that_holds(site);
  append_joined(text.detail, "\n", "This card is ");
  text.detail.append(card).append(". To see what the code was built for, run: enforce doctor ");
  const bool can_be_quoted = *file != '\0' && std::strchr(file, '\'') == nullptr;
  text.detail.append("'").append(can_be_quoted ? file : "PROGRAM").append("'");
}

// `site` is an address in the file that holds the check.
ENFORCE_DETAIL_COLD inline void gather_cuda(const Error& error, Text& text, const void* site) {
  constexpr int kMajor = 75, kMinor = 76;  // CUdevice_attribute
  int major = 0, minor = 0;
  if (error.kind() == Kind::arch_mismatch) {
    void* get = driver_function("cuDeviceGetAttribute");
    if (error.device() < 0 || call_found(get, &major, kMajor, error.device()) != 0) return;
    if (call_found(get, &minor, kMinor, error.device()) != 0) return;
    char card[32];
    std::snprintf(card, sizeof card, "sm_%d%d", major, minor);
    name_the_card(text, card, site);
  } else if (needs_holders(error, text) && read_cuda_memory(error.device(), text.memory)) {
    text.has_memory = true;
    lead_hint(text, memory_hint(text.memory));
  }
}

ENFORCE_DETAIL_COLD inline void gather_hip(const Error& error, Text& text, const void* site) {
  char card[128] = {};
  if (error.kind() == Kind::arch_mismatch) {
    if (error.device() >= 0 && call_found(reinterpret_cast<void*>(linked::hip_get_name()), card,
                                          int{sizeof card} - 1, error.device()) == 0) {
      name_the_card(text, card, site);
    }
  } else if (needs_holders(error, text) &&
             read_hip_memory(
                 error.device(), text.memory, reinterpret_cast<void*>(linked::hip_get_memory()),
                 reinterpret_cast<void*>(linked::hip_get_bus_id()), "/sys/class/kfd/kfd")) {
    text.has_memory = true;
    lead_hint(text, memory_hint(text.memory));
  }
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
