// The libraries whose status types are awkward, and the rest of the newer ones, on their real
// headers.
#include <cudss.h>
#include <cufile.h>
#include <cupti_result.h>
#include <cutensor.h>
#include <cutlass/cutlass.h>
#include <nppdefs.h>
#include <nvJitLink.h>
#include <nvjpeg.h>

#include <enforce/enforce.hpp>

#include "harness.hpp"

#define IS_KNOWN(name) FAILS(name, name)

CASE(cutensor) {
  ENFORCE_GPU_SUCCESS(CUTENSOR_STATUS_SUCCESS);
  FAILS(CUTENSOR_STATUS_INVALID_VALUE, cutensorCreate(nullptr));
}

CASE(cudss) {
  int version = 0;
  ENFORCE_GPU_SUCCESS(cudssGetProperty(MAJOR_VERSION, &version));
  FAILS(CUDSS_STATUS_INVALID_VALUE, cudssGetProperty(MAJOR_VERSION, nullptr));
}

CASE(nvjitlink) {
  unsigned version[2] = {};
  nvJitLinkHandle linker = nullptr;
  const char* option = "-no-such-option";
  ENFORCE_GPU_SUCCESS(nvJitLinkVersion(&version[0], &version[1]));
  FAILS(NVJITLINK_ERROR_UNRECOGNIZED_OPTION, nvJitLinkCreate(&linker, 1, &option));
  nvJitLinkDestroy(&linker);
}

CASE(nvjpeg) {
  int version = 0;
  ENFORCE_GPU_SUCCESS(nvjpegGetProperty(MAJOR_VERSION, &version));
  FAILS(NVJPEG_STATUS_INVALID_PARAMETER, nvjpegGetProperty(MAJOR_VERSION, nullptr));
}

CASE(cupti) {
  ENFORCE_GPU_SUCCESS(CUPTI_SUCCESS);
  IS_KNOWN(CUPTI_ERROR_INSUFFICIENT_PRIVILEGES);
}

CASE(cufile_returns_a_struct) {
  int version = 0;
  ENFORCE_GPU_SUCCESS(cuFileGetVersion(&version));
  FAILS(CU_FILE_INVALID_VALUE, cuFileGetVersion(nullptr));
  EXPECT(!ENFORCE_GPU_ALLOW(cuFileGetVersion(nullptr), CU_FILE_INVALID_VALUE));
  IS_KNOWN(CU_FILE_DRIVER_NOT_INITIALIZED);
}

CASE(cufile_passes_the_drivers_status_on) {
  const CUfileError_t wrapped{CU_FILE_CUDA_DRIVER_ERROR, CUDA_ERROR_OUT_OF_MEMORY};
  const auto error = THROWN(OutOfMemoryError, ENFORCE_GPU_SUCCESS(wrapped));
  EXPECT_TEXT(error.library() + ' ' + error.detail(),
              "cuda_driver reported as CU_FILE_CUDA_DRIVER_ERROR");
  FAILS(CU_FILE_CUDA_DRIVER_ERROR, (CUfileError_t{CU_FILE_CUDA_DRIVER_ERROR, CUDA_SUCCESS}));
  ENFORCE_GPU_SUCCESS((CUfileError_t{CU_FILE_SUCCESS, CUDA_ERROR_UNKNOWN}));  // it is then unset
}

CASE(npp_warns_with_positive_statuses) {
  ENFORCE_GPU_SUCCESS(NPP_NO_OPERATION_WARNING);
  EXPECT(!ENFORCE_GPU_ERROR(NPP_DIVIDE_BY_ZERO_WARNING, "part"));
  IS_KNOWN(NPP_NULL_POINTER_ERROR);
  IS_KNOWN(NPP_STEP_ERROR);
}

CASE(cutlass_is_not_known_by_its_common_names) {
  enum class Other { kSuccess, kErrorInternal };
  static_assert(!enforce::detail::kIsStatus<Other>);
  ENFORCE_GPU_SUCCESS(cutlass::Status::kSuccess);
  FAILS(kErrorArchMismatch, cutlass::Status::kErrorArchMismatch);
}
