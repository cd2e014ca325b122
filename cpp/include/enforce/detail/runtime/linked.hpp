// Reaching functions that the program may have, with no header and nothing to link.
#pragma once

#include <dlfcn.h>

#include <cstring>

#include "../base/traits.hpp"

// Weak references link nothing in, and also reach a statically linked runtime. They stand outside
// the hidden region, which would keep them from a shared library's symbols.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wattribute-alias"  // a test may define them, with their true types
#endif
namespace enforce::detail::linked {
static int cuda_get_last_error() __attribute__((weakref("cudaGetLastError")));
static int cuda_peek_last_error() __attribute__((weakref("cudaPeekAtLastError")));
static int hip_get_last_error() __attribute__((weakref("hipGetLastError")));
static int hip_peek_last_error() __attribute__((weakref("hipPeekAtLastError")));
static int hip_get_device(int*) __attribute__((weakref("hipGetDevice")));
static int hip_get_name(char*, int, int) __attribute__((weakref("hipDeviceGetName")));
static int hip_get_bus_id(char*, int, int) __attribute__((weakref("hipDeviceGetPCIBusId")));
static int hip_get_memory(Size*, Size*) __attribute__((weakref("hipMemGetInfo")));
static void* open_folder(const char*) __attribute__((weakref("opendir")));
static const char* read_folder(void*) __attribute__((weakref("readdir")));
static int close_folder(void*) __attribute__((weakref("closedir")));
static void cudnn_last_error(char*, Size) __attribute__((weakref("cudnnGetLastErrorString")));
static const char* nccl_last_error(void*) __attribute__((weakref("ncclGetLastError")));
// Before glibc 2.34 these are in a library of their own.
static int dl_addr(const void*, Dl_info*) __attribute__((weakref("dladdr")));
static void* dl_open(const char*, int) __attribute__((weakref("dlopen")));
static void* dl_sym(void*, const char*) __attribute__((weakref("dlsym")));
}  // namespace enforce::detail::linked
#pragma GCC diagnostic pop

#pragma GCC visibility push(hidden)
namespace enforce::detail {

template <class Field>
Field field_at(const char* address) noexcept {
  Field field;
  std::memcpy(&field, address, sizeof field);
  return field;
}

// Whether the address is in a segment that cannot be run. The offsets are those of 64-bit ELF,
// whose header would fill the user's file with macros.
ENFORCE_DETAIL_COLD inline bool is_data(const void* address) noexcept {
  constexpr unsigned kLoaded = 1;
  constexpr unsigned kRuns = 1;
  const auto find = linked::dl_addr;
  Dl_info object{};
  if (find == nullptr || find(address, &object) == 0) return false;
  const char* base = static_cast<const char*>(object.dli_fbase);
  const char* segment = base + field_at<Bits>(base + 32);
  auto offset = static_cast<Bits>(static_cast<const char*>(address) - base);
  for (int left = field_at<unsigned short>(base + 56); left > 0; --left, segment += 56) {
    if (field_at<unsigned>(segment) != kLoaded) continue;
    const auto start = field_at<Bits>(segment + 16);
    if (field_at<Bits>(segment + 8) == 0) offset += start;  // where the file itself was to be put
    if (offset - start < field_at<Bits>(segment + 40)) {
      return (field_at<unsigned>(segment + 4) & kRuns) == 0;
    }
  }
  return false;
}

// Loaders such as hipew and Orochi define pointers under the functions' own names, and calling one
// would crash. `verdict` remembers the answer, since polling comes here often.
template <class Function>
Function* if_code(Function* function, int& verdict) noexcept {
  if (function == nullptr) return nullptr;
  int seen = __atomic_load_n(&verdict, __ATOMIC_RELAXED);
  if (seen == 0) {
    seen = is_data(reinterpret_cast<const void*>(function)) ? -1 : 1;
    __atomic_store_n(&verdict, seen, __ATOMIC_RELAXED);
  }
  return seen > 0 ? function : nullptr;
}

// A function of NVIDIA's driver, if that is loaded already.
ENFORCE_DETAIL_COLD inline void* driver_function(const char* name) noexcept {
  static void* driver = nullptr;
  const auto open = linked::dl_open;
  const auto find = linked::dl_sym;
  if (open == nullptr || find == nullptr) return nullptr;
  void* handle = __atomic_load_n(&driver, __ATOMIC_ACQUIRE);
  if (handle == nullptr) {
    handle = open("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) return nullptr;
    __atomic_store_n(&driver, handle, __ATOMIC_RELEASE);
  }
  return find(handle, name);
}

}  // namespace enforce::detail
#pragma GCC visibility pop
