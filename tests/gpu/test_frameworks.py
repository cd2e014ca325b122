"""cuda-python, PyTorch and CuPy on a GPU. A fatal fault spoils a process, so each has one."""

import contextlib
import ctypes
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import enforce
from enforce._base.message import PENDING_DETAIL
from support.cuda_python import compile_kernel, driver_api, launch, runtime_api
from support.gpu import is_simulated, with_cupy, with_pytorch
from support.processes import ROOT, own_process, run

pytestmark = pytest.mark.gpu

TOO_MUCH = 2**46
WRITE = 'extern "C" __global__ void f(int* p) { *p = 1; }'
WRITERS = ["write_to_null", pytest.param("write_to_null_in_cupy", marks=with_cupy)]
# PyTorch's kernels do not run on the simulator, so it is told which one asserts.
with_torch_assert = pytest.mark.gpu(pytorch=True, faults={"index": "cudaErrorAssert"})


def write_to_null():
    driver_api()
    launch(compile_kernel(WRITE, "f"), ctypes.c_void_p())


def write_to_null_in_cupy():
    import cupy

    cupy.RawKernel(WRITE, "f")((1,), (1,), (0,))


def trip_torch_assert():
    import torch

    torch.zeros(4, device="cuda")[torch.tensor([9], device="cuda")]


@contextlib.contextmanager
def pytorch_capture():
    """Fails unless the graph, with the block in the middle of it, can be replayed."""
    import torch

    values, graph = torch.full((4,), 5).cuda(), torch.cuda.CUDAGraph()
    copy = torch.full((4,), 0).cuda()
    with torch.cuda.graph(graph):
        values += 1
        yield
        copy.copy_(values)
    assert copy.tolist() == [0] * 4
    graph.replay()
    # The simulator copies, and does not add.
    assert copy.tolist() == [5 if is_simulated() else 6] * 4


@own_process
def test_out_of_memory_leaves_the_last_error_slot_clean():
    runtime = runtime_api()
    with pytest.raises(enforce.OutOfMemoryError, match="CUDA out of memory"):
        enforce.check(runtime.cudaMalloc(TOO_MUCH))
    assert runtime.cudaGetLastError() == (runtime.cudaError_t.cudaSuccess,)


def test_the_quick_start_recovers():
    assert run(sys.executable, ROOT / "examples/quickstart.py").stdout.startswith("Allocated")


@own_process
def test_an_illegal_address_is_fatal_and_not_retried():
    runtime = runtime_api()
    calls = []

    @enforce.retry(on=Exception)
    def wait():
        calls.append(1)
        return runtime.cudaDeviceSynchronize()

    write_to_null()
    with pytest.raises(enforce.backends.cuda.IllegalAddressError) as caught:
        wait()
    assert calls == [1]
    assert enforce.first_fatal() is caught.value
    with pytest.raises(enforce.GpuError, match="follows:  the fatal error cudaErrorIllegalAddress"):
        enforce.check(runtime.cudaMalloc(1))


@pytest.mark.parametrize(
    "fault",
    [*WRITERS, pytest.param("trip_torch_assert", marks=[with_torch_assert, pytest.mark.full])],
)
@own_process
def test_a_fault_is_pinned_on_its_own_block(fault):
    with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard("culprit", sync=True):
        globals()[fault]()
    assert caught.value.labels == ("culprit",)
    assert caught.value.code == (710 if fault == "trip_torch_assert" else 700)
    assert PENDING_DETAIL not in (caught.value.detail or "")
    assert enforce.first_fatal().code == caught.value.code


@pytest.mark.parametrize("fault", WRITERS)
@own_process
def test_a_pending_fault_is_not_pinned_on_the_next_block(fault):
    globals()[fault]()
    with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard("innocent", sync=True):
        pytest.fail("the block must not run")
    assert caught.value.labels == ()
    assert PENDING_DETAIL in caught.value.detail


@pytest.mark.full
@with_pytorch
@own_process
def test_synchronize_makes_no_context():
    import cupy  # noqa: F401
    import torch
    from cuda.bindings import driver, runtime  # noqa: F401

    enforce.synchronize()
    assert not torch.cuda.is_initialized()
    enforce.check(driver.cuInit(0))
    enforce.synchronize()
    _, is_active = enforce.check(driver.cuDevicePrimaryCtxGetState(0))
    assert not is_active


@own_process
def test_cupy_need_not_work_for_a_sync_guard_to_wait_for_another_runtime():
    import cupy  # noqa: F401  (the simulator cannot carry its runtime)

    with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard("write", sync=True):
        write_to_null()
    assert caught.value.labels == ("write",)


@pytest.mark.parametrize("flags", [0, 1], ids=["blocking", "non-blocking"])
@own_process
def test_a_guard_leaves_a_cuda_python_capture_whole(flags):
    runtime = runtime_api()
    cuda = enforce.checked(runtime)
    data, stream = cuda.cudaMalloc(4), cuda.cudaStreamCreateWithFlags(flags)
    cuda.cudaStreamBeginCapture(stream, cuda.cudaStreamCaptureMode.cudaStreamCaptureModeGlobal)
    with enforce.guard(sync=True, stream=stream), enforce.guard(sync=True):
        cuda.cudaMemsetAsync(data, 0, 4, stream)
    enforce.synchronize(stream)
    assert cuda.cudaGraphGetNodes(cuda.cudaStreamEndCapture(stream))[1] == 1


@with_cupy
@own_process
def test_a_guard_leaves_a_cupy_capture_whole():
    import cupy

    values = cupy.zeros(4)
    values += 1
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        with enforce.guard("captured", sync=True):
            values += 1
        stream.end_capture().launch()
        assert values.tolist() == [2] * 4


@pytest.mark.parametrize(
    "framework", [pytest.param("torch", marks=with_pytorch), pytest.param("cupy", marks=with_cupy)]
)
@own_process
def test_a_framework_out_of_memory_is_both_classes_and_shrinks_to_fit(framework):
    module = __import__(framework)
    theirs = (
        module.OutOfMemoryError if framework == "torch" else module.cuda.memory.OutOfMemoryError
    )
    options = {"device": "cuda"} if framework == "torch" else {}

    with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.guard("allocate"):
        module.empty(TOO_MUCH, dtype=module.uint8, **options)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), theirs)

    @enforce.shrink_on_oom("size")
    def allocate_two(size):
        first = module.empty(size, dtype=module.uint8, **options)
        return first, module.empty(size, dtype=module.uint8, **options)

    # The first attempt's first buffer must be freed for the second attempt to fit.
    size = enforce.require_gpu().memory * 7 // 10
    assert len(allocate_two(size)[1]) == size // 2


@with_torch_assert
@own_process
def test_a_pytorch_device_assert_keeps_its_class():
    import torch

    with pytest.raises(enforce.backends.cuda.AssertError) as caught, enforce.guard():  # noqa: PT012
        trip_torch_assert()
        torch.cuda.synchronize()
    assert isinstance(caught.value, torch.AcceleratorError)
    assert "ENFORCE_SYNC=1" in caught.value.hint


@with_cupy
@own_process
def test_a_cupy_device_assert_keeps_its_class():
    import cupy

    kernel = cupy.RawKernel('extern "C" __global__ void f(int n) { assert(n > 0); }', "f")
    with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard(sync=True):
        kernel((1,), (1,), (0,))
    assert isinstance(caught.value, cupy.cuda.runtime.CUDARuntimeError)
    assert caught.value.status == caught.value.code == 710


@pytest.mark.full
@with_pytorch
@own_process
def test_the_probe_agrees_with_pytorch():
    import torch

    device, machine = enforce.require_gpu("cuda", min_arch="sm_50"), enforce.probe()
    known = torch.cuda.get_device_properties(0)
    assert machine.backends["cuda"].devices[0] == device
    assert (device.name, device.memory) == (known.name, known.total_memory)
    assert (device.arch, device.warp_size) == (f"sm_{known.major}{known.minor}", known.warp_size)
    assert not [finding for finding in machine.findings if "PyTorch" in finding]


@pytest.mark.full
def test_the_doctor_names_a_variable_that_hides_every_gpu():
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    done = run(sys.executable, "-m", "enforce", "doctor", env=hidden, returncode=1)
    assert "CUDA_VISIBLE_DEVICES='' hides every GPU" in done.stdout


@pytest.mark.parametrize("on_a_new_thread", [False, True])
@own_process
def test_a_health_check_finds_a_fault_that_enforce_never_saw(on_a_new_thread):
    from cuda.bindings import driver

    def probe():
        with ThreadPoolExecutor(1) as pool:
            pool.submit(
                enforce.check_health
            ).result() if on_a_new_thread else enforce.check_health()

    driver_api()
    probe()
    write_to_null()
    assert driver.cuCtxSynchronize() == (700,)
    assert enforce.first_fatal() is None
    with pytest.raises(enforce.KernelFaultError) as caught:
        probe()
    assert caught.value.code == 700


@with_cupy
@own_process
def test_a_health_check_finds_a_fault_that_only_cupy_saw():
    import cupy

    write_to_null_in_cupy()
    with pytest.raises(cupy.cuda.runtime.CUDARuntimeError):
        cupy.cuda.runtime.deviceSynchronize()
    assert enforce.first_fatal() is None
    with pytest.raises(enforce.KernelFaultError, match="700"):
        enforce.check_health()


@pytest.mark.full
@with_pytorch
@own_process
def test_a_health_check_makes_no_context_and_neither_it_nor_a_guard_spoils_a_pytorch_capture():
    import torch  # noqa: F401
    from cuda.bindings import driver

    enforce.check(driver.cuInit(0))
    enforce.check_health()
    assert not enforce.check(driver.cuDevicePrimaryCtxGetState(0))[1]
    with pytorch_capture(), ThreadPoolExecutor(1) as pool:
        enforce.check_health()
        pool.submit(enforce.check_health).result()

    from cuda.bindings import runtime  # noqa: F401

    with pytorch_capture(), enforce.guard("captured", sync=True):
        enforce.synchronize()


@own_process
def test_an_error_names_its_device_even_when_the_context_is_lost():
    runtime = runtime_api()
    with pytest.raises(enforce.OutOfMemoryError, match="on:       device 0 of "):
        enforce.check(runtime.cudaMalloc(TOO_MUCH))
    write_to_null()
    with pytest.raises(enforce.KernelFaultError) as caught:
        enforce.check(runtime.cudaDeviceSynchronize())
    assert caught.value.device == 0


@own_process
def test_a_bad_launch_has_the_drivers_reason():
    from cuda.bindings import driver

    driver_api()
    function = compile_kernel('extern "C" __global__ void f() {}', "f")
    with pytest.raises(enforce.InvalidCallError) as caught:
        enforce.check(driver.cuLaunchKernel(function, 1, 1, 1, 4096, 1, 1, 0, 0, 0, 0))
    assert "4096" in caught.value.detail
    assert caught.value.detail.endswith("from cuLaunchKernel")
