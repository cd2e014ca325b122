"""A real success and a real failure from each library that gives them, with or without a GPU."""

import ctypes
import ctypes.util
from ctypes import byref, c_int, c_size_t, c_void_p

import pytest

import enforce
from support.processes import own_process
from support.vendors import amd_library, driver_library, load


def assert_fails(status_name, function, *arguments):
    with pytest.raises(enforce.lookup(status_name)) as caught:
        function(*arguments)
    assert caught.value.location.file == __file__
    return caught.value


def value_from(function, *arguments):
    value = c_int(-1)
    assert function(*arguments, byref(value)) is None
    return value.value


def test_cuda_through_its_binding():
    runtime = pytest.importorskip("cuda.bindings.runtime")
    assert enforce.check(runtime.cudaRuntimeGetVersion()) >= 12000
    assert enforce.checked(runtime).make_cudaExtent(1, 2, 3).depth == 3
    with pytest.raises(enforce.CudaError) as caught:
        enforce.check(runtime.cudaMalloc(2**60))
    assert caught.value.call == "runtime.cudaMalloc(2**60)"
    assert caught.value.kind in ("driver", "no_device", "out_of_memory")


def test_equal_statuses_of_two_libraries_are_told_apart():
    driver = pytest.importorskip("cuda.bindings.driver")
    runtime = pytest.importorskip("cuda.bindings.runtime")
    assert_fails("CUDA_ERROR_OUT_OF_MEMORY", enforce.check, driver.CUresult(2))
    assert_fails("cudaErrorMemoryAllocation", enforce.check, runtime.cudaError_t(2))


def test_nvrtc_through_its_binding():
    nvrtc = enforce.checked(pytest.importorskip("cuda.bindings.nvrtc"))
    good = nvrtc.nvrtcCreateProgram(b"__global__ void f() {}", b"good.cu", 0, [], [])
    bad = nvrtc.nvrtcCreateProgram(b"not C++", b"bad.cu", 0, [], [])
    assert_fails("NVRTC_ERROR_INVALID_OPTION", nvrtc.nvrtcCompileProgram, good, 1, [b"--bogus"])
    assert_fails("NVRTC_ERROR_COMPILATION", nvrtc.nvrtcCompileProgram, bad, 0, [])
    assert nvrtc.nvrtcCompileProgram(good, 0, []) is None


def test_cuda_through_ctypes():
    cuda = enforce.checked(load("cudart"), library="cuda")
    assert value_from(cuda.cudaRuntimeGetVersion) >= 12000
    assert_fails("cudaErrorInvalidValue", cuda.cudaRuntimeGetVersion, None)
    cuda.cudaGetErrorName.restype = ctypes.c_char_p
    assert cuda.cudaGetErrorName(2) == b"cudaErrorMemoryAllocation"


@pytest.fixture
def stubs():
    return driver_library("cuda"), driver_library("nvidia-ml")


@own_process
def test_the_driver_and_nvml(stubs):
    driver = enforce.checked(ctypes.CDLL(stubs[0]), library="cuda_driver")
    nvml = enforce.checked(ctypes.CDLL(stubs[1]), library="nvml")
    assert_fails("CUDA_ERROR_STUB_LIBRARY", driver.cuInit, 0)
    assert_fails("NVML_ERROR_DRIVER_NOT_LOADED", nvml.nvmlInit_v2)


def test_cublas():
    cublas = enforce.checked(load("cublas"), library="cublas")
    assert value_from(cublas.cublasGetProperty, 0) >= 12
    assert_fails("CUBLAS_STATUS_INVALID_VALUE", value_from, cublas.cublasGetProperty, 3)


def test_cudnn_with_its_last_error_text():
    cudnn, descriptor = enforce.checked(load("cudnn"), library="cudnn"), c_void_p()
    assert cudnn.cudnnGetVersion() >= 90000
    cudnn.cudnnCreateTensorDescriptor(byref(descriptor))
    shape = (descriptor, 0, 0, -1, 1, 1, 1)
    error = assert_fails("CUDNN_STATUS_BAD_PARAM", cudnn.cudnnSetTensor4dDescriptor, *shape)
    assert "n <= 0" in error.detail


def test_curand():
    curand, generator = enforce.checked(load("curand"), library="curand"), c_void_p()
    curand.curandCreateGeneratorHost(byref(generator), 100)
    odd = (generator, (ctypes.c_float * 4)(), c_size_t(3), ctypes.c_float(0), ctypes.c_float(1))
    assert_fails("CURAND_STATUS_LENGTH_NOT_MULTIPLE", curand.curandGenerateNormal, *odd)


def test_cusparse():
    cusparse = enforce.checked(load("cusparse"), library="cusparse")
    assert value_from(cusparse.cusparseGetProperty, 0) >= 12
    assert_fails("CUSPARSE_STATUS_INVALID_VALUE", cusparse.cusparseCreateMatDescr, None)


def test_cusolver():
    cusolver = enforce.checked(load("cusolver"), library="cusolver")
    assert value_from(cusolver.cusolverGetProperty, 0) >= 11
    assert_fails("CUSOLVER_STATUS_INVALID_VALUE", value_from, cusolver.cusolverGetProperty, 3)


def test_cufft():
    cufft = enforce.checked(load("cufft"), library="cufft")
    assert value_from(cufft.cufftGetVersion) >= 11000
    assert_fails("CUFFT_INVALID_PLAN", cufft.cufftDestroy, 12345)


def test_nccl_with_its_last_error_text():
    nccl = enforce.checked(load("nccl"), library="nccl")
    assert value_from(nccl.ncclGetVersion) >= 20000
    assert_fails("ncclInvalidArgument", nccl.ncclGetVersion, None)
    assert "not in a group" in assert_fails("ncclInvalidUsage", nccl.ncclGroupEnd).detail


def test_hip_through_its_binding():
    amd_library("amdhip64")
    hip = pytest.importorskip("rocm.bindings.hip")
    assert enforce.check(hip.hipRuntimeGetVersion()) > 0
    with pytest.raises(enforce.HipError) as caught:
        enforce.check(hip.hipSetDevice(999))
    assert caught.value.kind == "no_device"


def test_hiprtc():
    # Up to ROCm 5 it is part of the runtime's library.
    path = ctypes.util.find_library("hiprtc") or amd_library("amdhip64")
    hiprtc, program = enforce.checked(ctypes.CDLL(path), library="hiprtc"), c_void_p()
    hiprtc.hiprtcCreateProgram(byref(program), b"not C++", b"bad.hip", 0, None, None)
    options = (ctypes.c_char_p * 1)(b"--offload-arch=gfx90a")
    assert_fails("HIPRTC_ERROR_COMPILATION", hiprtc.hiprtcCompileProgram, program, 1, options)


def test_hiprand():
    hiprand = enforce.checked(ctypes.CDLL(amd_library("hiprand")), library="hiprand")
    assert value_from(hiprand.hiprandGetVersion) > 0
    assert_fails("HIPRAND_STATUS_NOT_INITIALIZED", hiprand.hiprandSetStream, None, None)
