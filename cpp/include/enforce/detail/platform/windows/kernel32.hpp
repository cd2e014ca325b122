// The few functions that we need of 64-bit Windows, declared just as <windows.h> declares them.
// That header would fill the user's file with macros.
#pragma once

#include "../../base/config.hpp"

#ifndef NO_STRICT
struct HINSTANCE__;
#endif

namespace enforce::detail {
#ifdef NO_STRICT
using ModuleHandle = void*;
#else
using ModuleHandle = HINSTANCE__*;
#endif
using ExportedFunction = long long(__stdcall*)();
}  // namespace enforce::detail

extern "C" {
__declspec(dllimport) unsigned long __stdcall GetCurrentProcessId();
__declspec(dllimport) unsigned long __stdcall GetCurrentThreadId();
__declspec(dllimport) void __stdcall Sleep(unsigned long);
__declspec(dllimport) enforce::detail::ModuleHandle __stdcall GetModuleHandleA(const char*);
__declspec(dllimport) enforce::detail::ModuleHandle __stdcall LoadLibraryExA(const char*, void*,
                                                                             unsigned long);
__declspec(dllimport) enforce::detail::ExportedFunction __stdcall GetProcAddress(
    enforce::detail::ModuleHandle, const char*);
}
