// What enforce.h needs of the C library, with none of its headers where that can be done.
//
// They would take names that the user's file may have, such as `remove`, and would settle the
// feature macros before the file has set its own, such as _POSIX_C_SOURCE.
#pragma once

#include "compiler.h"

#if ENFORCE_DETAIL_C_ON_HOST

#if defined(__GNUC__) && defined(__linux__) && !defined(__ANDROID__)

// The symbols of glibc and musl, under names of our own.
#pragma GCC visibility push(default)
extern void* enforce_detail_stderr __asm__("stderr");
extern int* enforce_detail_errno(void) __asm__("__errno_location");
extern int enforce_detail_fprintf(void*, const char*, ...) __asm__("fprintf");
extern int enforce_detail_snprintf(char*, __SIZE_TYPE__, const char*, ...) __asm__("snprintf");
extern int enforce_detail_fflush(void*) __asm__("fflush");
#pragma GCC visibility pop

#define ENFORCE_DETAIL_C_STDERR enforce_detail_stderr
#define ENFORCE_DETAIL_C_ERRNO (*enforce_detail_errno())
#define ENFORCE_DETAIL_C_STDIO(function) enforce_detail_##function
#define ENFORCE_DETAIL_C_STANDARD(function) __builtin_##function
#define ENFORCE_DETAIL_C_EAGAIN 11
#define ENFORCE_DETAIL_C_ENOSPC 28

#else

#include <errno.h>
#include <stdio.h>

#define ENFORCE_DETAIL_C_STDERR stderr
#define ENFORCE_DETAIL_C_ERRNO errno
#define ENFORCE_DETAIL_C_STDIO(function) function
#define ENFORCE_DETAIL_C_EAGAIN EAGAIN
#define ENFORCE_DETAIL_C_ENOSPC ENOSPC

#ifdef __GNUC__
#define ENFORCE_DETAIL_C_STANDARD(function) __builtin_##function
#else
#include <stdlib.h>
#include <string.h>
#define ENFORCE_DETAIL_C_STANDARD(function) function
#endif

#endif

#endif
