"""The less usual things that are decorated, returned or pickled."""

import asyncio
import pickle
import time
from collections import namedtuple
from datetime import timedelta
from functools import partial

import pytest

import enforce
from support.processes import run_python
from support.statuses import BUSY, OK, OOM

Result = namedtuple("Result", "status value")


@pytest.mark.parametrize("decorate", [enforce.enforce_gpu_success, enforce.retry(attempts=1)])
def test_a_named_tuple_is_checked_and_comes_back_whole(decorate):
    echo, passing = decorate(lambda result: result), Result(OK, 1)
    assert [echo(passing), echo(passing), echo(Result(2, 3))] == [passing, passing, (2, 3)]
    assert type(echo(passing)) is Result
    with pytest.raises(enforce.OutOfMemoryError):
        echo(Result(OOM, None))


def test_a_shape_is_no_status():
    shape = type("Size", (tuple,), {})([2, 3])
    assert enforce.enforce_gpu_success(library="cuda")(lambda: shape)() is shape


class Model:
    def __init__(self):
        self.results = [(OK, "done"), BUSY]

    async def __call__(self):
        return self.results.pop()


@pytest.mark.parametrize("dress", [lambda model: model, partial])
def test_an_object_with_an_async_call_is_retried_and_checked(dress):
    assert asyncio.run(enforce.retry(wait=0)(dress(Model()))()) == "done"
    with pytest.raises(enforce.BusyError):
        asyncio.run(enforce.enforce_gpu_success(dress(Model()))())
    with pytest.raises(TypeError, match="does its work at once"):
        enforce.map_batches(dress(Model()), [1], 1)


def test_an_async_generator_may_be_left_open_at_the_loops_end():
    events, kept = [], []

    @enforce.enforce_gpu_success
    async def batches():
        try:
            yield 1
        finally:
            await asyncio.sleep(0)
            events.append("closed")

    async def main():
        asyncio.get_running_loop().set_exception_handler(lambda _, said: events.append(said))
        for _ in range(8):
            kept.append(batches())
            await anext(kept[-1])

    asyncio.run(main())
    assert events == ["closed"] * 8


@pytest.mark.parametrize("is_async", [False, True])
def test_no_attempt_starts_after_the_timeout_however_slow_the_hook(is_async, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(
        "enforce._recovery.retry.time", type("T", (), {"monotonic": lambda: clock[0]})
    )
    monkeypatch.setattr(time, "sleep", pytest.fail)

    def slow_hook(error, attempt):
        clock[0] += 0.5

    async def coroutine():
        return BUSY

    retry = enforce.retry(timeout=timedelta(seconds=0.2), wait=0.01, before_retry=slow_hook)
    with pytest.raises(enforce.BusyError) as caught:
        asyncio.run(retry(coroutine)()) if is_async else retry(lambda: BUSY)()
    assert caught.value.attempts == 1
    assert "Traceback" in caught.value.__notes__[-1]


def test_a_checked_function_pickles():
    cuda = enforce.checked(pytest.importorskip("cuda.bindings.runtime"))
    version, malloc = pickle.loads(pickle.dumps([cuda.cudaRuntimeGetVersion, cuda.cudaMalloc]))
    assert version() == cuda.cudaRuntimeGetVersion()
    with pytest.raises(enforce.CudaError):
        malloc(2**60)


def test_checks_survive_cloudpickle():
    cloudpickle = pytest.importorskip("cloudpickle")
    cuda = enforce.checked(pytest.importorskip("cuda.bindings.runtime"))
    work = enforce.retry(attempts=1)(enforce.enforce_gpu_success(lambda: [cuda.cudaMalloc(2**60)]))
    source = "import pickle; pickle.loads(bytes.fromhex(input()))()"
    done = run_python(source, input=cloudpickle.dumps(work).hex(), returncode=1)
    assert "call:     cudaMalloc(...)" in done.stderr or "call:     cuda.cudaMalloc(" in done.stderr


def test_a_retry_works_while_the_interpreter_exits():
    done = run_python(
        """
        import enforce

        class Pool:
            results = [0, 46]

            @enforce.retry(wait=0)
            def __del__(self, check=enforce.check):
                print(check(self.results.pop(), library="cuda"))

        pool = Pool()
        """
    )
    assert (done.stdout, done.stderr) == ("None\n", "")
