"""What is asked of a started runtime."""

import socket
import types
from concurrent.futures import ThreadPoolExecutor

import pytest

import enforce
from enforce._frameworks import context
from support.cuda_python import BROKEN, driver_api, lose_context, needs_cuda_python
from support.processes import own_process
from support.statuses import error_of


@pytest.fixture(autouse=True)
def _two_devices(simulate_children):
    simulate_children(devices=2, faults=BROKEN)


def test_a_health_check_raises_the_fatal_error_and_leaves_it_as_it_was():
    error_of(2)
    enforce.check_health()
    first = error_of(700)
    before = first.to_dict()
    for _ in range(2):
        with pytest.raises(type(first)) as caught, enforce.guard("probe"):
            enforce.check_health()
        assert (caught.value.time, caught.value.labels) == (first.time, ("probe",))
    assert enforce.first_fatal().to_dict() == before


@needs_cuda_python
@pytest.mark.parametrize("on_a_new_thread", [False, True])
@own_process
def test_a_health_check_finds_a_fault_that_enforce_never_saw(on_a_new_thread):
    cuda, pool, seen = driver_api(device=1), ThreadPoolExecutor(1), []
    enforce.on_error(seen.append)

    def probe():
        pool.submit(enforce.check_health).result() if on_a_new_thread else enforce.check_health()

    probe()
    lose_context()
    for _ in range(2):
        with pytest.raises(enforce.KernelFaultError, match="did not go through enforce") as caught:
            probe()
    assert (caught.value.code, caught.value.device) == (700, 1)
    assert seen == [enforce.first_fatal()]
    assert not int(pool.submit(cuda.cuCtxGetCurrent).result())
    cuda.cuCtxPopCurrent()
    assert not int(cuda.cuCtxGetCurrent())
    # Only our own hold on the context is left, and no other device has got one.
    cuda.cuDevicePrimaryCtxRelease(1)
    assert [cuda.cuDevicePrimaryCtxGetState(device)[1] for device in (0, 1)] == [0, 0]


@needs_cuda_python
@own_process
def test_a_health_check_spoils_no_capture():
    cuda, this_threads_stream = driver_api(), 2
    cuda.cuStreamBeginCapture(this_threads_stream, cuda.CUstreamCaptureMode(0))
    enforce.check_health()
    assert int(cuda.cuStreamEndCapture(this_threads_stream))


@needs_cuda_python
@own_process
def test_the_message_names_the_device_and_host():
    driver_api(device=1)
    assert f"  on:       device 1 of {socket.gethostname()}\n" in str(error_of(2))
    assert [error_of(3, name).device for name in ("cublas", "nvml", "hip")] == [1, None, None]


@pytest.fixture
def hip_answers(monkeypatch):
    """A stand-in, which can give each of the statuses that ROCm has for a dead device."""

    def arrange(status):
        runtime = types.SimpleNamespace(hipGetDevice=lambda device: status)
        monkeypatch.setattr(context, "is_started", lambda platform: platform == "HIP")
        monkeypatch.setattr(context, "copies", lambda name: iter([runtime] * (name == "hip")))

    return arrange


def test_a_launch_that_hip_refused_is_not_fatal(hip_answers):
    assert error_of(719, "hip").fatal  # with no runtime to ask
    enforce._raising.first_fatal._first.clear()
    hip_answers(0)
    error = error_of(719, "hip")
    assert (error.recovery, error.device, enforce.first_fatal()) == ("fix_call", 0, None)
    assert "__launch_bounds__" in error.hint
    enforce.check_health()


@pytest.mark.parametrize("code", [1, 218, 300, 719, 999])
def test_any_of_hips_statuses_for_a_dead_device_is_fatal(hip_answers, code):
    hip_answers(code)
    assert error_of(code, "hip") is enforce.first_fatal()
    enforce._raising.first_fatal._first.clear()
    with pytest.raises(enforce.HipError) as caught:
        enforce.check_health()
    assert caught.value.fatal
