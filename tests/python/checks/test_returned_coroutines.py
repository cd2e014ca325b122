"""A plain function that returns a coroutine is treated as an `async def` is."""

import asyncio
import gc
import time
import warnings
import weakref

import pytest

import enforce
from enforce._checks.checkpoint import Checkpoint, attempt
from support.statuses import BUSY, OK, OOM

every_decorator = pytest.mark.parametrize(
    "decorate",
    [
        enforce.enforce_gpu_success,
        enforce.enforce_gpu_success(sync=True),
        enforce.retry(attempts=1),
        lambda function: enforce.retry(attempts=1)(enforce.enforce_gpu_success(function)),
    ],
)


async def give(outcome):
    await asyncio.sleep(0)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


@every_decorator
def test_its_status_is_checked_and_its_failure_is_adopted(decorate):
    function = decorate(lambda outcome: give(outcome))
    assert asyncio.run(function((OK, 7))) == 7
    for failure in (OOM, RuntimeError("CUDA out of memory.")):
        with pytest.raises(enforce.OutOfMemoryError):
            asyncio.run(function(failure))


def test_its_errors_get_the_label_once():
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        asyncio.run(enforce.enforce_gpu_success("step")(lambda: give(OOM))())
    assert caught.value.labels == ("step",)


def test_it_is_retried_without_blocking_the_loop(monkeypatch):
    monkeypatch.setattr(time, "sleep", pytest.fail)
    outcomes, hooked = [(OK, "done"), BUSY, BUSY], []

    async def hook(attempt):
        hooked.append(attempt)

    retry = enforce.retry(wait=0.001, before_retry=lambda error, attempt: hook(attempt))
    assert asyncio.run(retry(lambda: give(outcomes.pop()))()) == "done"
    assert hooked == [1, 2]


def test_failures_before_and_in_the_coroutine_share_one_count():
    steps = [lambda: BUSY, lambda: give(BUSY), lambda: BUSY, lambda: give(BUSY), pytest.fail]
    with pytest.raises(enforce.BusyError) as caught:
        asyncio.run(enforce.retry(attempts=4, wait=0)(lambda: steps.pop(0)())())
    assert caught.value.attempts == 4


def test_it_shrinks_and_frees_the_failed_attempt():
    class Buffer: ...

    buffers = weakref.WeakSet()

    async def step(size):
        buffers.add(buffer := Buffer())
        enforce.check(OOM if size > 2 else OK)
        return size, list(buffers) == [buffer]

    assert asyncio.run(enforce.shrink_on_oom("size")(lambda size: step(size))(8)) == (2, True)


def test_an_injected_failure_counts_once_for_each_call():
    def fetch():
        return give("done")

    seen = []
    retry = enforce.retry(wait=0, before_retry=lambda error, attempt: seen.append(attempt))
    with enforce.testing.inject("busy", times=2):
        assert asyncio.run(retry(fetch)()) == "done"
    assert seen == [1, 2]


@every_decorator
def test_it_keeps_its_name_and_can_be_closed_unstarted_with_no_warning(decorate):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        coroutine = decorate(lambda: give(1))()
        assert coroutine.__qualname__ == "give"
        coroutine.close()
        del coroutine
        gc.collect(0)
    assert said == []


@every_decorator
def test_a_future_comes_back_as_itself(decorate):
    async def main():
        future = asyncio.Future()
        return decorate(lambda: future)() is future

    assert asyncio.run(main())


def test_what_torch_compile_traces_hands_a_coroutine_on_too():
    site = Checkpoint("f", on_coroutine=asyncio.run)
    assert attempt.__call__(give, (3,), {}, site, None) == 3


def test_map_batches_refuses_it():
    with pytest.raises(TypeError, match="does its work at once"):
        list(enforce.map_batches(lambda batch: give(batch), [1], 1))


def test_a_hook_that_cannot_be_awaited_stops_the_retry():
    outcomes = [OK, BUSY]
    retry = enforce.retry(wait=0, before_retry=lambda error, attempt: give(None))
    with pytest.raises(TypeError, match="needs an async function") as caught:
        retry(lambda: outcomes.pop())()
    assert isinstance(caught.value.__cause__, enforce.BusyError)
