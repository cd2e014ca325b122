import gc
import os
import sys
import types
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum

import pytest

import enforce
from enforce._checks.checkpoint import Checkpoint, attempt
from support.processes import own_process, run_python
from support.statuses import OK, OOM

Pair = namedtuple("Pair", "status value")
many_times = pytest.mark.parametrize(
    "calls", [5000, pytest.param(1_000_000, marks=pytest.mark.full)]
)


def every_way_to_check():
    api = types.SimpleNamespace(echo=lambda result: result)
    return [enforce.check, enforce.checked(api).echo, enforce.enforce_gpu_success(api.echo)]


def growth(work, calls, *watched):
    """What `work` adds to the allocated blocks, and to the references to each object."""

    def census():
        gc.collect()
        return [sys.getallocatedblocks(), *map(sys.getrefcount, watched)]

    work(1000)
    before = census()
    work(calls)
    return [after - earlier for after, earlier in zip(census(), before, strict=True)]


@many_times
@own_process
def test_passing_calls_leak_nothing(calls):
    value = object()

    def work(times):
        for check in every_way_to_check():
            for result in (OK, (OK, value), (OK, value, value)):
                for _ in range(times // 3):
                    check(result)

    blocks, of_none, *others = growth(work, calls, None, value, OK)
    assert abs(blocks) < 100
    assert abs(of_none) < 100
    assert others == [0, 0]


@many_times
@own_process
def test_failing_calls_leak_nothing(calls):
    value, invalid = object(), IntEnum("cublasStatus_t", {"INVALID": 7})(7)

    def work(times):
        for check in every_way_to_check():
            for _ in range(times // 3 + 1):
                try:
                    check((invalid, value))
                except enforce.InvalidCallError:
                    continue
                raise AssertionError(f"{check} let a failure pass")

    blocks, *references = growth(work, calls, value, invalid)
    assert abs(blocks) < 100
    assert references == [0, 0]


@many_times
@own_process
def test_calls_that_raise_leak_nothing(calls):
    parse = enforce.checked(types.SimpleNamespace(parse=lambda text: int(text))).parse

    def work(times):
        for _ in range(times):
            try:
                parse("no number")
            except ValueError:
                continue
            raise AssertionError("the call did not raise")

    blocks, of_class = growth(work, calls, ValueError)
    assert abs(blocks) < 100
    assert of_class == 0


@pytest.mark.parametrize("plain_int_is_status", [False, True])
def test_what_torch_compile_traces_does_what_the_native_code_does(plain_int_is_status):
    site = Checkpoint("f", library="cuda" if plain_int_is_status else None)

    def outcome(function, result):
        try:
            return function(lambda: result, (), {}, site, site.plain_success)
        except enforce.Error as error:
            return type(error)

    for head in (OK, OOM, 0, 2, True, None, 1.5):
        for result in (head, (head,), (head, 1), (head, 1, 2), [head], (), Pair(head, 1)):
            assert outcome(attempt, result) == outcome(attempt.__call__, result)


def test_threads_get_their_own_values_and_errors():
    def work(number):
        for check in every_way_to_check() * 100:
            assert check((OK, number)) == number
            with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.guard(str(number)):
                check(OOM)
            assert caught.value.labels == (str(number),)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))


@own_process
def test_checks_work_after_a_fork():
    checks = every_way_to_check()
    if (child := os.fork()) == 0:
        os._exit(sum(check((OK, 2)) for check in checks))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 6


def test_checks_work_while_the_interpreter_exits():
    done = run_python(
        """
        import enforce

        class Buffer:
            def __del__(self, check=enforce.check, warn=enforce.warn, Error=enforce.Error):
                check(0, library="cuda")
                warn(1, library="cuda")
                for library, code in ("cublas", 7), ("hip", 2):
                    try:
                        check(code, library=library)
                    except Error as error:
                        print(error.status_name)

        buffer = Buffer()
        """
    )
    assert done.stdout == "CUBLAS_STATUS_INVALID_VALUE\nhipErrorOutOfMemory\n"
    assert "GpuWarning: cudaErrorInvalidValue" in done.stderr
    assert "Exception ignored" not in done.stderr
