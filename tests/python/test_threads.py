"""Many threads at once. These run on every Python, and matter most on one with no GIL."""

import importlib
import sys
import sysconfig
import threading
import types
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

import enforce
from enforce import _native
from enforce._catalog.registry import LIBRARIES, table
from support.compilers import CPP_TESTS, SHARED, cxx, python_headers
from support.jobs import ENFORCE, ONCE_READY, Jobs, python
from support.processes import own_process, run
from support.statuses import BUSY, FAULT, OK, OOM

HAS_GIL = not sysconfig.get_config_var("Py_GIL_DISABLED")
THREADS = 8
SAYS_IF_THE_GIL_IS_ON = "import sys; print(getattr(sys, '_is_gil_enabled', lambda: True)())"


def at_once(work):
    """What `work(number)` gives in each thread."""
    sys.setswitchinterval(1e-6)
    everyone = threading.Barrier(THREADS)

    def start(number):
        everyone.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(start, range(THREADS)))


def raised_by(function, *arguments, **options):
    with pytest.raises(enforce.Error) as caught:
        function(*arguments, **options)
    return caught.value


@pytest.mark.parametrize("wrapper", [(), ("run", "--watch"), ("simulate",)])
def test_the_gil_stays_as_it_was_with_no_warning(wrapper, tmp_path):
    job = python(f"import enforce.distributed, enforce.testing; {SAYS_IF_THE_GIL_IS_ON}")
    start = (*ENFORCE, *wrapper, "--") if wrapper else ()
    done = run(*start, *job, env={"PYTHONWARNINGS": "error"}, cwd=tmp_path)
    assert done.stdout == f"{HAS_GIL}\n"
    assert "GIL" not in done.stderr


@own_process
def test_a_success_gives_its_value_while_others_are_learnt_and_forgotten():
    api = types.SimpleNamespace(echo=lambda result: result)
    checks = [enforce.check, enforce.checked(api).echo, enforce.enforce_gpu_success(api.echo)]

    def work(number):
        for _ in range(5000):
            _native.forget_successes()
            _native.remember_success(OK)
            assert [check((OK, number)) for check in checks] == [number] * 3

    at_once(work)


def test_a_library_that_loads_in_one_thread_is_whole_in_the_others():
    source = f"""
        import sys, threading, enforce
        sys.setswitchinterval(1e-6)
        everyone, found = threading.Barrier({THREADS}), []

        def work():
            for library, code in zip(sys.argv[1::2], sys.argv[2::2]):
                everyone.wait()
                try:
                    enforce.check(int(code), library=library)
                except Exception as error:
                    found.append(f"{{type(error).__module__}}.{{type(error).__name__}}")

        threads = [threading.Thread(target=work) for _ in range({THREADS})]
        [each.start() for each in threads], [each.join() for each in threads]
        print(*found)
    """
    built_in = [name for name, library in LIBRARIES.items() if library.is_built_in]
    last_declared = [[*table(name).by_code.values()][-1] for name in built_in]
    done = run(
        *python(source, *(part for cls in last_declared for part in (cls.library, cls.code)))
    )
    expected = {f"{cls.__module__}.{cls.__name__}": THREADS for cls in last_declared}
    assert Counter(done.stdout.split()) == expected


@own_process
def test_threads_declare_statuses_while_others_look_them_up():
    def work(number):
        for code in range(5000 + 100 * number, 5040 + 100 * number):
            library = type(f"Library{code}", (enforce.GpuError,), {}, library=f"pool{code}")
            for base in (library, enforce.CudaError):
                bases, name = (base, enforce.InvalidCallError), f"{base.library}Status{code}"
                status = type(name, bases, {}, status_name=name, code=code)
                assert type(raised_by(enforce.check, code, library=base.library.upper())) is status

    at_once(work)


@own_process
def test_each_error_has_its_own_labels_and_reaches_a_hook_once():
    seen = []

    def work(number):
        errors = []
        for _ in range(100):
            passing_hook, labelled = enforce.on_error(id), enforce.guard(str(number))
            with pytest.raises(enforce.Error) as caught, passing_hook, labelled:
                enforce.check(BUSY)
            errors.append(caught.value)
        assert {error.labels for error in errors} == {(str(number),)}
        return errors

    with enforce.on_error(seen.append):
        raised = [error for errors in at_once(work) for error in errors]
    assert sorted(map(id, seen)) == sorted(map(id, raised))


@own_process
def test_one_fatal_error_is_the_first_and_the_rest_follow_it():
    errors = at_once(lambda _: raised_by(enforce.check, FAULT))
    (first,) = (error for error in errors if error.to_dict()["follows"] is None)
    assert enforce.first_fatal() is first


@own_process
def test_a_frameworks_errors_take_one_class():
    foreign = type("OutOfMemoryError", (RuntimeError,), {"__module__": "torch"})

    @enforce.enforce_gpu_success
    def allocate():
        raise foreign("CUDA out of memory. Tried to allocate 2.00 GiB")

    (cls,) = set(at_once(lambda _: type(raised_by(allocate))))
    assert issubclass(cls, enforce.OutOfMemoryError)
    assert issubclass(cls, foreign)


@pytest.mark.full
@own_process
def test_threads_that_wait_on_one_future_tell_a_hook_once():
    foreign = type("OutOfMemoryError", (RuntimeError,), {"__module__": "torch"})
    seen = []
    with enforce.on_error(seen.append):
        for _ in range(20):
            future = Future()
            future.set_exception(foreign("CUDA out of memory. Tried to allocate 2.00 GiB"))
            wait = enforce.enforce_gpu_success(future.result)
            at_once(lambda _, wait=wait: raised_by(wait))
    assert len(seen) == 20


@own_process
def test_an_injection_fails_as_many_calls_as_it_says():
    call = enforce.checked(types.SimpleNamespace(call=lambda: OK)).call

    def work(_):
        failures = 0
        for _ in range(100):
            try:
                call()
            except enforce.OutOfMemoryError:
                failures += 1
        return failures

    with enforce.testing.inject(OOM, after=300, times=50):
        assert sum(at_once(work)) == 50


@pytest.mark.full
def test_an_extensions_errors_and_warnings_arrive_in_their_own_threads(tmp_path):
    source = CPP_TESTS / "threaded_extension.cpp"
    cxx(*SHARED, *python_headers(), "-Wno-pedantic", source, "-o", tmp_path / "threaded.so")
    call_the_extension(folder=tmp_path)


@own_process
def call_the_extension(folder):
    sys.path.insert(0, folder)
    threaded = importlib.import_module("threaded")
    seen = []

    def work(number):
        for _ in range(100):
            assert raised_by(threaded.check, int(BUSY), number).labels == (f"thread {number}",)
            threaded.warn(int(BUSY))
        return raised_by(threaded.check, int(FAULT), number)

    # The hook throws in C++ again, while pybind11 is still translating the first exception.
    hook = enforce.on_error(lambda error: seen.append(raised_by(threaded.check, int(BUSY), 0)))
    with hook, pytest.warns(enforce.GpuWarning) as warned:
        faults = at_once(work)
    assert (len(warned), len(seen)) == (THREADS * 100, THREADS * 201)
    assert enforce.first_fatal().labels in [each.labels for each in faults]
    assert getattr(sys, "_is_gil_enabled", lambda: True)() == HAS_GIL


def test_a_rank_that_spins_in_silence_is_shown_at_its_line(tmp_path):
    job = python("""
        def descend(depth): return depth and descend(depth - 1)
        open("ready", "w")
        while True: descend(50)
    """)
    jobs = Jobs(tmp_path)
    jobs.run(*job, options=["--hang-after", 0.2], patch=ONCE_READY, env={"RANK": 0}, returncode=124)

    (rank,) = jobs.processes
    assert rank["stack_reason"] == "hang"
    assert rank["stack"][-1] == {"file": "<string>", "line": 4, "function": "<module>"}


def test_the_watcher_gives_each_threads_line_or_says_that_it_cannot(tmp_path):
    job = python(f"""
        import ctypes, threading
        driver = ctypes.CDLL("libcuda.so.1")
        def work(): [driver.cuInit(1) for _ in range(100)]
        for _ in range({THREADS}): threading.Thread(target=work).start()
    """)
    jobs = Jobs(tmp_path)
    done = run(*ENFORCE, "simulate", "--", *jobs.command(*job, options=["--watch"]))

    failed = jobs.verdict["failed_calls"]
    assert sum(each["count"] for each in failed) == THREADS * 100
    assert {"<string>:4 in work" in each["stack"] for each in failed} == {HAS_GIL}
    assert ("frames cannot be read" in done.stderr) != HAS_GIL
