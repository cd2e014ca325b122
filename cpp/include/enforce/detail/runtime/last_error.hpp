// What a library remembers of its last failure: a slot to clear, text to read, the current device.
#pragma once

#include <string>

#include "../platform/linked.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// The slot may hold another failure, which is not ours to drop.
inline void clear_if_held(int (*peek)(), int (*take)(), int code) noexcept {
  if (take != nullptr && (peek == nullptr || peek() == code)) take();
}

inline void clear_cuda_last_error(int code) noexcept {
  clear_if_held(linked::cuda_peek_last_error(), linked::cuda_get_last_error(), code);
}

inline void clear_hip_last_error(int code) noexcept {
  clear_if_held(linked::hip_peek_last_error(), linked::hip_get_last_error(), code);
}

// Gives -1 if the runtime cannot be asked.
inline int get_hip_device(int& device) noexcept {
  const auto get = linked::hip_get_device();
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
  const auto peek = linked::hip_peek_last_error();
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
  if (const auto read = linked::cudnn_last_error()) read(buffer, sizeof buffer - 1);
  assign_trimmed(text, buffer);
}

ENFORCE_DETAIL_COLD inline void read_nccl_text(int /*code*/, const char* /*call*/,
                                               std::string& text) {
  const auto read = linked::nccl_last_error();
  if (const char* last = read == nullptr ? nullptr : read(nullptr)) assign_trimmed(text, last);
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
