// A library is a module here, and a kernel is a function.
#include "call.hpp"
#include "driver.hpp"
#include "images.hpp"
#include "model/launch.hpp"
#include "model/platform.hpp"

namespace simulator::cuda_driver {
namespace {

// The code in a fat binary may be compressed, so any name is taken to be there.
bool may_define(const std::string& image, const std::string& name) {
  const auto has = [&](const std::string& text) { return image.find(text) != std::string::npos; };
  return read_image(image.c_str()).is_fat || has(".text." + name + '\0') ||
         has(".entry " + name + "(") || has(".entry " + name + " ") || has(".entry " + name + "\n");
}

std::string contents_of(const char* path) {
  require(path != nullptr);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "rbe"), std::fclose);
  require(file != nullptr, Status::file_not_found);
  std::string contents;
  for (int byte = 0; (byte = std::getc(file.get())) != EOF;) contents += static_cast<char>(byte);
  return contents;
}

Handle load_for_context(const void* image) {
  current_context();
  Handle module = load_module(image);
  if (!platform::has_code_for_card(image)) {
    remove_module(module);
    refuse(read_image(image).codes.front().is_ptx && !read_image(image).is_fat
               ? static_cast<Status>(CUDA_ERROR_INVALID_PTX)
               : Status::no_code_for_card);
  }
  return module;
}

int kernel_attribute(int attribute, const void* kernel) {
  const auto found = find_kernel(kernel);
  const auto card = platform::hardware();
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return card.threads_per_block;
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return kRegistersPerThread;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
      return card.major * 10 + card.minor;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return static_cast<int>(allowed_shared_bytes(*found));
    default:
      return 0;
  }
}

}  // namespace

Handle load_module(const void* image) {
  devices();
  require(image != nullptr);
  const Image found = read_image(image);
  require(!found.codes.empty(), Status::invalid_image);
  constexpr int kNewestPtxMajor = v13::CUDA_VERSION / 1000 - 4;  // CUDA 12 has PTX 8, and 13 has 9
  require(found.ptx_major <= kNewestPtxMajor,
          static_cast<Status>(CUDA_ERROR_UNSUPPORTED_PTX_VERSION));
  Handle handle = add_module(nullptr);
  const auto module = from_handle<Module>(handle);
  module->own_image.assign(found.start, found.bytes);
  module->image = module->own_image.c_str();
  return handle;
}

Handle kernel_named(Handle module, const char* name) {
  require(name != nullptr);
  require(may_define(from_handle<Module>(module)->own_image, name), Status::not_found);
  Handle kernel = new_handle();
  add_kernel(module, kernel, name);
  return kernel;
}

// The other attributes are hints.
void set_kernel_attribute(int attribute, const void* kernel, int value) {
  find_kernel(kernel);
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
    allow_shared_bytes(kernel, value);
}

EXPORTED int cuModuleLoadData(Handle* module, const void* image) {
  return answer(module, [&] { return load_for_context(image); });
}

EXPORTED int cuModuleLoadDataEx(Handle* module, const void* image, unsigned /*count*/,
                                int* /*options*/, void** /*values*/) {
  return cuModuleLoadData(module, image);
}

EXPORTED int cuModuleLoadFatBinary(Handle* module, const void* image) {
  return cuModuleLoadData(module, image);
}

EXPORTED int cuModuleLoad(Handle* module, const char* path) {
  return answer(module, [&] { return load_for_context(contents_of(path).c_str()); });
}

EXPORTED int cuModuleUnload(Handle module) {
  return call([&] { remove_module(module); });
}

EXPORTED int cuModuleGetFunction(Handle* kernel, Handle module, const char* name) {
  return answer(kernel, [&] { return kernel_named(module, name); });
}

EXPORTED int cuLibraryLoadData(Handle* library, const void* image, int* /*jit_options*/,
                               void** /*jit_values*/, unsigned /*jit_count*/, int* /*options*/,
                               void** /*values*/, unsigned /*count*/) {
  return answer(library, [&] { return load_module(image); });
}

EXPORTED int cuLibraryUnload(Handle library) { return cuModuleUnload(library); }

EXPORTED int cuLibraryGetKernel(Handle* kernel, Handle library, const char* name) {
  return answer(kernel, [&] { return kernel_named(library, name); });
}

EXPORTED int cuKernelGetFunction(Handle* function, Handle kernel) {
  return answer(function, [&] {
    find_kernel(kernel);
    return kernel;
  });
}

EXPORTED int cuFuncGetName(const char** name, Handle kernel) {
  return answer(name, [&] { return from_handle<Kernel>(kernel)->name.c_str(); });
}

EXPORTED int cuFuncGetAttribute(int* value, int attribute, Handle kernel) {
  return answer(value, [&] { return kernel_attribute(attribute, kernel); });
}

EXPORTED int cuFuncSetAttribute(Handle kernel, int attribute, int value) {
  return call([&] { set_kernel_attribute(attribute, kernel, value); });
}

EXPORTED int cuFuncSetCacheConfig(Handle kernel, int /*wish*/) {
  return call([&] { find_kernel(kernel); });
}

EXPORTED int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Handle kernel, int threads,
                                                         std::size_t shared_bytes) {
  return answer(blocks, [&] { return blocks_per_processor(kernel, threads, shared_bytes); });
}

EXPORTED int cuLaunchKernel(Handle kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z,
                            unsigned shared_bytes, Handle stream, void** arguments,
                            void** /*packed_arguments*/) {
  const Launch launch{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream};
  return call([&] { launch_kernel(kernel, launch, arguments); });
}
PER_THREAD(cuLaunchKernel, _ptsz, 11)

EXPORTED int cuLaunchKernelEx(const CUlaunchConfig* launch, Handle kernel, void** arguments,
                              void** /*packed_arguments*/) {
  return call([&] {
    require(launch != nullptr);
    launch_kernel(kernel,
                  {{launch->gridDimX, launch->gridDimY, launch->gridDimZ},
                   {launch->blockDimX, launch->blockDimY, launch->blockDimZ},
                   launch->sharedMemBytes,
                   launch->hStream},
                  arguments);
  });
}
PER_THREAD(cuLaunchKernelEx, _ptsz, 4)

}  // namespace simulator::cuda_driver
