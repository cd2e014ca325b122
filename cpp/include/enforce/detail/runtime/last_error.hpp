// What a library remembers of its last failure: a slot to clear, or text to read.
#pragma once

#include <array>
#include <cerrno>
#include <cstddef>
#include <string>
#include <string_view>

#include "../catalog/library.hpp"
#include "../report/message.hpp"

// Weak references need no header, link nothing in, and also reach a statically linked runtime.
// They stand outside the hidden region, which would keep them from a shared library's symbols.
namespace enforce::detail::linked {
static int cuda_get_last_error() __attribute__((weakref("cudaGetLastError")));
static int cuda_peek_last_error() __attribute__((weakref("cudaPeekAtLastError")));
static int hip_get_last_error() __attribute__((weakref("hipGetLastError")));
static int hip_peek_last_error() __attribute__((weakref("hipPeekAtLastError")));
static void cudnn_last_error(char*, std::size_t)
    __attribute__((weakref("cudnnGetLastErrorString")));
static const char* nccl_last_error(void*) __attribute__((weakref("ncclGetLastError")));
}  // namespace enforce::detail::linked

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// The slot may hold another failure, which is not ours to drop.
inline void clear_if_held(int (*peek)(), int (*take)(), int code) noexcept {
  if (take != nullptr && (peek == nullptr || peek() == code)) take();
}

inline void clear_last_error(const Library& library, int code) noexcept {
  const std::string_view name = library.name;
  if (name == "cuda")
    clear_if_held(linked::cuda_peek_last_error, linked::cuda_get_last_error, code);
  if (name == "hip") clear_if_held(linked::hip_peek_last_error, linked::hip_get_last_error, code);
}

ENFORCE_DETAIL_COLD inline std::string vendor_detail(const Library& library, int code,
                                                     int errno_after_call) {
  constexpr int kNcclSystemError = 2;
  const std::string_view name = library.name;
  const bool is_nccl = name == "nccl" || name == "rccl";
  std::string text;
  if (const auto read = linked::cudnn_last_error; name == "cudnn" && read != nullptr) {
    std::array<char, 4096> buffer{};
    read(buffer.data(), buffer.size() - 1);
    text = buffer.data();
  }
  if (const auto read = linked::nccl_last_error; is_nccl && read != nullptr) {
    if (const char* last = read(nullptr)) text = last;
  }
  text.erase(text.find_last_not_of(" \n") + 1);
  text.erase(0, text.find_first_not_of(" \n"));
  if (is_nccl && code == kNcclSystemError &&
      (errno_after_call == ENOSPC || errno_after_call == EAGAIN)) {
    append_joined(text, "\n", kSharedMemoryDetail);
  }
  return text;
}

}  // namespace enforce::detail
#pragma GCC visibility pop
