// Asking who holds a card's memory. Nothing here makes a context, waits or spoils a capture.
// The Python package calls this too.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "../../memory.hpp"
#include "../base/characters.hpp"
#include "../platform/system.hpp"
#include "last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_COLD inline void add_holder(Memory& memory, int pid, long long size) noexcept {
  Memory::Processes& all = memory.others;
  if (pid == process_id()) memory.own = size;
  if (pid == process_id() || size == 0) return;
  for (const Memory::Process& each : all) {
    if (each.pid == pid && each.size == size) return;  // one that both computes and draws
  }
  Memory::Process moved{pid, {}, size};
  for (int at = 0; at < all.count; ++at) {
    if (all.listed[at].size < moved.size) {
      const Memory::Process smaller = all.listed[at];
      all.listed[at] = moved;
      moved = smaller;
    }
  }
  if (all.count < Memory::Processes::kMost) all.listed[all.count++] = moved;
}

// In a container the driver may give the host's ids, and then none of them is known to be
// another's.
ENFORCE_DETAIL_COLD inline void identify_holders(Memory& memory, bool uses_the_card) noexcept {
  const bool are_our_ids = memory.own >= 0 || has_the_hosts_process_ids();
  for (int at = 0; are_our_ids && at < memory.others.count; ++at) {
    Memory::Process& process = memory.others.listed[at];
    char path[32];
    std::snprintf(path, sizeof path, "/proc/%d/comm", process.pid);
    read_system_file(path, process.name);
    // A program that sets its own title may put arguments there.
    char* end = process.name;
    while (*end > ' ' && *end <= '~') ++end;
    *end = '\0';
  }
  // Some drivers give every size as 0 in a container.
  if (uses_the_card && memory.own == 0 && memory.others.count == 0) memory.own = -1;
  if (memory.own >= 0) return;
  if (uses_the_card) {
    memory.unidentified = memory.others;
    memory.others.count = 0;
  } else {
    memory.own = 0;
  }
}

// Calls a function of the vendor's that returns a status. Gives -1 if there is none.
template <class... Arguments>
int call_found(void* function, Arguments... arguments) noexcept {
  return function == nullptr ? -1 : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

// NVML stays started, since starting is most of its cost. It counts its users.
ENFORCE_DETAIL_COLD inline void* nvml_function(const char* name) noexcept {
  static Atomic<void*> nvml{nullptr};
  void* handle = ENFORCE_DETAIL_LOAD(nvml);
  if (handle == nullptr) {
    handle = open_nvml();
    if (handle == nullptr || call_found(function_in(handle, "nvmlInit_v2")) != 0) return nullptr;
    ENFORCE_DETAIL_STORE(nvml, handle);
  }
  return function_in(handle, name);
}

// Gives false if NVML cannot tell, or speaks of a larger card of which the device is a part.
ENFORCE_DETAIL_COLD inline bool ask_nvml(int device, Memory& memory, bool uses_the_card) noexcept {
  char bus[32] = {};
  void* card = nullptr;
  long long sizes[3] = {};  // nvmlMemory_t: total, free and used
  if (call_found(driver_function("cuDeviceGetPCIBusId"), bus, int{sizeof bus}, device) != 0 ||
      call_found(nvml_function("nvmlDeviceGetHandleByPciBusId_v2"), bus, &card) != 0 ||
      call_found(nvml_function("nvmlDeviceGetMemoryInfo"), card, sizes) != 0 ||
      sizes[0] > memory.total + memory.total / 4) {
    return false;
  }
  memory.free = sizes[1];
  struct {  // nvmlProcessInfo_t
    int pid;
    long long size;  // -1 where the driver keeps no account
    unsigned instances[2];
  } found[128];
  const char* const lists[] = {"nvmlDeviceGetComputeRunningProcesses_v3",
                               "nvmlDeviceGetGraphicsRunningProcesses_v3"};
  for (const char* list : lists) {
    unsigned count = sizeof found / sizeof *found;
    if (call_found(nvml_function(list), card, &count, found) != 0) {
      if (list == lists[0]) return true;
      count = 0;
    }
    for (unsigned at = 0; at < count; ++at) {
      if (found[at].size >= 0) add_holder(memory, found[at].pid, found[at].size);
    }
  }
  identify_holders(memory, uses_the_card);
  return true;
}

// The only visible device, or -1. It is the one meant where making a context is what failed.
ENFORCE_DETAIL_COLD inline int only_cuda_device() noexcept {
  int count = 0;
  return call_found(driver_function("cuDeviceGetCount"), &count) == 0 && count == 1 ? 0 : -1;
}

// `device` is -1 if this thread has none. Gives whether anything was learnt.
ENFORCE_DETAIL_COLD inline bool read_cuda_memory(int device, Memory& memory) noexcept {
  if (device < 0) device = only_cuda_device();
  memory = {0, 0, -1, {}, {}};
  if (device < 0 || call_found(driver_function("cuDeviceTotalMem_v2"), &memory.total, device) != 0)
    return false;
  const bool is_current = device == current_cuda_device();
  unsigned flags = 0;
  int is_active = 1;
  call_found(driver_function("cuDevicePrimaryCtxGetState"), device, &flags, &is_active);
  if (ask_nvml(device, memory, is_current || is_active != 0)) return true;
  void* exchange = driver_function("cuThreadExchangeStreamCaptureMode");
  int mode = 2;  // relaxed
  if (!is_current || call_found(exchange, &mode) != 0) return false;
  const int status = call_found(driver_function("cuMemGetInfo_v2"), &memory.free, &memory.total);
  call_found(exchange, &mode);
  return status == 0;
}

// The number of the next entry of an open folder that has one for its name, or -1.
ENFORCE_DETAIL_COLD inline int next_numbered(void* folder) noexcept {
  while (const char* name = next_name(folder)) {
    if (is_digit(*name)) return static_cast<int>(std::strtol(name, nullptr, 10));
  }
  return -1;
}

// The kernel's number for the AMD card at this bus id, or 0.
ENFORCE_DETAIL_COLD inline long find_kfd_card(const char* kfd, const char* bus_id) noexcept {
  char path[512];
  char* rest = nullptr;
  const unsigned long domain = std::strtoul(bus_id, &rest, 16);
  unsigned long location = std::strtoul(rest + 1, &rest, 16) << 8U;
  location |= std::strtoul(rest + 1, &rest, 16) << 3U;
  location |= std::strtoul(rest + 1, &rest, 16);
  char wanted[64];
  std::snprintf(wanted, sizeof wanted, "\nlocation_id %lu\ndomain %lu\n", location, domain);
  std::snprintf(path, sizeof path, "%s/topology/nodes", kfd);
  void* nodes = open_system_folder(path);
  long card = 0;
  int matches = 0;
  for (int node = next_numbered(nodes); node >= 0; node = next_numbered(nodes)) {
    char text[4096];
    std::snprintf(path, sizeof path, "%s/topology/nodes/%d/properties", kfd, node);
    read_system_file(path, text);
    if (std::strstr(text, wanted) == nullptr) continue;
    std::snprintf(path, sizeof path, "%s/topology/nodes/%d/gpu_id", kfd, node);
    read_system_file(path, text);
    card = std::strtol(text, nullptr, 10);
    ++matches;
  }
  return matches == 1 ? card : 0;
}

// `device` must be this thread's. The caller finds HIP's two functions, or passes null.
ENFORCE_DETAIL_COLD inline bool read_hip_memory(int device, Memory& memory, void* get_info,
                                                void* get_bus_id, const char* kfd) noexcept {
  memory = {0, 0, -1, {}, {}};
  if (device < 0 || call_found(get_info, &memory.free, &memory.total) != 0) return false;
  char bus[32] = {};
  if (call_found(get_bus_id, bus, int{sizeof bus} / 2, device) != 0) return true;
  const long card = find_kfd_card(kfd, bus);
  char path[512];
  std::snprintf(path, sizeof path, "%s/proc", kfd);
  void* processes = card == 0 ? nullptr : open_system_folder(path);
  for (int pid = next_numbered(processes); pid >= 0; pid = next_numbered(processes)) {
    char size[32];
    std::snprintf(path, sizeof path, "%s/proc/%d/vram_%ld", kfd, pid, card);
    read_system_file(path, size);
    if (*size != '\0') add_holder(memory, pid, std::strtoll(size, nullptr, 10));
  }
  identify_holders(memory, /*uses_the_card=*/true);
  return true;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
