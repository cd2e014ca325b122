"""A real success and a real failure from each library that gives them, with or without a GPU."""

import ctypes
import ctypes.util
from ctypes import byref, c_int, c_size_t, c_void_p

import pytest

import enforce
from support.processes import own_process
from support.vendors import amd_library, driver_library, load, nvidia_library, real_driver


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


def test_cutensor():
    cutensor = enforce.checked(load("cutensor"), library="cutensor")
    assert cutensor.cutensorGetVersion() >= 20000
    assert_fails("CUTENSOR_STATUS_INVALID_VALUE", cutensor.cutensorLoggerSetLevel, 99)


def test_cufile_whose_status_is_a_struct():
    cufile = enforce.checked(load("cufile"), library="cufile")
    assert value_from(cufile.cuFileGetVersion) >= 1000
    assert_fails("CU_FILE_INVALID_VALUE", cufile.cuFileGetVersion, None)


def test_nvjitlink():
    nvjitlink, linker = enforce.checked(load("nvJitLink"), library="nvjitlink"), c_void_p()

    def create(option):
        nvjitlink.nvJitLinkCreate(byref(linker), 1, (ctypes.c_char_p * 1)(option))

    assert_fails("NVJITLINK_ERROR_UNRECOGNIZED_OPTION", create, b"--bogus")
    assert_fails("NVJITLINK_ERROR_MISSING_ARCH", create, b"-O3")
    create(b"-arch=sm_90")
    ptx, source = 2, b".version 8.0\n.target sm_90\nnot PTX\0"
    added = (linker, ptx, source, c_size_t(len(source)), b"bad.ptx")
    assert_fails("NVJITLINK_ERROR_PTX_COMPILE", nvjitlink.nvJitLinkAddData, *added)


def test_nvjpeg():
    nvjpeg = enforce.checked(load("nvjpeg"), library="nvjpeg")
    assert value_from(nvjpeg.nvjpegGetProperty, 0) >= 12
    assert_fails("NVJPEG_STATUS_INVALID_PARAMETER", value_from, nvjpeg.nvjpegGetProperty, 9)


def test_cudss():
    load("cublas")
    cudss = enforce.checked(load("cudss"), library="cudss")
    assert value_from(cudss.cudssGetProperty, 0) >= 0
    assert_fails("CUDSS_STATUS_INVALID_VALUE", cudss.cudssMatrixDestroy, None)


@pytest.fixture
def cupti_and_driver():
    return nvidia_library("cupti"), real_driver() / "libcuda.so.1"


@own_process
def test_cupti_which_answers_only_beside_a_driver(cupti_and_driver):
    ctypes.CDLL(cupti_and_driver[1])
    cupti = enforce.checked(ctypes.CDLL(cupti_and_driver[0]), library="cupti")
    assert value_from(cupti.cuptiGetVersion) >= 130000
    assert_fails("CUPTI_ERROR_INVALID_PARAMETER", cupti.cuptiGetVersion, None)


class NppiSize(ctypes.Structure):
    _fields_ = (("width", c_int), ("height", c_int))


class NppStreamContext(ctypes.Structure):
    _fields_ = (("stream", c_void_p), ("device_facts", c_int * 10))


@pytest.mark.parametrize(
    ("status_name", "image", "step", "width"),
    [
        ("NPP_NULL_POINTER_ERROR", 0, 4, 4),
        ("NPP_STEP_ERROR", 4096, 0, 4),
        ("NPP_SIZE_ERROR", 4096, 4, -1),
    ],
)
def test_npp_whose_failures_are_negative(status_name, image, step, width):
    load("nppc")
    fill = enforce.checked(load("nppidei"), library="npp").nppiSet_8u_C1R_Ctx
    assert_fails(
        status_name, fill, 0, c_void_p(image), step, NppiSize(width, 4), NppStreamContext()
    )


@pytest.mark.parametrize(
    ("module", "function", "arguments", "status_name"),
    [
        ("cuda.bindings.nvjitlink", "create", (1, ["-x"]), "NVJITLINK_ERROR_UNRECOGNIZED_OPTION"),
        ("cuda.bindings.cufile", "set_parameter_size_t", (999, 1), "CU_FILE_INVALID_VALUE"),
        ("nvmath.bindings.cudss", "matrix_destroy", (0,), "CUDSS_STATUS_INVALID_VALUE"),
        ("nvmath.bindings.cutensor", "logger_set_level", (99,), "CUTENSOR_STATUS_INVALID_VALUE"),
    ],
)
def test_what_a_binding_raises_is_adopted(module, function, arguments, status_name):
    call = getattr(pytest.importorskip(module), function)
    nvidia_library(module.rpartition(".")[2].replace("jitlink", "JitLink"))
    with pytest.raises(enforce.lookup(status_name)), enforce.guard():
        call(*arguments)


def test_cupys_cutensor_error_is_known():
    load("cutensor")
    load("cutensorMg")
    cutensor = pytest.importorskip("cupy_backends.cuda.libs.cutensor")
    assert enforce.classify(cutensor.CuTensorError(15)).status_name.endswith("NOT_SUPPORTED")


def test_cupti_pythons_error_is_known():
    cupti = pytest.importorskip("cupti.cupti")
    error = enforce.classify(cupti.cuptiError(35))
    assert error.status_name == "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES"


def test_cufiles_error_gives_the_drivers_that_it_wraps():
    cufile = pytest.importorskip("cuda.bindings.cufile")
    assert enforce.classify(cufile.cuFileError(5011, 2)).status_name == "CUDA_ERROR_OUT_OF_MEMORY"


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


def test_rocrand():
    rocrand = enforce.checked(ctypes.CDLL(amd_library("rocrand")), library="rocrand")
    assert value_from(rocrand.rocrand_get_version) > 0
    assert_fails("ROCRAND_STATUS_NOT_CREATED", rocrand.rocrand_set_stream, None, None)
    create = rocrand.rocrand_create_generator
    assert_fails("ROCRAND_STATUS_TYPE_ERROR", create, byref(c_void_p()), 999)


def test_rocsparse():
    rocsparse = enforce.checked(ctypes.CDLL(amd_library("rocsparse")), library="rocsparse")
    matrix = c_void_p()
    rocsparse.rocsparse_create_mat_descr(byref(matrix))
    rocsparse.rocsparse_set_mat_index_base(matrix, 1)
    assert rocsparse.rocsparse_get_mat_index_base(matrix) == 1
    assert_fails("rocsparse_status_invalid_pointer", rocsparse.rocsparse_create_mat_descr, None)
    set_base = rocsparse.rocsparse_set_mat_index_base
    assert_fails("rocsparse_status_invalid_value", set_base, matrix, 7)


@pytest.fixture
def hsa_runtime():
    return amd_library("hsa-runtime64")


@own_process
def test_hsa(hsa_runtime):
    hsa = enforce.checked(ctypes.CDLL(hsa_runtime), library="hsa")
    assert hsa.hsa_status_string(0, byref(ctypes.c_char_p())) is None
    assert_fails("HSA_STATUS_ERROR_NOT_INITIALIZED", hsa.hsa_shut_down)
