#include "functions.hpp"

#include <algorithm>
#include <iterator>

namespace watcher {
namespace {

constexpr Function kFunctions[] = {
#define FUNCTION(symbol, library, words) {#symbol, Library::library, words},
#include "functions.inc"
};
static_assert(std::size(kFunctions) <= kMostFunctions);

struct LibraryFacts {
  const char* name;
  int not_initialized;
};

// NCCL and rocBLAS have no such status, and give their internal error.
constexpr LibraryFacts kLibraries[] = {{"cuda", 3},    {"cuda_driver", 3}, {"hip", 3},
                                       {"cublas", 1},  {"cudnn", 1001},    {"nccl", 3},
                                       {"rocblas", 6}, {"miopen", 1}};

struct Meaning {
  Action action;
  const char* names;  // between spaces, and without a suffix such as _v2 or _ptsz
  Word argument = 0;
};

constexpr Meaning kMeanings[] = {
    {Action::allocate,
     "cudaMalloc cudaMallocManaged cudaMallocAsync cudaMallocFromPoolAsync cudaMallocHost "
     "cudaHostAlloc cuMemAlloc cuMemAllocManaged cuMemAllocAsync cuMemAllocFromPoolAsync "
     "cuMemAllocHost cuMemHostAlloc cuMemCreate hipMalloc hipMallocManaged hipMallocAsync "
     "hipMallocFromPoolAsync hipMallocHost hipHostMalloc hipHostAlloc hipMemAllocHost "
     "hipExtMallocWithFlags hipMemCreate"},
    {Action::allocate_rows, "cudaMallocPitch cuMemAllocPitch hipMallocPitch hipMemAllocPitch"},
    {Action::allocate_box, "cudaMalloc3D hipMalloc3D"},
    {Action::allocate_array,
     "cudaMallocArray cudaMalloc3DArray cudaMallocMipmappedArray cuArrayCreate cuArray3DCreate "
     "cuMipmappedArrayCreate hipMallocArray hipMalloc3DArray hipMallocMipmappedArray "
     "hipArrayCreate hipArray3DCreate"},
    {Action::pin, "cudaHostRegister cuMemHostRegister hipHostRegister"},
    {Action::release,
     "cudaFree cudaFreeAsync cudaFreeHost cudaFreeArray cudaFreeMipmappedArray cudaHostUnregister "
     "cuMemFree cuMemFreeAsync cuMemFreeHost cuMemRelease cuArrayDestroy cuMipmappedArrayDestroy "
     "cuMemHostUnregister hipFree hipFreeAsync hipFreeHost hipHostFree hipMemRelease hipFreeArray "
     "hipFreeMipmappedArray hipArrayDestroy hipHostUnregister"},
    {Action::release_all,
     "cudaDeviceReset cudaThreadExit cuCtxDestroy cuDevicePrimaryCtxReset hipDeviceReset"},
    {Action::launch,
     "cudaLaunchKernel __cudaLaunchKernel cudaLaunchCooperativeKernel hipLaunchKernel "
     "hipLaunchCooperativeKernel hipExtLaunchKernel",
     7},
    {Action::launch,
     "cuLaunchKernel cuLaunchCooperativeKernel hipModuleLaunchKernel "
     "hipModuleLaunchCooperativeKernel hipExtModuleLaunchKernel",
     8},
    {Action::launch_by_config,
     "cudaLaunchKernelExC cuLaunchKernelEx hipLaunchKernelExC hipDrvLaunchKernelEx"},
    {Action::launch_graph, "cudaGraphLaunch cuGraphLaunch hipGraphLaunch"},
    {Action::wait_for_device, "cudaDeviceSynchronize cuCtxSynchronize hipDeviceSynchronize"},
    {Action::wait_for_stream,
     "cudaStreamSynchronize cudaStreamQuery cuStreamSynchronize cuStreamQuery "
     "hipStreamSynchronize hipStreamQuery"},
    {Action::copy, "cudaMemcpy hipMemcpy"},
    {Action::copy_to_host, "cuMemcpyDtoH hipMemcpyDtoH"},
    {Action::choose_device, "cudaSetDevice cuCtxSetCurrent cuCtxPushCurrent hipSetDevice"},
    {Action::take_last_error, "cudaGetLastError hipGetLastError"},
    {Action::peek_last_error, "cudaPeekAtLastError hipPeekAtLastError"},
    {Action::register_kernel, "__cudaRegisterFunction __hipRegisterFunction"},
    {Action::find_kernel,
     "cuModuleGetFunction cuLibraryGetKernel cudaLibraryGetKernel hipModuleGetFunction "
     "hipLibraryGetKernel"},
    {Action::convert_kernel,
     "__cudaGetKernel cudaGetKernel cudaGetFuncBySymbol cuKernelGetFunction hipGetFuncBySymbol"},
    {Action::find_function, "cuGetProcAddress hipGetProcAddress cudaGetDriverEntryPointByVersion",
     3},
    {Action::find_function, "cudaGetDriverEntryPoint hipGetDriverEntryPoint", 2},
};

// A function with one of these in its name asks about the machine or the thread.
constexpr const char* kWordsOfNoDevice[] = {
    "GetDevice",      "DeviceGet",   "SetDevice",  "Version",    "GetError",
    "GetProcAddress", "EntryPoint",  "GetCurrent", "SetCurrent", "CtxGetState",
    "cuInit",         "CaptureMode", "cuLogs",     "GetKernel"};

bool is_among(const char* names, const char* symbol) {
  const std::size_t length = 2 + std::strcspn(symbol + 2, "_");
  while (*names != '\0') {
    const std::size_t each = std::strcspn(names, " ");
    if (each == length && std::strncmp(names, symbol, length) == 0) return true;
    names += each + std::strspn(names + each, " ");
  }
  return false;
}

}  // namespace

const Function& function_at(std::size_t number) { return kFunctions[number]; }

// It calls nothing, since a sanitizer's strcmp cannot run while the sanitizer looks functions up.
UNSANITIZED const Function* find_function(const char* symbol) {
  std::size_t low = 0;
  std::size_t high = sizeof kFunctions / sizeof *kFunctions;
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const char* known = kFunctions[middle].symbol;
    std::size_t same = 0;
    while (known[same] != '\0' && known[same] == symbol[same]) ++same;
    if (known[same] == symbol[same]) return &kFunctions[middle];
    if (known[same] < symbol[same]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return nullptr;
}

const char* name_of(Library library) { return kLibraries[static_cast<int>(library)].name; }

int not_initialized(Library library) {
  return kLibraries[static_cast<int>(library)].not_initialized;
}

Role role_of(const Function& function) {
  Role role{};
  if (!function.is_runtime_or_driver()) return role;
  const auto has = [&](const char* word) { return std::strstr(function.symbol, word) != nullptr; };
  role.needs_device = std::none_of(std::begin(kWordsOfNoDevice), std::end(kWordsOfNoDevice), has);
  // Between a failure and clearing it, programs ask questions and tidy up.
  role.is_work =
      role.needs_device && !(has("Get") || has("Query") || has("Free") || has("Destroy"));
  role.has_thread_stream = has("_ptsz") || has("_ptds") || has("_spt");
  for (const Meaning& meaning : kMeanings) {
    if (!is_among(meaning.names, function.symbol)) continue;
    role.action = meaning.action;
    role.argument = static_cast<std::uint8_t>(meaning.argument);
  }
  return role;
}

}  // namespace watcher
