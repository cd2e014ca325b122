// What a library remembers of its last failure: a slot to clear, text to read, the current device.
#pragma once

#include <string>

#include "linked.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// The slot may hold another failure, which is not ours to drop.
inline void clear_if_held(int (*peek)(), int (*take)(), int code) noexcept {
  if (take != nullptr && (peek == nullptr || peek() == code)) take();
}

// What if_code has found of each function. They are not local, so that both exception modes share.
inline int verdicts[10];

inline void clear_cuda_last_error(int code) noexcept {
  clear_if_held(if_code(linked::cuda_peek_last_error, verdicts[0]),
                if_code(linked::cuda_get_last_error, verdicts[1]), code);
}

inline void clear_hip_last_error(int code) noexcept {
  clear_if_held(if_code(linked::hip_peek_last_error, verdicts[2]),
                if_code(linked::hip_get_last_error, verdicts[3]), code);
}

// Gives -1 if the runtime cannot be asked.
inline int get_hip_device(int& device) noexcept {
  const auto get = if_code(linked::hip_get_device, verdicts[4]);
  const int code = get == nullptr ? -1 : get(&device);
  if (code > 0) clear_hip_last_error(code);
  return code;
}

inline int ask_hip_runtime() noexcept {
  int device = 0;
  return get_hip_device(device);
}

inline int current_hip_device() noexcept {
  // Before ROCm 7, any success erases a failure that is still to be checked.
  const auto peek = if_code(linked::hip_peek_last_error, verdicts[2]);
  int device = -1;
  return peek != nullptr && peek() == 0 && get_hip_device(device) == 0 ? device : -1;
}

// The driver is asked, since the runtime would start itself and fill its last-error slot.
ENFORCE_DETAIL_COLD inline int current_cuda_device() noexcept {
  const auto get_context = reinterpret_cast<int (*)(void**)>(driver_function("cuCtxGetCurrent"));
  if (get_context == nullptr) return -1;
  const auto get_device = reinterpret_cast<int (*)(int*)>(driver_function("cuCtxGetDevice"));
  void* context = nullptr;
  int device = -1;
  if (get_device == nullptr || get_context(&context) != 0 || context == nullptr) return -1;
  return get_device(&device) == 0 ? device : -1;
}

ENFORCE_DETAIL_COLD inline void assign_trimmed(std::string& text, const char* given) {
  text = given;
  text.erase(text.find_last_not_of(" \n") + 1);
  text.erase(0, text.find_first_not_of(" \n"));
}

ENFORCE_DETAIL_COLD inline void read_cudnn_text(int /*code*/, const char* /*call*/,
                                                std::string& text) {
  char buffer[4096] = {};
  if (const auto read = if_code(linked::cudnn_last_error, verdicts[5]))
    read(buffer, sizeof buffer - 1);
  assign_trimmed(text, buffer);
}

ENFORCE_DETAIL_COLD inline void read_nccl_text(int /*code*/, const char* /*call*/,
                                               std::string& text) {
  const auto read = if_code(linked::nccl_last_error, verdicts[6]);
  if (const char* last = read == nullptr ? nullptr : read(nullptr)) assign_trimmed(text, last);
}

}  // namespace enforce::detail
#pragma GCC visibility pop
