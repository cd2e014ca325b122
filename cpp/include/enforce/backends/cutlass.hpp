// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& cutlass_library() noexcept {
  static constexpr Library kLibrary{
    "cutlass",
    "0\0" "kSuccess\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "kErrorMisalignedOperand\0" "invalid_call\0" "fix_call\0"
      "An operand is not aligned as this kernel needs.\0"
      "Pad the sizes and leading dimensions to the kernel's alignment, often 16 bytes, or choose a kernel that needs less.\0"
    "2\0" "kErrorInvalidDataType\0" "invalid_call\0" "fix_call\0"
      "This kernel does not take the data type.\0"
      "\0"
    "3\0" "kErrorInvalidLayout\0" "invalid_call\0" "fix_call\0"
      "This kernel does not take the layout.\0"
      "\0"
    "4\0" "kErrorInvalidProblem\0" "invalid_call\0" "fix_call\0"
      "This kernel cannot handle a problem of this shape.\0"
      "\0"
    "5\0" "kErrorNotSupported\0" "unsupported\0" "fix_call\0"
      "The operation is not available on this GPU, or with these options.\0"
      "\0"
    "6\0" "kErrorWorkspaceNull\0" "invalid_call\0" "fix_call\0"
      "The kernel needs a workspace, and was given none.\0"
      "Allocate what get_workspace_size asks for.\0"
    "7\0" "kErrorInternal\0" "internal\0" "fix_setup\0"
      "The kernel could not be set up or launched.\0"
      "Check that it was built for this GPU, and that its tile fits in the GPU's shared memory.\0"
    "8\0" "kErrorArchMismatch\0" "arch_mismatch\0" "fix_setup\0"
      "The kernel was not built for this GPU.\0"
      "\0"
    "9\0" "kErrorInsufficientDriver\0" "driver\0" "fix_setup\0"
      "The driver is too old for this kernel.\0"
      "\0"
    "10\0" "kErrorMemoryAllocation\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. The kernel could not be launched for lack of it.\0"
      "\0"
    "11\0" "kInvalid\0" "internal\0" "fix_setup\0"
      "The operation gave no definite status.\0"
      "\0",
    /*platform=*/"CUDA",
    /*unloading_code=*/0,
    /*system_error_code=*/0,
    /*clear_last_error=*/nullptr,
    /*read_text=*/nullptr,
    /*current_device=*/current_cuda_device,
    /*gather=*/gather_cuda,
    /*is_ambiguous=*/nullptr,
    /*ask_runtime=*/nullptr,
  };
  return kLibrary;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
