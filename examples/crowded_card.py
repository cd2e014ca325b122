"""Runs out of memory, and prints who holds the card."""

from cuda.bindings import driver

import enforce

cuda = enforce.checked(driver)
cuda.cuInit(0)
cuda.cuCtxSetCurrent(cuda.cuDevicePrimaryCtxRetain(0))
weights = cuda.cuMemAlloc(1 << 30)
try:
    cuda.cuMemAlloc(cuda.cuMemGetInfo()[0] + (1 << 30))
except enforce.OutOfMemoryError as error:
    print(error)
