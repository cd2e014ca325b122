// Keeps the host's macros out of kernels.
#pragma once

#include "config.hpp"

// For a call to the host from a __host__ __device__ function, nvcc only warns, and then emits wrong
// code. So such a macro first calls a function that exists nowhere. Clang refuses by itself.
#if defined(__NVCC__) && defined(__CUDA_ARCH__) && ENFORCE_DETAIL_HAS_HOST

extern "C" __device__ void enforce_error_a_kernel_reaches_a_macro_that_is_only_for_host_code();

namespace enforce::detail {

ENFORCE_DETAIL_ANYWHERE inline void refuse_in_kernels() {
  enforce_error_a_kernel_reaches_a_macro_that_is_only_for_host_code();
}

ENFORCE_DETAIL_ANYWHERE constexpr void refuse_unless_constant() {
  if (!__builtin_is_constant_evaluated()) refuse_in_kernels();
}

}  // namespace enforce::detail

#define ENFORCE_DETAIL_ON_HOST(...) (::enforce::detail::refuse_in_kernels(), __VA_ARGS__)
#define ENFORCE_DETAIL_ON_HOST_OR_CONSTANT(...) \
  (::enforce::detail::refuse_unless_constant(), __VA_ARGS__)

#elif defined(_WIN32) && !ENFORCE_DETAIL_DEVICE_PASS

#include "../platform/windows/offered.hpp"

#define ENFORCE_DETAIL_ON_HOST(...) (ENFORCE_DETAIL_OFFER_RUNTIME, __VA_ARGS__)
#define ENFORCE_DETAIL_ON_HOST_OR_CONSTANT(...) (__VA_ARGS__)

#else

#define ENFORCE_DETAIL_ON_HOST(...) (__VA_ARGS__)
#define ENFORCE_DETAIL_ON_HOST_OR_CONSTANT(...) (__VA_ARGS__)

#endif

// For a function that holds one of those, since nvcc looks into no function of the host's.
#ifdef __NVCC__
#define ENFORCE_DETAIL_REFUSES_ITSELF ENFORCE_DETAIL_ANYWHERE
#else
#define ENFORCE_DETAIL_REFUSES_ITSELF
#endif
