"""Attribution, capture and the last-error slot: cuda-python, rewired to a stand-in runtime."""

import ctypes
import os
import warnings

import pytest

import enforce
from enforce._base.message import PENDING_DETAIL
from support.processes import own_process, run_python
from support.statuses import OOM

STREAM = 0x5150


def start(standins, *, initialise=True):
    standin = ctypes.CDLL(f"{standins}/runtime/libcudart.so.13", os.RTLD_GLOBAL)
    standin.standin_last_stream.restype = ctypes.c_void_p
    driver = ctypes.CDLL(f"{standins}/driver/libcuda.so.1")
    if initialise:
        driver.cuInit(0)
    from cuda.bindings import runtime

    def rewire(name, arrange, values=tuple):
        def call(*arguments):
            output.value = 0
            status = getattr(standin, name)(*arrange(*arguments))
            return runtime.cudaError_t(status), *values()

        setattr(runtime, name, call)

    output, handle = ctypes.c_int64(), ctypes.c_void_p
    for name in ("cudaGetLastError", "cudaPeekAtLastError", "cudaDeviceSynchronize"):
        rewire(name, tuple)
    rewire("cudaStreamSynchronize", lambda stream: [handle(stream)])
    for name, arrange in {
        "cudaMalloc": lambda size: [ctypes.byref(output), ctypes.c_size_t(size)],
        "cudaStreamIsCapturing": lambda stream: [handle(stream), ctypes.byref(output)],
    }.items():
        rewire(name, arrange, lambda: [output.value])
    return standin, runtime


@own_process
def test_a_failure_that_we_check_is_cleared_from_the_slot(standins):
    standin, runtime = start(standins)
    through_ctypes = enforce.checked(standin, library="cuda")
    warnings.simplefilter("ignore")
    for check in (
        lambda: enforce.check(runtime.cudaMalloc(4096)),
        lambda: enforce.checked(runtime).cudaMalloc(4096),
        lambda: enforce.retry(wait=0)(runtime.cudaMalloc)(4096),
        lambda: through_ctypes.cudaMalloc(None, ctypes.c_size_t(4096)),
        lambda: enforce.check(standin.cudaMalloc(None, ctypes.c_size_t(4096)), library="cuda"),
    ):
        with pytest.raises(enforce.OutOfMemoryError):
            check()
        assert standin.cudaPeekAtLastError() == 0
    assert not enforce.warn(runtime.cudaMalloc(4096))
    assert standin.cudaPeekAtLastError() == 0
    enforce.check(runtime.cudaMalloc(4096), allow=2)
    assert standin.cudaPeekAtLastError() == 0


@own_process
def test_another_calls_failure_stays_in_the_slot(standins):
    standin, _ = start(standins)
    standin.standin_refuse_launch(9)
    enforce.check(OOM, allow=OOM)
    assert standin.cudaPeekAtLastError() == 9


@own_process
def test_nothing_waits_unless_asked_or_before_the_runtime_has_started(standins):
    standin, runtime = start(standins, initialise=False)
    with enforce.guard(sync=True):
        enforce.synchronize()
    ctypes.CDLL("libcuda.so.1").cuInit(0)
    with enforce.guard("no sync"):
        enforce.check(runtime.cudaMalloc(1))
    assert standin.standin_waits() == 0
    enforce.synchronize()
    assert standin.standin_waits() == 1


@own_process
def test_a_binding_that_is_too_new_for_the_driver_is_passed_over(standins):
    ctypes.CDLL(f"{standins}/runtime/libcudart.so.13", os.RTLD_GLOBAL)
    ctypes.CDLL(f"{standins}/driver/libcuda.so.1").cuInit(0)
    from cuda.bindings import runtime

    assert runtime.cudaDeviceSynchronize()[0] in (35, 36)
    enforce.synchronize()


@pytest.mark.parametrize("how", ["guard", "decorator", "environment"])
def test_a_fault_is_pinned_on_its_own_block(standins, how, monkeypatch):
    monkeypatch.setenv("ENFORCE_SYNC", " True " if how == "environment" else "0")
    pin_a_fault(standins=standins, how=how)


@own_process
def pin_a_fault(standins, how):
    standin, _ = start(standins)

    def launch():
        with enforce.guard("culprit", sync=True if how == "guard" else None):
            standin.standin_fault_later(700)

    if how == "decorator":
        launch = enforce.enforce_gpu_success("culprit", sync=True)(launch)
    with pytest.raises(enforce.backends.cuda.IllegalAddressError) as caught:
        launch()
    assert (caught.value.labels, caught.value.detail) == (("culprit",), None)
    assert caught.value.location.file == __file__
    assert "earlier work" not in caught.value.hint


@own_process
def test_a_pending_fault_says_that_it_came_before_the_block(standins):
    standin, _ = start(standins)
    standin.standin_fault_later(700)
    with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard("innocent", sync=True):
        pytest.fail("the block must not run")
    assert (caught.value.labels, caught.value.detail) == ((), PENDING_DETAIL)


@own_process
def test_a_stream_is_a_handle_or_has_the_protocol(standins):
    standin, runtime = start(standins)
    with_protocol = type("Stream", (), {"__cuda_stream__": lambda self: (0, STREAM)})()
    for stream in (STREAM, runtime.cudaStream_t(STREAM), with_protocol):
        enforce.synchronize()
        enforce.synchronize(stream)
        assert standin.standin_last_stream() == STREAM


@pytest.mark.parametrize("is_blocking", [0, 1])
@own_process
def test_a_capture_is_left_whole(standins, is_blocking):
    standin, _ = start(standins)
    standin.standin_begin_capture(ctypes.c_void_p(STREAM), is_blocking)
    with enforce.guard(sync=True, stream=STREAM), enforce.guard(sync=True):
        enforce.synchronize(STREAM)
    assert standin.standin_capture_is_whole()
    assert standin.cudaPeekAtLastError() == 0


@pytest.mark.parametrize("stream", ["0", -1, 1.0, True])
def test_what_is_no_stream_is_refused(stream):
    with pytest.raises(TypeError, match="__cuda_stream__"):
        enforce.synchronize(stream)


def test_a_switch_that_cannot_be_read_is_named():
    done = run_python("import enforce", env={"ENFORCE_SYNC": "maybe"})
    assert "ENFORCE_SYNC='maybe' is ignored" in done.stderr
