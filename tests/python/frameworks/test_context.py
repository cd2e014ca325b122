"""What is asked of a started runtime. The driver is a stand-in, since it needs a GPU."""

import ctypes
import socket
import types
from concurrent.futures import ThreadPoolExecutor

import pytest

import enforce
from enforce._frameworks import context
from support.processes import own_process
from support.statuses import error_of


def start(standins):
    driver = ctypes.CDLL(f"{standins}/driver/libcuda.so.1")
    driver.cuInit(0)
    return driver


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


@pytest.mark.parametrize("on_a_new_thread", [False, True])
@own_process
def test_a_health_check_finds_a_fault_that_enforce_never_saw(standins, on_a_new_thread):
    driver, pool, seen = start(standins), ThreadPoolExecutor(1), []
    enforce.on_error(seen.append)

    def probe():
        pool.submit(enforce.check_health).result() if on_a_new_thread else enforce.check_health()

    probe()
    driver.standin_lose_context(700)
    for _ in range(2):
        with pytest.raises(enforce.KernelFaultError, match="did not go through enforce") as caught:
            probe()
    assert (caught.value.code, caught.value.device) == (700, 1)
    assert seen == [enforce.first_fatal()]
    assert driver.standin_is_as_it_was()
    assert pool.submit(driver.standin_is_as_it_was).result()


@own_process
def test_a_health_check_spoils_no_capture(standins):
    driver = start(standins)
    driver.standin_capture_on_this_threads_stream()
    enforce.check_health()
    assert driver.standin_is_as_it_was()


@own_process
def test_the_message_names_the_device_and_host(standins):
    start(standins)
    assert f"  on:       device 1 of {socket.gethostname()}\n" in str(error_of(2))
    assert [error_of(3, name).device for name in ("cublas", "nvml", "hip")] == [1, None, None]


@pytest.fixture
def hip_answers(monkeypatch):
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
