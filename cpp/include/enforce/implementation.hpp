// The error path, for a program that is built with -DENFORCE_SEPARATE_COMPILATION. One file
// includes this. If any file has exceptions, that one must have them too.
#pragma once

#if !defined(ENFORCE_SEPARATE_COMPILATION) && !defined(ENFORCE_DETAIL_SUPPORTED)
/// Define this for every file to compile the error path only once, in the one file that includes
/// `<enforce/implementation.hpp>`. The CMake target `enforce::compiled` does both.
#define ENFORCE_SEPARATE_COMPILATION
#endif

#include "detail/base/config.hpp"

#ifndef ENFORCE_DETAIL_IS_SEPARATE
#error "implementation.hpp is for a build with -DENFORCE_SEPARATE_COMPILATION"
#elif ENFORCE_DETAIL_SUPPORTED && !ENFORCE_DETAIL_DEVICE_PASS
#include "detail/catalog/built_in_impl.hpp"
#include "detail/checks/host_checks_impl.hpp"
#include "detail/checks/status_checks_impl.hpp"
#include "detail/checks/stream_checks_impl.hpp"
#include "detail/report/first_fatal_impl.hpp"
#include "detail/report/handlers_impl.hpp"
#include "detail/report/print_impl.hpp"
#include "detail/runtime/soft_units_impl.hpp"
#endif
