// Functions of the DLLs that the program has loaded.
#pragma once

#include <cstring>

#include "../../base/traits.hpp"
#include "../vendor_functions.hpp"
#include "kernel32.hpp"
#include "offered.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline void* function_in(void* library, const char* name) noexcept {
  if (library == nullptr) return nullptr;
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<ModuleHandle>(library), name));
}

// Each of the `files` ends in a NUL.
inline void* loaded_function(const char* files, const char* name) noexcept {
  for (; *files != '\0'; files += std::strlen(files) + 1) {
    if (void* found = function_in(::GetModuleHandleA(files), name)) return found;
  }
  return nullptr;
}

inline void* driver_function(const char* name) noexcept {
  return loaded_function("nvcuda.dll\0", name);
}

// Only from the system's own folder, where the driver puts it.
inline void* open_nvml() noexcept {
  constexpr unsigned long kSearchSystem32 = 0x800;
  return ::LoadLibraryExA("nvml.dll", nullptr, kSearchSystem32);
}

inline const char* file_that_holds(const void* /*address*/) noexcept { return ""; }

// There is no /sys to list.
inline void* open_system_folder(const char* /*path*/) noexcept { return nullptr; }
inline const char* next_name(void* /*folder*/) noexcept { return nullptr; }

namespace linked {

inline void* in_cuda(const char* name) noexcept {
  const bool peeks = std::strcmp(name, "cudaPeekAtLastError") == 0;
  if (const auto offered = ENFORCE_DETAIL_LOAD(peeks ? offered_peek : offered_take)) {
    return reinterpret_cast<void*>(offered);
  }
  return loaded_function("cudart64_13.dll\0cudart64_12.dll\0cudart64_110.dll\0", name);
}

inline void* in_hip(const char* name) noexcept {
  return loaded_function("amdhip64_7.dll\0amdhip64_6.dll\0amdhip64.dll\0", name);
}

inline void* in_cudnn(const char* name) noexcept {
  return loaded_function("cudnn64_9.dll\0", name);
}

inline void* in_nccl(const char* /*name*/) noexcept { return nullptr; }

#define ENFORCE_DETAIL_LINK(accessor, library, symbol, Result, parameters) \
  inline auto accessor() noexcept {                                        \
    return reinterpret_cast<Result(*) parameters>(in_##library(symbol));   \
  }
ENFORCE_DETAIL_EACH_LINKED(ENFORCE_DETAIL_LINK)
#undef ENFORCE_DETAIL_LINK

}  // namespace linked
}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
