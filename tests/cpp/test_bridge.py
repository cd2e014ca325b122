import os
import pickle
import shutil
import signal
import sys
import time
import traceback
import warnings

import pytest

import enforce
from enforce import _bridge
from enforce._catalog.registry import table
from enforce._raising import first_fatal
from support.compilers import CPP_TESTS, NVIDIA_HEADERS, SHARED, cxx, including, python_headers
from support.extension_samples import sample
from support.late_failures import expect_no_kind_to_be_swallowed
from support.processes import own_process, run_python
from support.simulator import on_simulator
from support.statuses import error_of
from support.vendors import nvidia_header


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One library defines every module. Each is loaded from a copy, so they share no state."""
    nvidia_header("cuda_runtime_api.h")
    path = tmp_path_factory.mktemp("extensions")
    unit = sample("cpp", "PYBIND11_MODULE") + including(CPP_TESTS / "extension.cpp")
    flags = [*SHARED, *NVIDIA_HEADERS, *python_headers(), "-Wno-pedantic"]
    cxx(*flags, "-xc++", "-", "-o", path / "kernels.so", input=unit)
    for name in ("first", "second", "no_bridge"):
        shutil.copy(path / "kernels.so", path / f"{name}.so")
    return path


def load(folder):
    sys.path.insert(0, folder)
    return __import__("first"), __import__("second")


@own_process
def test_every_status_arrives_as_its_class_with_the_same_message(folder):
    first, second = load(folder)
    for code, cls in sorted(table("cuda").by_code.items(), key=lambda each: each[1]().fatal):
        for extension in (first, second):
            with pytest.raises(cls) as caught:
                extension.check(code, "")
            error = caught.value
            assert (type(error), error.call, error.recovery) == (cls, "status(code)", cls.recovery)
            assert str(error) == extension.last_message()
            assert error.location.file.endswith("extension.cpp")
            assert pickle.loads(pickle.dumps(error)).to_dict() == error.to_dict()


@own_process
def test_each_kind_and_an_unknown_code_arrive(folder):
    first, _ = load(folder)
    for number, kind in enumerate(enforce.Kind):
        with pytest.raises(enforce.Error, match="words") as caught:
            first.throw_kind(number)
        assert caught.value.kind is kind
    with pytest.raises(enforce.CudaError, match=r"unknown status \(cuda 998\)"):
        first.check(998, "")
    with pytest.raises(ValueError, match="Expected a < b, got 3 vs 2"):
        first.less(3, 2)


@own_process
def test_a_guards_label_joins_those_of_python(folder):
    with pytest.raises(enforce.InvalidCallError) as caught, enforce.guard("step 7"):
        load(folder)[0].check_in_layer(1, 3)

    assert caught.value.labels == ("step 7", "layer 3")
    assert "during:   step 7 > layer 3" in str(caught.value)


@on_simulator("--memory", "16GiB", "--occupied", "9GiB")
def test_both_languages_say_the_same_of_who_holds_the_memory(folder):
    from cuda.bindings import driver

    first, _ = load(folder)
    driver.cuInit(0)
    driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
    enforce.check(driver.cuMemAlloc(123_456_789))
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        first.check(2, "")

    assert [each.size for each in caught.value.memory.others] == [9 << 30]
    assert str(caught.value) == first.last_message()


@own_process
def test_a_late_failure_ends_no_loop(folder):
    expect_no_kind_to_be_swallowed(load(folder)[0].fail_softly)


@own_process
def test_a_late_failure_ends_no_loop_with_no_bridge(folder):
    sys.path.insert(0, folder)
    expect_no_kind_to_be_swallowed(__import__("no_bridge").fail_softly)
    assert not first_fatal._extensions


def test_the_manuals_sample(folder):
    done = run_python(sample("python", "import kernels"), cwd=folder)
    assert done.stdout == sample("text", "invalid_argument")


@own_process
def test_any_bytes_and_the_attempts_arrive(folder):
    first, _ = load(folder)
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        first.check(2, b"caf\xe9 %s")
    assert caught.value.detail == "caf\ufffd %s"
    with pytest.raises(enforce.BusyError, match="attempts: 3"):
        first.retry(46, 3, 0)


@own_process
def test_where_and_when_cross_in_both_directions(folder):
    first, _ = load(folder)
    before = time.time()
    with pytest.raises(enforce.CudaError) as caught:
        first.check(1, "")
    error = caught.value
    assert (error.host, error.pid, error.device) == (os.uname().nodename, os.getpid(), None)
    assert before - 1e-3 < error.time < time.time() + 1e-3
    fatal = error_of(710)
    assert first.first_fatal() == (str(fatal), fatal.host, fatal.pid, fatal.time, -1)


@own_process
def test_a_users_status_arrives_as_its_kind_and_then_as_its_declared_class(folder):
    first, _ = load(folder)
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        first.fill_pool()
    error = caught.value
    assert (error.library, error.status_name, error.code) == ("pool", "POOL_FULL", 3)
    assert (error.hint, error.detail, str(error)) == ("Grow it.", "layer 3", first.last_message())

    class PoolError(enforce.GpuError, library="pool"): ...

    class PoolFullError(PoolError, enforce.OutOfMemoryError, status_name="POOL_FULL", code=3): ...

    with pytest.raises(PoolFullError, match="layer 3"):
        first.fill_pool()


def test_a_stack_arrives_when_asked_for(folder, monkeypatch):
    monkeypatch.setenv("ENFORCE_BACKTRACE", "1")
    expect_a_stack(folder=folder)


@own_process
def expect_a_stack(folder):
    with pytest.raises(ValueError, match="stack:    #0") as caught:
        load(folder)[0].less(3, 2)
    assert "first.so" in caught.value.backtrace


@own_process
def test_a_warning_arrives_from_any_thread_and_never_raises(folder):
    first, second = load(folder)
    with pytest.warns(enforce.GpuWarning) as caught:  # noqa: PT031
        assert not first.warn(1)
        second.warn_in_a_thread(2)
        time.sleep(0.01)
    assert [each.message.error.code for each in caught] == [1, 2]
    warnings.simplefilter("error")
    assert not first.warn(1)


@own_process
def test_python_sees_a_fatal_error_that_an_extension_swallowed(folder):
    first, second = load(folder)
    message = first.swallow(700)
    assert str(enforce.first_fatal()) == message
    assert "follows:  the fatal error cudaErrorIllegalAddress" in str(error_of(2))
    assert "follows:  the fatal error cudaErrorIllegalAddress" in second.swallow(1)


@own_process
def test_a_fatal_error_from_an_extension_is_the_first_and_follows_nothing(folder):
    with pytest.raises(enforce.KernelFaultError) as caught:
        load(folder)[0].check(700, "")
    assert enforce.first_fatal() is caught.value
    assert str(caught.value).count("ENFORCE_SYNC") == 1
    assert "follows" not in str(caught.value)


@own_process
def test_an_extension_follows_pythons_fatal_error(folder):
    error_of(710)
    assert "follows:  the fatal error cudaErrorAssert" in load(folder)[0].swallow(1)


@own_process
def test_ctrl_c_ends_a_wait(folder):
    first, _ = load(folder)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    with pytest.raises(KeyboardInterrupt):
        first.retry(46, 2, 3600)


@own_process
def test_an_extension_of_another_release_is_told_to_rebuild_at_every_import(folder):
    _bridge.RELEASE += 1
    for _ in range(2):
        with pytest.raises(ImportError) as caught:
            load(folder)
        assert "Rebuild it" in "".join(traceback.format_exception(caught.value))
    assert not first_fatal._extensions


def test_an_extension_that_names_no_release_is_refused_and_keeps_its_own_error():
    with pytest.raises(ImportError, match="Rebuild it"):
        _bridge.join(read_fatal=print, write_fatal=print, platform=print, is_capturing=print)
    error = _bridge.error(enforce.lookup("cudaErrorIllegalAddress")().to_dict())
    assert isinstance(error, enforce.KernelFaultError)
    assert enforce.first_fatal() is error
    assert "Rebuild it" in error.__notes__[0]
