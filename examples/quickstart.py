"""Ask the GPU for too much memory, and recover. With no GPU, do the same on a simulated one."""

import os
import sys

from cuda.bindings import driver

import enforce

cuda = enforce.checked(driver)


@enforce.shrink_on_oom("size")
def allocate(size: int) -> tuple[driver.CUdeviceptr, int]:
    return cuda.cuMemAlloc(size), size


def main() -> None:
    cuda.cuInit(0)
    cuda.cuCtxSetCurrent(cuda.cuDevicePrimaryCtxRetain(0))
    _, total = cuda.cuMemGetInfo()
    pointer, size = allocate(3 * total)
    print(f"Allocated {size >> 20:,} MiB.")
    cuda.cuMemFree(pointer)


try:
    enforce.require_gpu("cuda")
except enforce.GpuError as error:
    if "--simulated" in sys.argv:
        raise
    print(f"No usable GPU, so this runs on a simulated one. {error.summary}", flush=True)
    os.environ.pop("CUDA_VISIBLE_DEVICES", None)  # it could hide the simulated GPU too
    simulate = [sys.executable, "-m", "enforce", "simulate", "--"]
    os.execv(sys.executable, [*simulate, sys.executable, __file__, "--simulated"])
main()
