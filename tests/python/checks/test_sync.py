"""Attribution, capture and the last-error slot: cuda-python on the simulator."""

import ctypes
import time
import warnings

import pytest

import enforce
from enforce._base.message import PENDING_DETAIL
from support.cuda_python import BROKEN, driver_api, launch_named, needs_cuda_python, runtime_api
from support.processes import own_process, run_python
from support.statuses import OOM

NOT_READY, NON_BLOCKING = 600, 1


@pytest.fixture(autouse=True)
def _a_small_card(simulate_children):
    simulate_children(memory=1024, faults=BROKEN)


def start():
    """The shared runtime through ctypes, and cuda-python's."""
    shared = ctypes.CDLL("libcudart.so.13")
    assert shared.cudaFree(None) == 0
    return shared, runtime_api()


@needs_cuda_python
@own_process
def test_a_failure_that_we_check_is_cleared_from_the_slot():
    shared, runtime = start()
    through_ctypes, data = (
        enforce.checked(shared, library="cuda"),
        ctypes.pointer(ctypes.c_void_p()),
    )
    warnings.simplefilter("ignore")
    for check in (
        lambda: enforce.check(runtime.cudaMalloc(4096)),
        lambda: enforce.checked(runtime).cudaMalloc(4096),
        lambda: enforce.retry(wait=0)(runtime.cudaMalloc)(4096),
        lambda: through_ctypes.cudaMalloc(data, ctypes.c_size_t(4096)),
        lambda: enforce.check(shared.cudaMalloc(data, ctypes.c_size_t(4096)), library="cuda"),
    ):
        with pytest.raises(enforce.OutOfMemoryError):
            check()
        assert shared.cudaPeekAtLastError() == 0
    assert not enforce.warn(runtime.cudaMalloc(4096))
    assert shared.cudaPeekAtLastError() == 0
    enforce.check(runtime.cudaMalloc(4096), allow=2)
    assert shared.cudaPeekAtLastError() == 0


@needs_cuda_python
@own_process
def test_another_calls_failure_stays_in_the_slot():
    shared, _ = start()
    assert shared.cudaSetDevice(9) == 101
    enforce.check(OOM, allow=OOM)
    assert shared.cudaPeekAtLastError() == 101


@needs_cuda_python
@own_process
def test_nothing_waits_unless_asked_or_before_the_runtime_has_started():
    runtime, shared = runtime_api(), ctypes.CDLL("libcudart.so.13")
    with enforce.guard(sync=True):
        enforce.synchronize()
    assert ctypes.CDLL("libcuda.so.1").cuDeviceGetCount(ctypes.byref(ctypes.c_int())) == 3
    driver_api()
    launch_named("idle")
    with enforce.guard("no sync"):
        enforce.check(runtime.cudaMalloc(1))
    assert shared.cudaStreamQuery(None) == NOT_READY
    launch_named("idle")
    enforce.synchronize()
    assert shared.cudaStreamQuery(None) == 0


@needs_cuda_python
@own_process
def test_a_runtime_that_is_imported_and_cannot_start_hides_no_fault_and_makes_none():
    from cuda.bindings import runtime

    driver_api()
    assert runtime.cudaDeviceSynchronize() != (0,)
    enforce.synchronize()
    launch_named("broken")
    with pytest.raises(enforce.backends.cuda.IllegalAddressError):
        enforce.synchronize()


@needs_cuda_python
@own_process
def test_a_program_on_the_driver_gets_the_drivers_class():
    driver_api()
    launch_named("broken")
    with pytest.raises(enforce.backends.cuda_driver.IllegalAddressError):
        enforce.synchronize()


@needs_cuda_python
@pytest.mark.parametrize("how", ["guard", "decorator", "environment"])
def test_a_fault_is_pinned_on_its_own_block(how, monkeypatch):
    monkeypatch.setenv("ENFORCE_SYNC", " True " if how == "environment" else "0")
    pin_a_fault(how=how)


@own_process
def pin_a_fault(how):
    start()

    def launch():
        with enforce.guard("culprit", sync=True if how == "guard" else None):
            launch_named("broken")

    if how == "decorator":
        launch = enforce.enforce_gpu_success("culprit", sync=True)(launch)
    with pytest.raises(enforce.backends.cuda.IllegalAddressError) as caught:
        launch()
    assert (caught.value.labels, caught.value.detail) == (("culprit",), None)
    assert caught.value.location.file == __file__
    assert "earlier work" not in caught.value.hint


@needs_cuda_python
@own_process
def test_a_pending_fault_says_that_it_came_before_the_block():
    start()
    launch_named("broken")
    with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard("innocent", sync=True):
        pytest.fail("the block must not run")
    assert (caught.value.labels, caught.value.detail) == ((), PENDING_DETAIL)


@needs_cuda_python
@own_process
def test_a_stream_is_a_handle_or_has_the_protocol():
    shared, runtime = start()
    handle, ended = enforce.check(runtime.cudaStreamCreateWithFlags(NON_BLOCKING)), []
    end_slowly = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: ended.append(time.sleep(0.1)))
    with_protocol = type("Stream", (), {"__cuda_stream__": lambda self: (0, handle)})()
    for count, stream in enumerate((handle, runtime.cudaStream_t(handle), with_protocol), 1):
        assert shared.cudaLaunchHostFunc(ctypes.c_void_p(handle), end_slowly, None) == 0
        enforce.synchronize(stream)
        assert len(ended) == count


@pytest.mark.parametrize("flags", [0, NON_BLOCKING])
@needs_cuda_python
@own_process
def test_a_capture_is_left_whole(flags):
    shared, runtime = start()
    stream = enforce.check(runtime.cudaStreamCreateWithFlags(flags))
    enforce.check(runtime.cudaStreamBeginCapture(stream, 0))
    with enforce.guard(sync=True, stream=stream), enforce.guard(sync=True):
        enforce.synchronize(stream)
    assert shared.cudaPeekAtLastError() == 0
    assert enforce.check(runtime.cudaStreamEndCapture(stream))


@pytest.mark.parametrize("stream", ["0", -1, 1.0, True])
def test_what_is_no_stream_is_refused(stream):
    with pytest.raises(TypeError, match="__cuda_stream__"):
        enforce.synchronize(stream)


def test_a_switch_that_cannot_be_read_is_named():
    done = run_python("import enforce", env={"ENFORCE_SYNC": "maybe"})
    assert "ENFORCE_SYNC='maybe' is ignored" in done.stderr
