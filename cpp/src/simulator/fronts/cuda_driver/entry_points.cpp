// Starting the driver, and finding its functions.
#include <dlfcn.h>

#include <cstring>

#include "call.hpp"
#include "driver.hpp"

namespace simulator::cuda_driver {
namespace {

// Each change to a function has given it the next suffix.
std::string symbol_for(const std::string& name, int version) {
  int number = 1;
  for (const auto& change : kChanges) {
    if (name == change.function && version >= change.version) ++number;
  }
  return number == 1 ? name : name + "_v" + std::to_string(number);
}

int describe(int code, const char** result, const char* StatusRow::* field) {
  const auto* row = status_row(kStatuses, code);
  store_if_asked(result, row != nullptr ? row->*field : nullptr);
  return row != nullptr && result != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

}  // namespace

void* find_function(const std::string& name, int version, bool is_per_thread) {
  if (name.rfind("cu", 0) != 0 || name.size() < 3 || std::isupper(name[2]) == 0) return nullptr;
  static void* const self = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  const std::string symbol = symbol_for(name, version);
  for (const char* suffix : {"_ptsz", "_ptds"}) {
    void* twin = is_per_thread ? dlsym(self, (symbol + suffix).c_str()) : nullptr;
    if (twin != nullptr) return twin;
  }
  return dlsym(self, symbol.c_str());
}

NOT_MODELLED(cuda_driver) {
  return call([&] { not_modelled(name); });
}

EXPORTED int cuInit(unsigned flags) {
  return call([&] {
    if (flags != 0) refuse(Status::invalid_value, "The flags must be zero");
    start();
  });
}

EXPORTED int cuDriverGetVersion(int* version) {
  return answer(version, [] { return v13::CUDA_VERSION; });
}

EXPORTED int cuGetErrorName(int code, const char** name) {
  return describe(code, name, &StatusRow::name);
}

EXPORTED int cuGetErrorString(int code, const char** text) {
  return describe(code, text, &StatusRow::text);
}

EXPORTED int cuGetProcAddress_v2(const char* name, void** function, int version,
                                 std::uint64_t flags, int* finding) {
  if (name == nullptr || function == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *function = find_function(name, version, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  store_if_asked(finding, *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS
                                               : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  return CUDA_SUCCESS;
}

EXPORTED int cuGetProcAddress(const char* name, void** function, int version, std::uint64_t flags) {
  const int status = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return status == CUDA_SUCCESS && *function == nullptr ? CUDA_ERROR_NOT_FOUND : status;
}

// NVIDIA does not document these tables, and every copy of the real runtime needs them.
EXPORTED int cuGetExportTable(const void** table, const void* /*id*/) {
  Dl_info caller{};
  const bool is_known = dladdr(__builtin_return_address(0), &caller) != 0;
  store_if_asked(table, nullptr);
  // NVRTC asks too, and compiles as well without.
  const bool is_nvrtc = is_known && std::strstr(caller.dli_fname, "libnvrtc") != nullptr;
  return call([&] {
    require(!is_nvrtc, Status::not_supported);
    say_once(std::string("the simulated GPU cannot carry ") +
             (is_known ? caller.dli_fname : "this program") +
             ", which needs the driver's private interface (cuGetExportTable), as every copy of "
             "CUDA's runtime does. Link your own code with `nvcc -cudart shared`. In Python, use "
             "PyTorch or cuda.bindings.driver in place of CuPy or cuda.bindings.runtime. A call to "
             "a library such as cuFFT needs a real GPU.");
    refuse(Status::not_supported);
  });
}

}  // namespace simulator::cuda_driver
