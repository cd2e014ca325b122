// What differs between the compilers of enforce.h.
#pragma once

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ENFORCE_DETAIL_C_ON_HOST 0
#else
#define ENFORCE_DETAIL_C_ON_HOST 1
#endif

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define ENFORCE_DETAIL_C_ANYWHERE __device__
#elif defined(__NVCC__) && defined(__CUDACC__)
#define ENFORCE_DETAIL_C_ANYWHERE __host__ __device__
#elif defined(__CUDA__) || defined(__HIP__)
#define ENFORCE_DETAIL_C_ANYWHERE __attribute__((host, device))
#else
#define ENFORCE_DETAIL_C_ANYWHERE
#endif

// A file keeps only the functions that it uses. In C++ a program then has one copy of each.
#if !defined(__cplusplus) && defined(__GNUC__)
#define ENFORCE_DETAIL_C_FUNCTION static inline __attribute__((__unused__))
#elif !defined(__cplusplus)
#define ENFORCE_DETAIL_C_FUNCTION static inline
#elif defined(__ELF__) && ENFORCE_DETAIL_C_ON_HOST
#define ENFORCE_DETAIL_C_FUNCTION \
  __attribute__((__visibility__("hidden"))) ENFORCE_DETAIL_C_ANYWHERE inline
#else
#define ENFORCE_DETAIL_C_FUNCTION ENFORCE_DETAIL_C_ANYWHERE inline
#endif

// Optimising the error path would take a third as long as all the rest of a small file.
#if defined(__GNUC__) && (defined(__EDG__) || defined(__NVCC__))
#define ENFORCE_DETAIL_C_COLD __attribute__((__cold__))
#elif defined(__clang__)
#define ENFORCE_DETAIL_C_COLD __attribute__((__cold__, __optnone__))
#elif defined(__GNUC__)
#define ENFORCE_DETAIL_C_COLD __attribute__((__cold__, __optimize__("O0")))
#else
#define ENFORCE_DETAIL_C_COLD
#endif

#ifdef __GNUC__
#define ENFORCE_DETAIL_C_NO_RETURN __attribute__((__noreturn__))
// A table is longer than the 4095 characters that C promises for a string.
#define ENFORCE_DETAIL_C_LONG __extension__
#else
#define ENFORCE_DETAIL_C_LONG
#ifdef _MSC_VER
#define ENFORCE_DETAIL_C_NO_RETURN __declspec(noreturn)
#else
#define ENFORCE_DETAIL_C_NO_RETURN
#endif
#endif

#define ENFORCE_DETAIL_C_QUOTE_AS_IS(...) #__VA_ARGS__
#define ENFORCE_DETAIL_C_QUOTE(...) ENFORCE_DETAIL_C_QUOTE_AS_IS(__VA_ARGS__)
#define ENFORCE_DETAIL_C_PASTE_AS_IS(a, b) a##b
#define ENFORCE_DETAIL_C_PASTE(a, b) ENFORCE_DETAIL_C_PASTE_AS_IS(a, b)
