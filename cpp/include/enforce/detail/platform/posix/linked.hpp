// Functions that the program may have, by ELF's weak references and the loader.
#pragma once

#include <dlfcn.h>

#include <cstring>

#include "../../base/traits.hpp"
#include "../atomic.hpp"
#include "../vendor_functions.hpp"

// Weak references link nothing in, and also reach a statically linked runtime. They stand outside
// the hidden region, which would keep them from a shared library's symbols.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wattribute-alias"  // a test may define them, with their true types
#endif
namespace enforce::detail::weak {
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define ENFORCE_DETAIL_REFER(accessor, library, symbol, Result, parameters) \
  static Result accessor parameters __attribute__((weakref(symbol)));
// NOLINTEND(bugprone-macro-parentheses)
ENFORCE_DETAIL_EACH_LINKED(ENFORCE_DETAIL_REFER)
#undef ENFORCE_DETAIL_REFER
// <dirent.h> would fill the user's file with macros.
static void* open_folder(const char*) __attribute__((weakref("opendir")));
static const char* read_folder(void*) __attribute__((weakref("readdir")));
static int close_folder(void*) __attribute__((weakref("closedir")));
// Before glibc 2.34 these are in a library of their own.
static int dl_addr(const void*, Dl_info*) __attribute__((weakref("dladdr")));
static void* dl_open(const char*, int) __attribute__((weakref("dlopen")));
static void* dl_sym(void*, const char*) __attribute__((weakref("dlsym")));
}  // namespace enforce::detail::weak
#pragma GCC diagnostic pop

ENFORCE_DETAIL_BEGIN_PRIVATE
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
  const auto find = weak::dl_addr;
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
Function* if_code(Function* function, Atomic<int>& verdict) noexcept {
  if (function == nullptr) return nullptr;
  int seen = ENFORCE_DETAIL_LOAD(verdict);
  if (seen == 0) {
    seen = is_data(reinterpret_cast<const void*>(function)) ? -1 : 1;
    ENFORCE_DETAIL_STORE(verdict, seen);
  }
  return seen > 0 ? function : nullptr;
}

namespace linked {
#define ENFORCE_DETAIL_LINK(accessor, library, symbol, Result, parameters) \
  inline auto accessor() noexcept {                                        \
    static Atomic<int> verdict{0};                                         \
    return if_code(weak::accessor, verdict);                               \
  }
ENFORCE_DETAIL_EACH_LINKED(ENFORCE_DETAIL_LINK)
#undef ENFORCE_DETAIL_LINK
}  // namespace linked

// A function of NVIDIA's driver, if that is loaded already.
ENFORCE_DETAIL_COLD inline void* driver_function(const char* name) noexcept {
  static Atomic<void*> driver{nullptr};
  const auto open = weak::dl_open;
  const auto find = weak::dl_sym;
  if (open == nullptr || find == nullptr) return nullptr;
  void* handle = ENFORCE_DETAIL_LOAD(driver);
  if (handle == nullptr) {
    handle = open("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) return nullptr;
    ENFORCE_DETAIL_STORE(driver, handle);
  }
  return find(handle, name);
}

// These two are called only once the driver has answered, so the loader's functions are there.
inline void* open_nvml() noexcept { return weak::dl_open("libnvidia-ml.so.1", RTLD_LAZY); }
inline void* function_in(void* library, const char* name) noexcept {
  return weak::dl_sym(library, name);
}

// The path of the program or library, or nothing.
inline const char* file_that_holds(const void* address) noexcept {
  const auto find = weak::dl_addr;
  Dl_info object{};
  const bool is_found =
      find != nullptr && find(address, &object) != 0 && object.dli_fname != nullptr;
  return is_found ? object.dli_fname : "";
}

// A folder of /sys, or null.
inline void* open_system_folder(const char* path) noexcept {
  const auto open = weak::open_folder;
  return open == nullptr ? nullptr : open(path);
}

// The name of the folder's next entry. After the last it closes the folder, and gives null.
inline const char* next_name(void* folder) noexcept {
  constexpr int kName = 19;  // in a 64-bit dirent
  if (folder == nullptr) return nullptr;
  if (const char* entry = weak::read_folder(folder)) return entry + kName;
  weak::close_folder(folder);
  return nullptr;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
