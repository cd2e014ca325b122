// A real success and a real failure from each of AMD's libraries that can be installed here.
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <hiprand/hiprand.h>
#include <hsa/hsa.h>
#include <rocrand/rocrand.h>
#include <rocsparse/rocsparse.h>

#include <enforce/enforce.hpp>

#include "harness.hpp"

CASE(hip) {
  int version = 0;
  ENFORCE_GPU_SUCCESS(hipRuntimeGetVersion(&version));
  FAILS(hipErrorInvalidValue, hipRuntimeGetVersion(nullptr));
  EXPECT_IN("HIP out of memory.",
            THROWN(Error, ENFORCE_THROW(enforce::Kind::out_of_memory)).what());
}

CASE(hip_launch) {
  EXPECT(hipSetDevice(999) != hipSuccess);
  EXPECT_TEXT(THROWN(NoDeviceError, ENFORCE_LAUNCH_SUCCESS("kernel")).library(), "hip");
}

CASE(hiprtc) {
  hiprtcProgram program = nullptr;
  const char* target = "--offload-arch=gfx90a";
  ENFORCE_GPU_SUCCESS(hiprtcCreateProgram(&program, "not C++", "bad.hip", 0, nullptr, nullptr));
  FAILS(HIPRTC_ERROR_COMPILATION, hiprtcCompileProgram(program, 1, &target));
  ENFORCE_GPU_SUCCESS(hiprtcDestroyProgram(&program));
}

CASE(hiprand) {
  int version = 0;
  ENFORCE_GPU_SUCCESS(hiprandGetVersion(&version));
  FAILS(HIPRAND_STATUS_NOT_INITIALIZED, hiprandSetStream(nullptr, nullptr));
}

CASE(hsa_where_1_is_no_failure) {
  ENFORCE_GPU_SUCCESS(HSA_STATUS_INFO_BREAK);
  FAILS(HSA_STATUS_ERROR_NOT_INITIALIZED, hsa_shut_down());
}

CASE(rocrand) {
  ENFORCE_GPU_SUCCESS(ROCRAND_STATUS_SUCCESS);
  FAILS(ROCRAND_STATUS_NOT_CREATED, ROCRAND_STATUS_NOT_CREATED);
}

CASE(rocsparse) {
  ENFORCE_GPU_SUCCESS(rocsparse_status_success);
  FAILS(rocsparse_status_zero_pivot, rocsparse_status_zero_pivot);
}
