// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "library.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline constexpr const char* kLibraryNames[] = {"cuda", "cuda_driver", "nvrtc", "cublas", "cudnn", "curand", "cusparse", "cusolver", "cufft", "nccl", "nvml", "cutensor", "cufile", "nvjitlink", "nvjpeg", "cudss", "cupti", "npp", "cutlass", "hip", "hiprtc", "rocblas", "hipblas", "miopen", "rccl", "hipfft", "hiprand", "hipsparse", "hipsolver", "rocrand", "rocsparse", "hsa"};

// For code that has only an error, and so only its library's name.
inline bool has_last_error_slot(const std::string& library) { return library == "cuda" || library == "hip"; }
inline bool is_collective(const std::string& library) { return library == "nccl" || library == "rccl"; }

ENFORCE_DETAIL_WARM_API const Library& cuda_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cuda_driver_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& nvrtc_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cublas_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cudnn_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& curand_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cusparse_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cusolver_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cufft_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& nccl_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& nvml_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cutensor_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cufile_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& nvjitlink_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& nvjpeg_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cudss_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cupti_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& npp_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& cutlass_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& hip_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& hiprtc_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& rocblas_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& hipblas_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& miopen_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& rccl_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& hipfft_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& hiprand_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& hipsparse_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& hipsolver_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& rocrand_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& rocsparse_library() noexcept;
ENFORCE_DETAIL_WARM_API const Library& hsa_library() noexcept;

// A porting layer may define the name that a type is known by as another library's.

struct Cuda : UsualTag {
  static constexpr const char* kName = "cuda";
  template <class = void> static const Library& facts(bool = false) { return cuda_library(); }
  static constexpr bool is_running(int code) { return code == 600; }
};
#ifndef cudaSuccess
template <class T> Cuda library_tag(const T*, decltype(T::cudaSuccess)*);
#endif

struct CudaDriver : UsualTag {
  static constexpr const char* kName = "cuda_driver";
  template <class = void> static const Library& facts(bool = false) { return cuda_driver_library(); }
  static constexpr bool is_running(int code) { return code == 600; }
};
#ifndef CUDA_SUCCESS
template <class T> CudaDriver library_tag(const T*, decltype(T::CUDA_SUCCESS)*);
#endif

struct Nvrtc : UsualTag {
  static constexpr const char* kName = "nvrtc";
  template <class = void> static const Library& facts(bool = false) { return nvrtc_library(); }
};
#ifndef NVRTC_SUCCESS
template <class T> Nvrtc library_tag(const T*, decltype(T::NVRTC_SUCCESS)*);
#endif

struct Cublas : UsualTag {
  static constexpr const char* kName = "cublas";
  template <class = void> static const Library& facts(bool = false) { return cublas_library(); }
};
#ifndef CUBLAS_STATUS_SUCCESS
template <class T> Cublas library_tag(const T*, decltype(T::CUBLAS_STATUS_SUCCESS)*);
#endif

struct Cudnn : UsualTag {
  static constexpr const char* kName = "cudnn";
  template <class = void> static const Library& facts(bool = false) { return cudnn_library(); }
  static constexpr bool is_running(int code) { return code == 1006 || code == 12; }
};
#ifndef CUDNN_STATUS_SUCCESS
template <class T> Cudnn library_tag(const T*, decltype(T::CUDNN_STATUS_SUCCESS)*);
#endif

struct Curand : UsualTag {
  static constexpr const char* kName = "curand";
  template <class = void> static const Library& facts(bool = false) { return curand_library(); }
};
#ifndef CURAND_STATUS_SUCCESS
template <class T> Curand library_tag(const T*, decltype(T::CURAND_STATUS_SUCCESS)*);
#endif

struct Cusparse : UsualTag {
  static constexpr const char* kName = "cusparse";
  template <class = void> static const Library& facts(bool = false) { return cusparse_library(); }
};
#ifndef CUSPARSE_STATUS_SUCCESS
template <class T> Cusparse library_tag(const T*, decltype(T::CUSPARSE_STATUS_SUCCESS)*);
#endif

struct Cusolver : UsualTag {
  static constexpr const char* kName = "cusolver";
  template <class = void> static const Library& facts(bool = false) { return cusolver_library(); }
};
#ifndef CUSOLVER_STATUS_SUCCESS
template <class T> Cusolver library_tag(const T*, decltype(T::CUSOLVER_STATUS_SUCCESS)*);
#endif

struct Cufft : UsualTag {
  static constexpr const char* kName = "cufft";
  template <class = void> static const Library& facts(bool = false) { return cufft_library(); }
};
#ifndef CUFFT_SUCCESS
template <class T> Cufft library_tag(const T*, decltype(T::CUFFT_SUCCESS)*);
#endif

struct Nccl : UsualTag {
  static constexpr const char* kName = "nccl";
  template <class = void> static const Library& facts(bool is_twin = false) { return is_twin ? rccl_library() : nccl_library(); }
  static constexpr bool is_running(int code) { return code == 7; }
};
#ifndef ncclSuccess
template <class T> Nccl library_tag(const T*, decltype(T::ncclSuccess)*);
#endif

struct Nvml : UsualTag {
  static constexpr const char* kName = "nvml";
  template <class = void> static const Library& facts(bool = false) { return nvml_library(); }
};
#ifndef NVML_SUCCESS
template <class T> Nvml library_tag(const T*, decltype(T::NVML_SUCCESS)*);
#endif

struct Cutensor : UsualTag {
  static constexpr const char* kName = "cutensor";
  template <class = void> static const Library& facts(bool = false) { return cutensor_library(); }
};
#ifndef CUTENSOR_STATUS_SUCCESS
template <class T> Cutensor library_tag(const T*, decltype(T::CUTENSOR_STATUS_SUCCESS)*);
#endif

struct Cufile : UsualTag {
  static constexpr const char* kName = "cufile";
  template <class = void> static const Library& facts(bool = false) { return cufile_library(); }
  static constexpr int kDriverErrorCode = 5011;
};
#ifndef CU_FILE_SUCCESS
template <class T> Cufile library_tag(const T*, decltype(T::CU_FILE_SUCCESS)*);
#endif

struct Nvjitlink : UsualTag {
  static constexpr const char* kName = "nvjitlink";
  template <class = void> static const Library& facts(bool = false) { return nvjitlink_library(); }
};
#ifndef NVJITLINK_SUCCESS
template <class T> Nvjitlink library_tag(const T*, decltype(T::NVJITLINK_SUCCESS)*);
#endif

struct Nvjpeg : UsualTag {
  static constexpr const char* kName = "nvjpeg";
  template <class = void> static const Library& facts(bool = false) { return nvjpeg_library(); }
};
#ifndef NVJPEG_STATUS_SUCCESS
template <class T> Nvjpeg library_tag(const T*, decltype(T::NVJPEG_STATUS_SUCCESS)*);
#endif

struct Cudss : UsualTag {
  static constexpr const char* kName = "cudss";
  template <class = void> static const Library& facts(bool = false) { return cudss_library(); }
};
#ifndef CUDSS_STATUS_SUCCESS
template <class T> Cudss library_tag(const T*, decltype(T::CUDSS_STATUS_SUCCESS)*);
#endif

struct Cupti : UsualTag {
  static constexpr const char* kName = "cupti";
  template <class = void> static const Library& facts(bool = false) { return cupti_library(); }
};
#ifndef CUPTI_SUCCESS
template <class T> Cupti library_tag(const T*, decltype(T::CUPTI_SUCCESS)*);
#endif

struct Npp : UsualTag {
  static constexpr const char* kName = "npp";
  template <class = void> static const Library& facts(bool = false) { return npp_library(); }
  static constexpr bool kHasOtherSuccesses = true;
  static constexpr bool is_other_success(int code) { return code > 0; }
  template <class T> static constexpr int listed_code(T status) {
    if (status == T::NPP_SCALE_RANGE_ERROR) return -12;
    if (status == T::NPP_CONTEXT_MATCH_ERROR) return -13;
    if (status == T::NPP_NOT_SUPPORTED_MODE_ERROR) return -14;
    if (status == T::NPP_RESIZE_FACTOR_ERROR) return -24;
    if (status == T::NPP_INTERPOLATION_ERROR) return -23;
    if (status == T::NPP_MIRROR_FLIP_ERROR) return -22;
    if (status == T::NPP_MOMENT_00_ZERO_ERROR) return -21;
    if (status == T::NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR) return -20;
    if (status == T::NPP_THRESHOLD_ERROR) return -19;
    if (status == T::NPP_FFT_FLAG_ERROR) return -18;
    if (status == T::NPP_FFT_ORDER_ERROR) return -17;
    if (status == T::NPP_STEP_ERROR) return -16;
    if (status == T::NPP_DATA_TYPE_ERROR) return -59;
    if (status == T::NPP_ZERO_MASK_VALUE_ERROR) return -62;
    return static_cast<int>(status);
  }
};
#ifndef NPP_SUCCESS
template <class T> Npp library_tag(const T*, decltype(T::NPP_SUCCESS)*);
#endif

struct Cutlass : UsualTag {
  static constexpr const char* kName = "cutlass";
  template <class = void> static const Library& facts(bool = false) { return cutlass_library(); }
};
#ifndef kErrorMisalignedOperand
template <class T> Cutlass library_tag(const T*, decltype(T::kErrorMisalignedOperand)*);
#endif

struct Hip : UsualTag {
  static constexpr const char* kName = "hip";
  template <class = void> static const Library& facts(bool = false) { return hip_library(); }
  static constexpr bool is_running(int code) { return code == 600; }
};
#ifndef hipSuccess
template <class T> Hip library_tag(const T*, decltype(T::hipSuccess)*);
#endif

struct Hiprtc : UsualTag {
  static constexpr const char* kName = "hiprtc";
  template <class = void> static const Library& facts(bool = false) { return hiprtc_library(); }
};
#ifndef HIPRTC_SUCCESS
template <class T> Hiprtc library_tag(const T*, decltype(T::HIPRTC_SUCCESS)*);
#endif

struct Rocblas : UsualTag {
  static constexpr const char* kName = "rocblas";
  template <class = void> static const Library& facts(bool = false) { return rocblas_library(); }
  static constexpr bool kHasOtherSuccesses = true;
  static constexpr bool is_other_success(int code) { return code == 7 || code == 9 || code == 10 || code == 12; }
};
#ifndef rocblas_status_success
template <class T> Rocblas library_tag(const T*, decltype(T::rocblas_status_success)*);
#endif

struct Hipblas : UsualTag {
  static constexpr const char* kName = "hipblas";
  template <class = void> static const Library& facts(bool = false) { return hipblas_library(); }
};
#ifndef HIPBLAS_STATUS_SUCCESS
template <class T> Hipblas library_tag(const T*, decltype(T::HIPBLAS_STATUS_SUCCESS)*);
#endif

struct Miopen : UsualTag {
  static constexpr const char* kName = "miopen";
  template <class = void> static const Library& facts(bool = false) { return miopen_library(); }
  static constexpr bool kHasOtherSuccesses = true;
  static constexpr bool is_other_success(int code) { return code == 9; }
};
#ifndef miopenStatusSuccess
template <class T> Miopen library_tag(const T*, decltype(T::miopenStatusSuccess)*);
#endif

struct Hipfft : UsualTag {
  static constexpr const char* kName = "hipfft";
  template <class = void> static const Library& facts(bool = false) { return hipfft_library(); }
};
#ifndef HIPFFT_SUCCESS
template <class T> Hipfft library_tag(const T*, decltype(T::HIPFFT_SUCCESS)*);
#endif

struct Hiprand : UsualTag {
  static constexpr const char* kName = "hiprand";
  template <class = void> static const Library& facts(bool = false) { return hiprand_library(); }
};
#ifndef HIPRAND_STATUS_SUCCESS
template <class T> Hiprand library_tag(const T*, decltype(T::HIPRAND_STATUS_SUCCESS)*);
#endif

struct Hipsparse : UsualTag {
  static constexpr const char* kName = "hipsparse";
  template <class = void> static const Library& facts(bool = false) { return hipsparse_library(); }
};
#ifndef HIPSPARSE_STATUS_SUCCESS
template <class T> Hipsparse library_tag(const T*, decltype(T::HIPSPARSE_STATUS_SUCCESS)*);
#endif

struct Hipsolver : UsualTag {
  static constexpr const char* kName = "hipsolver";
  template <class = void> static const Library& facts(bool = false) { return hipsolver_library(); }
};
#ifndef HIPSOLVER_STATUS_SUCCESS
template <class T> Hipsolver library_tag(const T*, decltype(T::HIPSOLVER_STATUS_SUCCESS)*);
#endif

struct Rocrand : UsualTag {
  static constexpr const char* kName = "rocrand";
  template <class = void> static const Library& facts(bool = false) { return rocrand_library(); }
};
#ifndef ROCRAND_STATUS_SUCCESS
template <class T> Rocrand library_tag(const T*, decltype(T::ROCRAND_STATUS_SUCCESS)*);
#endif

struct Rocsparse : UsualTag {
  static constexpr const char* kName = "rocsparse";
  template <class = void> static const Library& facts(bool = false) { return rocsparse_library(); }
  static constexpr bool kHasOtherSuccesses = true;
  static constexpr bool is_other_success(int code) { return code == 14; }
};
#ifndef rocsparse_status_success
template <class T> Rocsparse library_tag(const T*, decltype(T::rocsparse_status_success)*);
#endif

struct Hsa : UsualTag {
  static constexpr const char* kName = "hsa";
  template <class = void> static const Library& facts(bool = false) { return hsa_library(); }
  static constexpr bool kHasOtherSuccesses = true;
  static constexpr bool is_other_success(int code) { return code == 1 || code == 44; }
};
#ifndef HSA_STATUS_SUCCESS
template <class T> Hsa library_tag(const T*, decltype(T::HSA_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
