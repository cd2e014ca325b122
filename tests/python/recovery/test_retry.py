import asyncio
import itertools
import signal
import time

import pytest

import enforce
from support.statuses import BUSY, FAULT, INVALID, OK, OOM, RUNNING, error_of


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The waits that were asked for. They move a clock of their own, and take no time."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    monkeypatch.setattr(time, "monotonic", lambda: 1000 + sum(asked))
    return asked


def scripted(*outcomes, **policy):
    """A retried function that gives these in turn and the last for ever, and its list of calls."""
    calls, script = [], itertools.chain(outcomes, itertools.repeat(outcomes[-1]))

    @enforce.retry(**policy)
    def attempt():
        calls.append(outcome := next(script))
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    return attempt, calls


def test_a_retryable_failure_is_retried_and_logged(caplog):
    seen = []
    attempt, _ = scripted(BUSY, OOM, (OK, 7), before_retry=lambda e, n: seen.append((e.kind, n)))
    assert attempt() == 7
    assert seen == [("busy", 1), ("out_of_memory", 2)]
    assert [(record.name, record.levelname) for record in caplog.records] == [
        ("enforce", "WARNING")
    ] * 2
    assert "attempt 2 failed, trying again" in caplog.messages[1]


@pytest.mark.parametrize("outcome", [INVALID, RUNNING, FAULT, ValueError(), MemoryError()])
def test_nothing_else_is_retried(outcome):
    attempt, calls = scripted(outcome, OK)
    with pytest.raises((enforce.Error, ValueError, MemoryError)) as caught:
        attempt()
    assert len(calls) == 1
    assert getattr(caught.value, "attempts", None) is None


@pytest.mark.parametrize("on", [KeyError, (OSError, KeyError), lambda e: isinstance(e, KeyError)])
def test_on_replaces_the_choice(on):
    attempt, calls = scripted(KeyError(), BUSY, OK, on=on)
    with pytest.raises(enforce.BusyError):
        attempt()
    assert len(calls) == 2


def test_what_is_fatal_is_never_retried_even_when_wrapped():
    wrapped = ValueError("the step failed")
    wrapped.__cause__ = error_of(700)
    foreign = RuntimeError("CUDA error: device-side assert triggered")
    for outcome in (FAULT, wrapped, foreign, ExceptionGroup("all", [error_of(700)])):
        attempt, calls = scripted(outcome, OK, on=Exception)
        with pytest.raises((enforce.KernelFaultError, ValueError, ExceptionGroup)):
            attempt()
        assert len(calls) == 1


def test_the_last_error_is_raised_as_itself_and_counts_the_attempts():
    last = error_of(46)
    attempt, _ = scripted(OOM, OOM, last, attempts=3)
    with pytest.raises(enforce.BusyError, match="attempts: 3") as caught:
        attempt()
    assert caught.value is last
    assert (last.attempts, last.__context__) == (3, None)


def test_waits_double_with_jitter_up_to_the_limit(waits):
    with pytest.raises(enforce.BusyError):
        scripted(BUSY, attempts=40, wait=1, max_wait=8)[0]()
    ceilings = [1, 2, 4] + [8] * 36
    assert all(top / 2 <= wait <= top for wait, top in zip(waits, ceilings, strict=True))
    assert len(set(waits)) > 30


def test_no_wait_runs_past_the_timeout(waits):
    with pytest.raises(enforce.BusyError):
        scripted(BUSY, attempts=1000, wait=1, max_wait=1, timeout=10)[0]()
    assert 9 <= sum(waits) < 10


def test_ctrl_c_gets_through_a_call_and_a_wait(monkeypatch, request):
    # A background job starts with SIGINT ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    attempt, calls = scripted(KeyboardInterrupt(), OK, on=lambda _: True)
    with pytest.raises(KeyboardInterrupt):
        attempt()
    monkeypatch.setattr(time, "sleep", lambda _: signal.raise_signal(signal.SIGINT))
    waiting, more_calls = scripted(BUSY, OK, on=lambda _: True)
    with pytest.raises(KeyboardInterrupt):
        waiting()
    assert len(calls) == len(more_calls) == 1


def test_a_failing_hook_keeps_the_first_error_in_view():
    attempt, _ = scripted(BUSY, OK, before_retry=lambda error, attempt: 1 / 0)
    with pytest.raises(ZeroDivisionError) as caught:
        attempt()
    assert caught.value.__context__.kind == "busy"


@pytest.mark.usefixtures("instant_retries")
def test_an_async_function_is_retried_with_an_async_hook():
    statuses, seen = [OK, BUSY], []

    async def hook(error, attempt):
        seen.append(attempt)

    @enforce.retry(before_retry=hook)
    async def fetch():
        return statuses.pop(), "data"

    assert (asyncio.run(fetch()), seen) == ("data", [1])


@pytest.mark.parametrize(
    "policy",
    [
        {"attempts": 0},
        {"attempts": 1.5},
        {"attempts": True},
        {"wait": -1},
        {"wait": float("nan")},
        {"max_wait": float("inf")},
        {"timeout": 0},
        {"timeout": "5"},
        {"on": "out of memory"},
        {"on": KeyboardInterrupt},
        {"on": ()},
        {"before_retry": 3},
    ],
)
def test_a_bad_policy_is_refused_when_it_is_made(policy):
    with pytest.raises((TypeError, ValueError), match=f"^{next(iter(policy))} must"):
        enforce.retry(**policy)


def test_is_retryable_drives_tenacity_and_stamina():
    tenacity, stamina = pytest.importorskip("tenacity"), pytest.importorskip("stamina")
    for decorate in (
        tenacity.retry(retry=tenacity.retry_if_exception(enforce.is_retryable)),
        stamina.retry(on=enforce.is_retryable),
    ):
        statuses = [INVALID, BUSY, OOM]
        with pytest.raises(enforce.InvalidCallError):
            decorate(lambda left: enforce.check(left.pop()))(statuses)
    assert enforce.is_retryable(RuntimeError("HIP out of memory. Tried to allocate 1 GiB"))
    assert not enforce.is_retryable(ValueError("CUDA out of memory"))
