"""cuda-python's driver API, and the programs that cannot be carried."""

import ctypes
import time

import pytest

import enforce
from enforce import check
from support.simulator import on_simulator, simulate_python

cu = pytest.importorskip("cuda.bindings.driver")
nvrtc = pytest.importorskip("cuda.bindings.nvrtc")
Status = cu.CUresult


def start(device=0):
    check(cu.cuInit(0))
    check(cu.cuCtxSetCurrent(check(cu.cuDevicePrimaryCtxRetain(device))))


def compiled(arch):
    """A cubin for sm_..., or PTX for compute_..."""
    source = b'extern "C" __global__ void gather() {}'
    program = check(nvrtc.nvrtcCreateProgram(source, b"gather.cu", 0, [], []))
    check(nvrtc.nvrtcCompileProgram(program, 1, [f"-arch={arch}".encode()]))
    form = "CUBIN" if arch.startswith("sm") else "PTX"
    image = bytes(check(getattr(nvrtc, f"nvrtcGet{form}Size")(program)))
    check(getattr(nvrtc, f"nvrtcGet{form}")(program, image))
    return image


@on_simulator()
def test_the_driver_must_be_started_and_given_a_context():
    assert cu.cuMemAlloc(1)[0] == Status.CUDA_ERROR_NOT_INITIALIZED
    check(cu.cuInit(0))
    assert cu.cuMemAlloc(1)[0] == Status.CUDA_ERROR_INVALID_CONTEXT
    context = check(cu.cuCtxCreate(None, 0, 0))
    check(cu.cuMemAlloc(16 << 30))
    check(cu.cuCtxDestroy(context))
    start()
    assert check(cu.cuMemGetInfo()) == (16 << 30, 16 << 30)


@on_simulator("--memory=1GiB", "--occupied=768MiB")
def test_shrink_on_oom_finds_the_size_that_fits_beside_another_process():
    start()

    @enforce.shrink_on_oom("size")
    def allocate(size):
        check(cu.cuMemAlloc(size))
        return size

    assert allocate(size=1 << 30) == 256 << 20
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        check(cu.cuMemAlloc(5))
    assert "Asked for 5 bytes" in caught.value.detail


@on_simulator("--fault=GATH=cudaErrorMisalignedAddress")
def test_check_health_finds_the_fault_of_a_kernel_that_was_compiled_at_run_time():
    start()
    assert cu.cuModuleLoadData(compiled("sm_80"))[0] == Status.CUDA_ERROR_NO_BINARY_FOR_GPU
    assert cu.cuModuleLoadData(compiled("compute_100"))[0] == Status.CUDA_ERROR_INVALID_PTX
    assert cu.cuModuleLoadData(b"no code\0")[0] == Status.CUDA_ERROR_INVALID_IMAGE
    for arch in ("compute_80", "sm_90"):
        module = check(cu.cuModuleLoadData(compiled(arch)))
        assert cu.cuModuleGetFunction(module, b"gath")[0] == Status.CUDA_ERROR_NOT_FOUND
        kernel = check(cu.cuModuleGetFunction(module, b"gather"))
    enforce.check_health()

    check(cu.cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0))

    with pytest.raises(enforce.KernelFaultError, match="CUDA_ERROR_MISALIGNED_ADDRESS"):
        enforce.check_health()


def test_the_list_of_kernels_that_a_fault_missed_is_bounded():
    source = """
        from cuda.bindings import driver as cu
        from enforce import check
        check(cu.cuInit(0))
        check(cu.cuCtxCreate(None, 0, 0))
        for name in ["_Z1av", "b" * 500, *(f"k{number}" for number in range(40))] * 2:
            ptx = f".version 8.0\\n.target sm_80\\n.visible .entry {name}() {{ ret; }}\\0"
            module = check(cu.cuModuleLoadData(ptx.encode()))
            kernel = check(cu.cuModuleGetFunction(module, name.encode()))
            check(cu.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0))
        """
    _, heading, *listed = simulate_python(
        source, options=["--fault=gather=700"]
    ).stderr.splitlines()
    assert "'gather' did not happen" in heading
    assert listed[:3] == ["  a()", f"  {'b' * 160}...", "  k0"]
    assert listed[30:] == ["  and 12 more"]


@on_simulator()
def test_ptx_from_a_later_toolkit_is_refused():
    start()
    ptx = b".version 99.0\n.target sm_80\n.visible .entry gather() { ret; }\0"
    assert cu.cuModuleLoadData(ptx)[0] == Status.CUDA_ERROR_UNSUPPORTED_PTX_VERSION


@on_simulator()
def test_a_stream_that_waits_on_the_outside_goes_on_with_no_further_call():
    start()
    address = check(cu.cuMemAllocHost(8))
    words = (ctypes.c_uint32 * 2).from_address(address)
    waiting, behind = check(cu.cuStreamCreate(1)), check(cu.cuStreamCreate(1))
    event = check(cu.cuEventCreate(0))
    check(cu.cuStreamWaitValue32(waiting, address, 3, 0))
    check(cu.cuEventRecord(event, waiting))
    check(cu.cuStreamWaitEvent(behind, event, 0))
    check(cu.cuStreamWriteValue32(behind, address + 4, 7, 0))
    assert cu.cuStreamQuery(behind)[0] == Status.CUDA_ERROR_NOT_READY
    assert words[1] == 0

    words[0] = 3

    while words[1] != 7:
        time.sleep(0.001)
    check(cu.cuStreamQuery(behind))


@on_simulator("--devices=3", env={"CUDA_VISIBLE_DEVICES": "2,0,7,1"})
def test_visible_devices_are_numbered_in_the_users_order_up_to_a_bad_entry():
    check(cu.cuInit(0))
    buses = [check(cu.cuDeviceGetPCIBusId(13, each))[:7] for each in range(2)]
    assert (check(cu.cuDeviceGetCount()), buses) == (2, [b"0000:03", b"0000:01"])


@pytest.mark.parametrize(
    "source",
    [
        "from cuda.bindings import runtime; assert runtime.cudaMalloc(1)[0] == 0",
        "import cupy; cupy.cuda.runtime.malloc(1)",
    ],
)
def test_a_package_with_its_own_runtime_is_told_what_to_use(source):
    pytest.importorskip("cupy")
    said = simulate_python(source, returncode=1).stderr
    assert said.count("the simulated GPU cannot carry") == 1
    assert "use PyTorch or cuda.bindings.driver" in said
    assert "nvcc" not in said
