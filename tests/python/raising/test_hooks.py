import asyncio
import logging
import os
import pickle
import socket
import time
from contextlib import suppress

import pytest

import enforce
from support.exceptions import XlaRuntimeError
from support.statuses import BUSY, OOM, error_of

OOM_TEXT = "CUDA out of memory. Tried to allocate 20.00 MiB"


@pytest.fixture
def seen():
    errors = []
    with enforce.on_error(errors.append):
        yield errors


def test_a_hook_sees_an_error_once_however_many_guards_and_wrappers_it_passes(seen):
    def fail():
        try:
            with enforce.guard("inner"):
                enforce.check(OOM)
        except enforce.Error as error:
            raise LookupError("no room") from error

    with pytest.raises(LookupError) as caught, enforce.guard("outer"):
        enforce.enforce_gpu_success(fail)()
    assert seen == [caught.value.__cause__]


def test_a_hook_sees_adopted_errors_with_their_label_and_warnings(seen):
    with pytest.raises(RuntimeError), enforce.guard("outer"), enforce.guard("inner"):
        raise RuntimeError(OOM_TEXT)
    with pytest.warns(enforce.GpuWarning):
        enforce.warn(BUSY)
    assert [(error.kind, error.labels) for error in seen] == [
        ("out_of_memory", ("outer", "inner")),
        ("busy", ()),
    ]


def test_a_frameworks_exception_that_comes_again_is_one_failure(seen):
    original = XlaRuntimeError("CUDA error: device-side assert triggered")
    for _ in range(3):
        with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard("step"):
            raise original
    assert seen == [enforce.first_fatal()]
    assert (caught.value.time, caught.value.to_dict()["follows"]) == (seen[0].time, None)


def test_a_new_failure_is_seen_though_its_cause_was(seen):
    earlier = RuntimeError(OOM_TEXT)
    with suppress(RuntimeError), enforce.guard():
        raise earlier
    with suppress(RuntimeError), enforce.guard():
        raise RuntimeError("CUDA error: device-side assert triggered") from earlier
    assert [error.kind for error in seen] == ["out_of_memory", "kernel_fault"]


def test_a_hook_runs_before_a_retry_waits(monkeypatch):
    events = []
    monkeypatch.setattr(time, "sleep", lambda seconds: events.append("wait"))
    with (
        enforce.on_error(lambda error: events.append(error.code)),
        pytest.raises(enforce.BusyError),
    ):
        enforce.retry(attempts=2)(lambda: BUSY)()
    assert events == [46, "wait", 46]


def test_what_is_allowed_built_classified_or_no_gpu_error_is_not_seen(seen):
    enforce.check(OOM, allow=OOM)
    enforce.classify(RuntimeError(OOM_TEXT))
    enforce.is_retryable(RuntimeError(OOM_TEXT))
    with pytest.raises(enforce.PreconditionError):
        enforce.require(False)
    assert seen == []


def test_an_injected_error_is_seen_with_its_place(seen):
    with enforce.testing.inject("busy"), suppress(enforce.BusyError):
        enforce.check(0, library="cuda")
    assert [error.location.file for error in seen] == [__file__]


def test_another_processs_error_is_seen_here_too(seen):
    stored = pickle.dumps(error_of(2))
    with suppress(MemoryError), enforce.guard():
        raise pickle.loads(stored)
    assert len(seen) == 2


def test_a_hook_that_fails_is_logged_and_changes_nothing(caplog):
    later = []
    with enforce.on_error(lambda error: enforce.check(BUSY)), enforce.on_error(later.append):
        error = error_of(2)
    assert later == [error]
    assert (error.code, error.__context__) == (2, None)
    (record,) = caplog.records
    assert record.exc_info[0] is enforce.lookup(BUSY)


def test_a_removed_hook_sees_no_more():
    errors = []
    handle = enforce.on_error(errors.append)
    first = error_of(2)
    handle.remove()
    handle.remove()
    error_of(2)
    assert errors == [first]


@pytest.mark.parametrize("hook", [None, asyncio.sleep])
def test_what_cannot_be_a_hook_is_refused(hook):
    with pytest.raises(TypeError, match="a function that is not async"):
        enforce.on_error(hook)


def test_a_raised_error_says_where_and_when():
    before, error = time.time(), error_of(2)
    assert (error.host, error.pid) == (socket.gethostname(), os.getpid())
    assert before <= error.time <= time.time()
    assert (error.device, error.kernel) == (None, None)
    assert error.host not in str(error).split()
    assert enforce.classify(OOM_TEXT).time is None


def test_an_exception_keeps_a_device_of_its_own():
    original = RuntimeError(OOM_TEXT)
    original.device = "cuda:3"
    with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.guard():
        raise original
    assert caught.value.device == "cuda:3"


def test_the_first_fatal_error_gets_one_record_with_its_fields(caplog):
    first, _ = error_of(700), error_of(710)
    (record,) = caplog.records
    assert (record.name, record.levelname) == ("enforce", "ERROR")
    assert str(first) in record.getMessage()
    assert (record.kind, record.code, record.fatal, record.pid) == (
        first.kind,
        700,
        True,
        first.pid,
    )


def test_a_retrys_record_has_the_fields_and_spares_the_programs_own(caplog):
    usual = logging.getLogRecordFactory()

    def with_rank(*arguments, **keywords):
        record = usual(*arguments, **keywords)
        record.rank = 5
        return record

    logging.setLogRecordFactory(with_rank)
    try:
        with enforce.testing.inject(BUSY):
            enforce.retry(wait=0)(lambda: None)()
    finally:
        logging.setLogRecordFactory(usual)
    assert [(each.status_name, each.rank) for each in caplog.records] == [
        ("cudaErrorDevicesUnavailable", 5)
    ]


def test_what_is_swallowed_is_logged_at_debug_level(caplog, monkeypatch):
    caplog.set_level("DEBUG", "enforce")
    monkeypatch.setattr("enforce._frameworks.context.current_device", lambda platform: 1 / 0)
    assert error_of(2).code == 2
    assert [(each.levelname, each.exc_info[0]) for each in caplog.records] == [
        ("DEBUG", ZeroDivisionError)
    ]
