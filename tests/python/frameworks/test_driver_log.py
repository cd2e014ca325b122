"""On NVIDIA's real driver library, which gives its reasons with no GPU."""

import ctypes
import threading
import time
from pathlib import Path

import pytest

import enforce
from enforce._frameworks import driver_log
from support.processes import own_process
from support.vendors import real_driver

FLAGS = "Invalid flags, must be zero"


@pytest.fixture
def folder():
    pytest.importorskip("cuda.bindings.driver")
    return real_driver()


def load(folder):
    ctypes.CDLL(f"{folder}/libcuda.so.1")
    from cuda.bindings import driver

    driver_log._OLDEST_SECONDS = 600  # so that a line is recent however busy the machine is
    return driver


def detail_of(call):
    with pytest.raises(enforce.GpuError) as caught:
        call()
    return caught.value.detail


@own_process
def test_a_refused_call_has_the_drivers_reason(folder):
    assert detail_of(lambda: enforce.check(1, library="cuda_driver")) is None  # not yet loaded
    driver = load(folder)
    for call in (
        lambda: enforce.check(driver.cuInit(5)),
        lambda: enforce.checked(driver).cuInit(5),
        enforce.enforce_gpu_success(lambda: driver.cuInit(5)),
        lambda: enforce.checked(ctypes.CDLL("libcuda.so.1"), library="cuda_driver").cuInit(5),
    ):
        reason, ending = detail_of(call).splitlines()
        assert FLAGS in reason
        assert ending.endswith("from cuInit")


@own_process
def test_an_earlier_calls_lines_are_never_shown(folder):
    driver = load(folder)
    by_ctypes = enforce.checked(ctypes.CDLL("libcuda.so.1"), library="cuda_driver")
    for _ in range(200):  # more than the log holds
        driver.cuInit(5)
    own = detail_of(lambda: by_ctypes.cuDriverGetVersion(None))
    assert "driverVersion cannot be NULL" in own
    assert FLAGS not in own
    assert detail_of(lambda: enforce.check(1, library="cuda_driver")) is None

    def cuMemFree():
        return driver.CUresult(1)

    def cudaRuntimeGetVersion():
        return 1

    for logs_nothing in (
        lambda: enforce.check(driver.cuMemAlloc(1)),
        lambda: enforce.check(cuMemFree()),
        lambda: enforce.check(cudaRuntimeGetVersion(), library="cuda"),
    ):
        driver.cuInit(5)
        assert detail_of(logs_nothing) is None


@own_process
def test_an_old_line_is_not_shown(folder):
    status = load(folder).cuInit(5)
    now = time.time
    time.time = lambda: now() + driver_log._OLDEST_SECONDS
    assert detail_of(lambda: enforce.check(status)) is None


@own_process
def test_another_threads_lines_are_never_shown(folder):
    driver = load(folder)
    status = driver.cuInit(5)
    other = threading.Thread(target=ctypes.CDLL("libcuda.so.1").cuDriverGetVersion, args=[None])
    other.start()
    other.join()
    own = detail_of(lambda: enforce.check(status))
    assert FLAGS in own
    assert "NULL" not in own


@own_process
def test_no_driver_is_loaded_for_it(folder):
    detail_of(lambda: enforce.check(1, library="cuda_driver"))
    enforce.check_health()
    assert "libcuda" not in Path("/proc/self/maps").read_text()


@own_process
def test_a_health_check_does_not_start_the_real_driver(folder):
    driver = load(folder)
    enforce.check_health()
    assert driver.cuDeviceGetCount()[0] == driver.CUresult.CUDA_ERROR_NOT_INITIALIZED
