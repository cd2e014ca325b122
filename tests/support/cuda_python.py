"""cuda-python, in a process that is on a card or on the simulator."""

import ctypes
from importlib.util import find_spec

import pytest

import enforce
from support.compilers import INCLUDE
from support.gpu import is_simulated

needs_cuda_python = pytest.mark.skipif(not find_spec("cuda"), reason="cuda-python is not installed")
BROKEN = {"broken": "cudaErrorIllegalAddress"}

# The parameters of each function in C: one that is given, an output, or a list that is not wanted.
_PARAMETERS = {
    "cudaDeviceSynchronize": [],
    "cudaGetLastError": [],
    "cudaGraphGetNodes": ["in", "null", "out"],
    "cudaMalloc": ["out", "in"],
    "cudaMemsetAsync": ["in", "in", "in", "in"],
    "cudaPeekAtLastError": [],
    "cudaStreamBeginCapture": ["in", "in"],
    "cudaStreamCreateWithFlags": ["out", "in"],
    "cudaStreamEndCapture": ["in", "out"],
}


def runtime_api():
    """`cuda.bindings.runtime`. The simulator cannot carry the runtime that is built into it, so
    there the functions above are rewired to the shared one."""
    from cuda.bindings import runtime

    def rewire(name, parameters):
        def call(*given):
            inputs, output = (ctypes.c_uint64(int(each)) for each in given), ctypes.c_uint64()
            others = {"out": ctypes.byref(output), "null": None}
            arguments = [next(inputs) if each == "in" else others[each] for each in parameters]
            status = getattr(ctypes.CDLL("libcudart.so.13"), name)(*arguments)
            outputs = [output.value if each == "out" else [] for each in parameters if each != "in"]
            return runtime.cudaError_t(status), *outputs

        setattr(runtime, name, call)

    if is_simulated():
        for name, parameters in _PARAMETERS.items():
            rewire(name, parameters)
    return runtime


def driver_api(device=0):
    """`cuda.bindings.driver`, checked, with the device's primary context made current."""
    from cuda.bindings import driver

    cuda = enforce.checked(driver)
    cuda.cuInit(0)
    cuda.cuCtxSetCurrent(cuda.cuDevicePrimaryCtxRetain(device))
    return cuda


def launch_named(name, stream=0):
    """On the simulator, a kernel that does nothing but the fault that is planned for its name."""
    from cuda.bindings import driver

    cuda = enforce.checked(driver)
    module = cuda.cuModuleLoadData(f".version 8.0\n.target sm_90\n.entry {name}() {{}}\0".encode())
    launch(cuda.cuModuleGetFunction(module, name.encode()), stream=stream)


def lose_context():
    """On the simulator, with `BROKEN` as its faults. No check of enforce's sees the fault."""
    from cuda.bindings import driver

    launch_named("broken")
    assert driver.cuCtxSynchronize() == (700,)


def compile_kernel(source, name):
    """A kernel from NVRTC, in the current context. A card's driver may be too old for its PTX."""
    from cuda.bindings import driver, nvrtc

    cuda, compiler = enforce.checked(driver), enforce.checked(nvrtc)
    attribute = driver.CUdevice_attribute
    major = cuda.cuDeviceGetAttribute(attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0)
    minor = cuda.cuDeviceGetAttribute(attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0)
    options = [b"-std=c++17", f"-I{INCLUDE}".encode(), f"-arch=sm_{major}{minor}".encode()]
    program = compiler.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], [])
    compiler.nvrtcCompileProgram(program, len(options), options)
    get_code = "nvrtcGetPTX" if is_simulated() else "nvrtcGetCUBIN"
    code = bytearray(getattr(compiler, f"{get_code}Size")(program))
    getattr(compiler, get_code)(program, code)
    return cuda.cuModuleGetFunction(cuda.cuModuleLoadData(bytes(code)), name.encode())


def launch(kernel, *arguments, stream=0):
    """One thread of it. Each argument is a ctypes value."""
    from cuda.bindings import driver

    addresses = (ctypes.c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
    shape = (1, 1, 1, 1, 1, 1, 0)
    enforce.check(driver.cuLaunchKernel(kernel, *shape, stream, ctypes.addressof(addresses), 0))
