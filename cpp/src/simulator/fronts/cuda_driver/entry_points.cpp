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

// For the user of a file that has a copy of CUDA's runtime in it.
const char* advice_for(const std::string& path) {
  const std::string file = path.substr(path.rfind('/') + 1);
  const auto starts = [&](const char* start) { return file.rfind(start, 0) == 0; };
  const auto is_in = [&](const char* folder) { return path.find(folder) != std::string::npos; };
  if (is_in("/cupy/") || is_in("/cupy_backends/") || is_in("/cuda/bindings/") ||
      starts("libcudart")) {
    return "In Python, use PyTorch or cuda.bindings.driver in place of CuPy or "
           "cuda.bindings.runtime.";
  }
  for (const char* library :
       {"libcublas", "libcudnn", "libcudss", "libcufft", "libcufile", "libcupti", "libcurand",
        "libcusolver", "libcusparse", "libcutensor", "libnpp", "libnvjpeg", "libnvshmem"}) {
    if (starts(library)) return "A call to this library of NVIDIA's needs a real GPU.";
  }
  return "If you build it, link it with `nvcc -cudart shared`. If not, it needs a real GPU.";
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
    const std::string file = is_known ? caller.dli_fname : "this program";
    say_once("the simulated GPU cannot carry " + file +
             ", which needs the driver's private interface (cuGetExportTable). " +
             advice_for(file));
    refuse(Status::not_supported);
  });
}

}  // namespace simulator::cuda_driver
