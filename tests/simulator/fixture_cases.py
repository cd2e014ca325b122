"""test_fixture.py runs these in order, with 4 GiB, of which 1 GiB is occupied."""

import ctypes

import pytest
from cuda.bindings import driver as cu

import enforce
from enforce import check

PTX = b".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry gather() { ret; }\n\0"
kept = []


@pytest.fixture
def launch(simulated_gpu):
    check(cu.cuInit(0))
    check(cu.cuCtxSetCurrent(check(cu.cuDevicePrimaryCtxRetain(0))))
    kernel = check(cu.cuModuleGetFunction(check(cu.cuModuleLoadData(PTX)), b"gather"))
    return lambda: check(cu.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0))


def test_one_test_shrinks_the_card_leaks_and_faults(simulated_gpu, launch):
    simulated_gpu.memory = "2GiB"
    kept.append(check(cu.cuMemAlloc(1 << 30)))
    assert (simulated_gpu.memory, simulated_gpu.allocated) == (2 << 30, 1 << 30)
    assert cu.cuMemAlloc(1)[0] == cu.CUresult.CUDA_ERROR_OUT_OF_MEMORY
    simulated_gpu.fault("cudaErrorIllegalAddress", kernel="scatter")
    launch()
    check(cu.cuCtxSynchronize())
    simulated_gpu.fault(710, kernel="gather")
    launch()
    with pytest.raises(enforce.KernelFaultError, match="CUDA_ERROR_ASSERT"):
        check(cu.cuCtxSynchronize())


def test_the_next_finds_the_card_as_new(simulated_gpu, launch):
    assert (simulated_gpu.memory, simulated_gpu.allocated) == (4 << 30, 0)
    launch()
    enforce.check_health()
    assert ctypes.CDLL("libcudart.so.13").cudaGetLastError() == 0
    check(cu.cuMemFree(kept.pop()))
    assert check(cu.cuMemGetInfo()) == (3 << 30, 4 << 30)


def test_bad_values_are_named(simulated_gpu):
    with pytest.raises(ValueError, match="-1 is not between"):
        simulated_gpu.memory = -1
    with pytest.raises(ValueError, match="inf is not between"):
        simulated_gpu.memory = float("inf")
    with pytest.raises(TypeError, match="a number of bytes or a size"):
        simulated_gpu.memory = None
    with pytest.raises(ValueError, match="did you mean cudaErrorIllegalAddress"):
        simulated_gpu.fault("cudaErrorIllegalAdress")
    with pytest.raises(AttributeError, match="memroy"):
        simulated_gpu.memroy = 1


def test_memory_may_be_a_float_and_a_fault_may_match_nothing(simulated_gpu):
    simulated_gpu.memory = 1e9
    assert simulated_gpu.memory == 10**9
    simulated_gpu.fault(enforce.KernelFaultError, kernel="unlaunched")
