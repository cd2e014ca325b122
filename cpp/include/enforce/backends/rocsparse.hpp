// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& rocsparse_library() noexcept {
  static constexpr Library kLibrary{
    "rocsparse",
    "0\0" "rocsparse_status_success\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "14\0" "rocsparse_status_continue\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "rocsparse_status_invalid_handle\0" "invalid_call\0" "fix_call\0"
      "The handle is null, destroyed or was never made.\0"
      "From rocsparse_create_handle it also means that there is no GPU: run enforce doctor.\0"
    "2\0" "rocsparse_status_not_implemented\0" "unsupported\0" "fix_call\0"
      "The library has no routine for this combination of arguments.\0"
      "\0"
    "3\0" "rocsparse_status_invalid_pointer\0" "invalid_call\0" "fix_call\0"
      "A pointer that the routine needs is null.\0"
      "\0"
    "4\0" "rocsparse_status_invalid_size\0" "invalid_call\0" "fix_call\0"
      "A dimension or a count of non-zeros is not acceptable.\0"
      "\0"
    "5\0" "rocsparse_status_memory_error\0" "out_of_memory\0" "free_memory\0"
      "HIP out of memory. The library could not allocate, copy or free its workspace.\0"
      "Another process may hold the card: look at amd-smi or rocm-smi.\0"
    "6\0" "rocsparse_status_internal_error\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
      "\0"
    "7\0" "rocsparse_status_invalid_value\0" "invalid_call\0" "fix_call\0"
      "An option or scalar argument is not acceptable.\0"
      "\0"
    "8\0" "rocsparse_status_arch_mismatch\0" "arch_mismatch\0" "fix_setup\0"
      "This GPU lacks a feature that the routine needs.\0"
      "\0"
    "9\0" "rocsparse_status_zero_pivot\0" "invalid_call\0" "fix_call\0"
      "The matrix has a zero on its diagonal, or lacks an entry there.\0"
      "From a zero_pivot query this is the answer, and the position says where: allow this status.\0"
    "10\0" "rocsparse_status_not_initialized\0" "not_initialized\0" "fix_call\0"
      "A descriptor was never set up.\0"
      "\0"
    "11\0" "rocsparse_status_type_mismatch\0" "invalid_call\0" "fix_call\0"
      "The operands' index types differ.\0"
      "\0"
    "12\0" "rocsparse_status_requires_sorted_storage\0" "invalid_call\0" "fix_call\0"
      "The routine needs the matrix's indices in order.\0"
      "\0"
    "13\0" "rocsparse_status_thrown_exception\0" "internal\0" "fix_setup\0"
      "An exception was thrown inside the library.\0"
      "\0",
    /*platform=*/"HIP",
    /*unloading_code=*/0,
    /*system_error_code=*/0,
    /*clear_last_error=*/nullptr,
    /*read_text=*/nullptr,
    /*current_device=*/nullptr,
    /*gather=*/nullptr,
    /*is_ambiguous=*/nullptr,
    /*ask_runtime=*/nullptr,
  };
  return kLibrary;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
