// Operators that fail through PyTorch's macros, and through what the manual puts in their place.
// They are built with the manual's sample, which calls use_torch_errors().
#include <cuda_runtime_api.h>
#include <torch/library.h>

#include <cstdint>
#include <enforce/enforce.hpp>
#include <enforce/gpu.hpp>
#include <string>

#include "soft_failure.hpp"

namespace {

// As nccl.h and cublas_api.h have them, which take long to compile.
enum ncclResult_t { ncclSuccess = 0, ncclSystemError = 2 };
enum cublasStatus_t { CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_NOT_SUPPORTED = 15 };

void before(const std::string& macro) {
  TORCH_CHECK(macro != "TORCH_CHECK", "words");
  TORCH_CHECK_INDEX(macro != "TORCH_CHECK_INDEX", "words");
  TORCH_CHECK_VALUE(macro != "TORCH_CHECK_VALUE", "words");
  TORCH_CHECK_TYPE(macro != "TORCH_CHECK_TYPE", "words");
  TORCH_CHECK_NOT_IMPLEMENTED(macro != "TORCH_CHECK_NOT_IMPLEMENTED", "words");
  TORCH_CHECK_WITH(OutOfMemoryError, macro != "TORCH_CHECK_WITH", "words");
  TORCH_WARN("words");
}

void after(const std::string& macro) {
  using enforce::Kind;
  ENFORCE(macro != "TORCH_CHECK", "words");
  ENFORCE(macro != "TORCH_CHECK_INDEX", Kind::out_of_range, "words");
  ENFORCE(macro != "TORCH_CHECK_VALUE", Kind::invalid_argument, "words");
  ENFORCE(macro != "TORCH_CHECK_TYPE", Kind::invalid_type, "words");
  ENFORCE(macro != "TORCH_CHECK_NOT_IMPLEMENTED", Kind::unimplemented, "words");
  ENFORCE(macro != "TORCH_CHECK_WITH", Kind::out_of_memory, "words");
  ENFORCE_GPU_WARN(cudaErrorInvalidValue, "words");
}

void check(const std::string& library, std::int64_t code) {
  if (library == "cuda") ENFORCE_GPU_SUCCESS(static_cast<cudaError_t>(code), "words");
  if (library == "nccl") ENFORCE_GPU_SUCCESS(static_cast<ncclResult_t>(code), "words");
  if (library == "cublas") ENFORCE_GPU_SUCCESS(static_cast<cublasStatus_t>(code), "words");
}

void compare(bool as_precondition) {
  if (as_precondition) ENFORCE_EQ(1, 2, enforce::Kind::precondition);
  ENFORCE_EQ(1, 2);
}

std::int64_t calls_until_free() {
  std::int64_t calls = 0;
  ENFORCE_GPU_RETRY(++calls < 2 ? cudaErrorDevicesUnavailable : cudaSuccess);
  return calls;
}

}  // namespace

TORCH_LIBRARY(ported, library) {
  library.def("before", before).def("after", after).def("check", check).def("compare", compare);
  library.def("calls_until_free", calls_until_free);
  library.def("fail_softly", soft_failure::record_and_wait);
}
