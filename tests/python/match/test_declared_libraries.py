"""Each test has a process of its own, since a declaration lasts."""

import enum

import pytest

import enforce
from support.processes import own_process


def declare_pool():
    class PoolStatus(enum.IntEnum):
        OK = 0
        POOL_FULL = 3
        TIMEOUT = 4
        POOL_ERROR = 5
        POOL_E1 = 6
        POOL_E2 = 7

    class PoolError(enforce.GpuError, library="pool", status_type=PoolStatus): ...

    for status in list(PoolStatus)[1:]:
        kind = enforce.OutOfMemoryError if status == 3 else enforce.TimedOutError
        type(f"Status{status}", (PoolError, kind), {}, status_name=status.name, code=status)
    return PoolStatus


@own_process
def test_a_library_that_is_declared_after_the_first_call_is_known():
    assert enforce.classify("allocation failed: POOL_FULL") is None
    declare_pool()
    assert type(enforce.classify("allocation failed: POOL_FULL")) is enforce.lookup("POOL_FULL")
    assert [enforce.classify(f"got POOL_E{n}").code for n in (1, 2)] == [6, 7]


@own_process
def test_our_message_about_a_declared_status_is_read_back():
    for status in list(declare_pool())[1:]:
        with pytest.raises(enforce.GpuError) as caught:
            enforce.check(status)
        read = enforce.classify(f"worker 3: {caught.value}")
        assert (type(read), read.location) == (caught.type, caught.value.location)


@own_process
def test_a_common_name_counts_only_beside_its_library():
    declare_pool()
    for text in ("PoolStatus.TIMEOUT", "pool::Status::TIMEOUT", "pool error 4: TIMEOUT"):
        assert enforce.classify(text).status_name == "TIMEOUT", text
    for text in (
        "TimeoutError: TIMEOUT",
        "the pool waits until its TIMEOUT",
        "pool error: timeout",
        "pool error 3",
        "POOL_ERROR",
        "pool_full=0",
        "worker (pool 12): started",
        "worker (pool 3): started",
    ):
        assert enforce.classify(text) is None, text
