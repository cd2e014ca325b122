import ctypes
import errno
import gc
import inspect
import sys
import types
import weakref

import pytest

import enforce
from support.processes import run_python
from support.statuses import BUSY, INVALID, OK, OOM, RUNNING, cudaError_t, error_of


@pytest.mark.parametrize(
    ("result", "values"),
    [(OK, None), ((OK,), None), ((OK, 5), 5), ((OK, None), None), ((OK, 1, 2), (1, 2))],
)
def test_success_gives_the_values_on_the_first_call_and_on_later_ones(result, values):
    assert [enforce.check(result), enforce.check(result)] == [values, values]


def test_a_non_zero_success_is_one():
    for name, code in enforce._catalog.registry.LIBRARIES["rocblas"].successes.items():
        assert enforce.check((code, name), library="rocblas") == name


def test_the_call_is_shown_as_it_was_written_even_over_lines():
    def allocate(*_):
        return OOM, None

    with pytest.raises(enforce.OutOfMemoryError) as caught:
        enforce.check(
            allocate(
                "é",
                2**10,
            )
        )
    assert caught.value.call == "allocate('é', 2 ** 10)"


def test_with_no_source_there_is_a_line_but_no_call():
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        eval("enforce.check(OOM)", {"enforce": enforce, "OOM": OOM})
    assert (caught.value.call, caught.value.location.line) == (None, 1)


def test_a_code_that_the_catalog_lacks_is_internal_with_its_number():
    error = error_of(31337, "cublas")
    assert isinstance(error, enforce.CublasError)
    assert isinstance(error, enforce.InternalError)
    assert str(error).startswith("unknown status (cublas 31337)")


@pytest.mark.parametrize("function", [enforce.check, enforce.ready, enforce.warn])
@pytest.mark.parametrize(
    ("result", "options", "refusal", "words"),
    [
        (0, {}, TypeError, "library="),
        ((2, None), {}, TypeError, "library="),
        (False, {"library": "cuda"}, TypeError, "a bool is not"),
        (None, {}, TypeError, "got NoneType"),
        ((), {}, TypeError, "got tuple"),
        (print, {}, TypeError, "Call it, and check what it returns"),
        (0.0, {"library": "cuda"}, TypeError, "got float"),
        (0, {"library": "cudaa"}, ValueError, "choose from cuda,"),
        (OK, {"library": "hip"}, ValueError, "belongs to cuda"),
    ],
)
def test_what_is_no_status_is_refused(function, result, options, refusal, words):
    with pytest.raises(refusal, match=words):
        function(result, **options)


@pytest.mark.parametrize(
    "allow", [OOM, [OOM], 2, "cudaerrormemoryallocation", enforce.OutOfMemoryError, {BUSY, OOM}]
)
def test_an_allowed_failure_gives_none_and_others_still_raise(allow):
    assert enforce.check((OOM, "garbage"), allow=allow) is None
    with pytest.raises(enforce.InvalidCallError):
        enforce.check(INVALID, allow=allow)


def test_detail_is_fetched_only_on_failure_and_its_own_failure_hides_nothing():
    assert enforce.check(OK, detail=pytest.fail) is None
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        enforce.check(OOM, detail=lambda: b"100% {full}\xff\0")
    assert caught.value.detail == "100% {full}\ufffd"
    with pytest.raises(enforce.OutOfMemoryError, match="ZeroDivisionError"):
        enforce.check(OOM, detail=lambda: 1 / 0)


def test_ready_is_false_only_while_work_runs():
    assert enforce.ready(OK)
    assert not enforce.ready((RUNNING,))
    assert not enforce.ready(7, library="nccl")
    with pytest.raises(enforce.BusyError):
        enforce.ready(BUSY)


def test_warn_gives_a_warning_at_the_callers_line():
    assert enforce.warn(OK)
    with pytest.warns(enforce.GpuWarning) as caught:
        assert not enforce.warn(INVALID)
    assert (caught[0].filename, caught[0].message.error.code) == (__file__, 1)


def test_warn_is_quiet_about_a_runtime_that_is_unloading(recwarn):
    assert not enforce.warn(4, library="cuda")
    assert not recwarn


def test_a_caught_error_holds_no_buffer_until_a_collection():
    class Buffer: ...

    references = []

    @enforce.enforce_gpu_success("outer")
    def work(fail):
        buffer = Buffer()
        references.append(weakref.ref(buffer))
        with enforce.guard("inner"):
            fail()

    def raise_foreign():
        raise RuntimeError("CUDA error: out of memory")

    gc.disable()
    try:
        for fail in (lambda: enforce.check(OOM), raise_foreign):
            try:
                work(fail)
            except enforce.OutOfMemoryError:
                assert references[-1]() is not None
            assert references[-1]() is None
    finally:
        gc.enable()


def test_too_little_shared_memory_is_read_from_errno():
    libc = ctypes.CDLL(None)
    libc.__errno_location.restype = ctypes.POINTER(ctypes.c_int)
    slot = libc.__errno_location()

    def fail_with(number):
        slot[0] = number
        return 2

    for number in (errno.ENOSPC, errno.EAGAIN, errno.EPERM):
        with pytest.raises(enforce.NcclError) as caught:
            enforce.check(fail_with(number), library="nccl")
        assert ("shared memory" in (caught.value.detail or "")) == (number != errno.EPERM)
    assert "--shm-size" in caught.value.hint
    assert "NCCL_SHM_DISABLE" in caught.value.hint


def test_interop_enums_hold_hip_values(monkeypatch):
    module = types.ModuleType("interop_runtime")
    module.HIP_PYTHON = True
    monkeypatch.setitem(sys.modules, module.__name__, module)
    status = type("cudaError_t", (int,), {"__module__": module.__name__})
    with pytest.raises(enforce.HipError):
        enforce.check(status(2))


class TestChecked:
    @pytest.fixture
    def api(self):
        module = types.ModuleType("api")
        module.allocate = lambda size, *, flags=0: (OOM, None) if size > 8 else (OK, size + flags)
        module.extent = lambda: (1, 2)
        module.last_error = lambda: (INVALID,)
        module.cudaError_t, module.LIMIT = cudaError_t, 8
        return module

    def test_calls_are_checked_and_the_rest_passes_through(self, api):
        view = enforce.checked(api, unchecked=["last_error"])
        assert view.allocate(4, flags=1) == 5
        assert (view.extent(), view.last_error()) == ((1, 2), (INVALID,))
        assert (view.cudaError_t, view.LIMIT) == (cudaError_t, 8)
        assert inspect.signature(view.allocate) == inspect.signature(api.allocate)
        with pytest.raises(enforce.OutOfMemoryError) as caught:
            view.allocate(9)
        assert caught.value.call == "view.allocate(9)"

    def test_bad_arguments_are_refused_at_once(self, api):
        with pytest.raises(TypeError, match="library="):
            enforce.checked(ctypes.CDLL(None))
        with pytest.raises(ValueError, match="does not have: typo"):
            enforce.checked(api, unchecked=["typo"])
        with pytest.raises(TypeError, match="not str"):
            enforce.checked("libcudnn.so")


def test_checks_stay_on_and_speak_without_docstrings():
    source = "import enforce; enforce.check(2, library='cuda')"
    done = run_python(source, env={"PYTHONOPTIMIZE": 2}, returncode=1)
    assert "cudaErrorMemoryAllocation (cuda 2): CUDA out of memory." in done.stderr
