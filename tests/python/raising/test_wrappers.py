"""Errors that are wrapped, grouped, shared between tasks or sent from another process."""

import asyncio
import copy
import dataclasses
import json
import multiprocessing
import os
import pickle
import traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import enforce
from support.exceptions import XlaRuntimeError
from support.processes import own_process, run_python
from support.statuses import FAULT, OOM, error_of

OOM_TEXT = "CUDA out of memory. Tried to allocate 20.00 MiB"
FAULT_TEXT = "CUDA error: an illegal memory access was encountered"


class AppError(Exception): ...


def wrapped(cause, cls=AppError):
    wrapper = cls("the step failed")
    wrapper.__cause__ = cause
    return wrapper


def grouped(*members):
    return ExceptionGroup("tasks", members)


WAYS = {
    "wrapped": wrapped,
    "wrapped twice": lambda cause: wrapped(wrapped(cause), ValueError),
    "grouped": grouped,
    "all three": lambda cause: wrapped(grouped(grouped(wrapped(cause)))),
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize("make", [lambda: error_of(2), lambda: RuntimeError(OOM_TEXT)])
def test_what_classify_calls_retryable_is_retried_and_keeps_its_class(way, make):
    assert enforce.classify(way(make())).retryable
    assert enforce.is_retryable(way(make()))
    sizes = []

    @enforce.shrink_on_oom("size")
    def step(size):
        sizes.append(size)
        raise way(make())

    with pytest.raises(type(way(make()))) as caught:
        step(4)
    assert type(caught.value) is type(way(make()))
    assert sizes == [4, 2, 1]


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_wrapped_fault_is_the_first_fatal_error(way):
    wrapper = way(XlaRuntimeError(FAULT_TEXT))
    with pytest.raises(type(wrapper)) as caught, enforce.guard("step"):
        raise wrapper
    assert caught.value is wrapper
    assert enforce.first_fatal().code == 700
    assert enforce.classify(wrapper).labels == ("step",)
    assert "follows" not in str(enforce.classify(wrapper))


@pytest.mark.parametrize("way", [lambda group: group, wrapped, lambda g: wrapped(g, RuntimeError)])
@pytest.mark.parametrize("other", [KeyError(1), enforce.InvalidCallError("no")])
def test_a_group_is_retried_only_if_each_member_can_be(way, other):
    assert enforce.is_retryable(way(grouped(error_of(2), error_of(46))))
    assert not enforce.is_retryable(way(grouped(error_of(2), grouped(other))))
    attempts = []

    @enforce.retry(wait=0)
    def step():
        attempts.append(1)
        raise way(grouped(error_of(2), other))

    with pytest.raises((ExceptionGroup, AppError, RuntimeError)):
        step()
    assert len(attempts) == 1


def test_a_real_task_group_is_retried():
    @enforce.shrink_on_oom("size")
    async def step(size):
        async def work():
            enforce.check(OOM if size > 2 else 0, library="cuda")

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(work())
            tasks.create_task(work())
        return size

    assert asyncio.run(step(8)) == 2


def test_a_wrapper_that_refuses_attributes_still_comes_out():
    with pytest.raises(Frozen), enforce.guard("step"):
        raise Frozen("full") from XlaRuntimeError(FAULT_TEXT)
    assert enforce.first_fatal().code == 700


def test_an_adopted_error_keeps_its_originals_name():
    torch = pytest.importorskip("torch")
    for cls in (torch.AcceleratorError, RuntimeError):
        with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard():
            raise cls(FAULT_TEXT)
        adopted = type(caught.value)
        assert (adopted.__module__, adopted.__qualname__) == (cls.__module__, cls.__qualname__)
        assert traceback.format_exception_only(caught.value)[0] == "".join(
            traceback.format_exception_only(cls(FAULT_TEXT))
        )
        assert pickle.loads(pickle.dumps(adopted)) is type(copy.deepcopy(caught.value)) is adopted


def test_an_adopted_error_crosses_by_cloudpickle_and_pickles_again():
    cloudpickle = pytest.importorskip("cloudpickle")
    source = "import pickle, sys; print(pickle.dumps(pickle.loads(bytes.fromhex(input()))).hex())"
    error = guarded(RuntimeError(OOM_TEXT))
    twin = pickle.loads(
        bytes.fromhex(run_python(source, input=cloudpickle.dumps(error).hex()).stdout)
    )
    assert type(twin) is type(error)
    assert twin.to_dict() == error.to_dict()


def guarded(exception):
    with pytest.raises(type(exception)) as caught, enforce.guard("step"):
        raise exception
    return caught.value


def test_a_wrapper_leaves_a_guard_as_it_came():
    assert vars(guarded(wrapped(RuntimeError(OOM_TEXT)))) == {}


def test_a_wrapper_that_is_raised_again_has_its_new_cause():
    wrapper = guarded(wrapped(error_of(2)))
    wrapper.__cause__ = XlaRuntimeError(FAULT_TEXT)
    assert not enforce.is_retryable(guarded(wrapper))
    assert enforce.first_fatal().code == 700


def test_quoting_or_wrapping_a_failure_again_does_not_make_it_two():
    seen = []
    with enforce.on_error(seen.append):
        adopted = guarded(RuntimeError(OOM_TEXT))
        quoting = AppError(f"the step failed: {adopted}")
        quoting.__cause__ = adopted
        assert enforce.classify(guarded(quoting)).code is None
        guarded(wrapped(guarded(grouped(RuntimeError(FAULT_TEXT)))))
    assert [error.kind for error in seen] == ["out_of_memory", "kernel_fault"]


def test_an_error_that_a_group_holds_many_times_is_labelled_once():
    error = error_of(2)
    guarded(grouped(*[error] * 50))
    assert error.labels == ("step",)


def test_attributes_of_the_programs_own_do_not_get_in_the_way():
    class Mine(enforce.KernelFaultError):
        host = property(lambda self: "mine")

    for error in (Mine("lost"), RuntimeError(FAULT_TEXT)):
        error._state, error.device, error.kernel = "running", object(), [1, 2]
        record = json.loads(json.dumps(copy.copy(guarded(error)).to_dict()))
        assert (record["labels"], record["device"], record["kernel"]) == (["step"], None, None)
    with pytest.raises(Mine):
        enforce.check_health()


def test_a_sweep_knows_its_own_error_from_a_thread():
    runs = 0
    for fault in enforce.testing.each_fault(OOM):
        with fault, enforce.guard("job"), ThreadPoolExecutor(1) as pool:
            pool.submit(lambda: enforce.check(0, library="cuda")).result()
        runs += 1
    assert runs == 2


@pytest.mark.full
def test_a_dask_workers_fault_is_not_the_clients():
    dask = pytest.importorskip("distributed")
    source = f"raise RuntimeError({FAULT_TEXT!r})"
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with dask.Client(**options) as client, pytest.raises(enforce.KernelFaultError), enforce.guard():
        client.submit(exec, source, {"__name__": "torch"}).result()
    assert enforce.first_fatal() is None


def fault():
    # From PyTorch's own code, whose word would mark the worker.
    exec(f"raise RuntimeError({FAULT_TEXT!r})", {"__name__": "torch"})


def checked_fault():
    enforce.check(FAULT)


def guarded_fault():
    enforce.enforce_gpu_success(fault)()


@own_process
def test_a_workers_fault_is_never_the_parents_and_says_so():
    import sys

    import support  # noqa: F401 (a module that the workers' functions can be found in)

    fork = multiprocessing.get_context("fork")
    for work in (fault, checked_fault, guarded_fault):
        work.__module__ = "support"
        setattr(sys.modules["support"], work.__name__, work)
    with ProcessPoolExecutor(1, fork) as executor, fork.Pool(1) as pool:
        for work in (fault, checked_fault, guarded_fault):
            for call in (lambda work: executor.submit(work).result(), pool.apply):
                with pytest.raises(enforce.KernelFaultError) as caught, enforce.guard("parent"):
                    call(work)
                assert caught.value.fatal
                assert caught.value.pid != os.getpid()
                assert caught.value.labels == ("parent",)
    assert enforce.first_fatal() is None


def in_a_guard():
    with enforce.guard("work"):
        enforce.check(OOM)


def foreign():
    raise RuntimeError(OOM_TEXT)


@pytest.mark.parametrize(("work", "inner"), [(in_a_guard, ("work",)), (foreign, ())])
def test_tasks_that_await_one_failure_each_get_their_own_labels(work, inner):
    async def produce():
        work()

    async def consume(future, name):
        with enforce.guard("request"), enforce.guard(name):
            await future

    async def main():
        future = asyncio.create_task(produce())
        waiting = [consume(future, name) for name in "abc"]
        return await asyncio.gather(*waiting, return_exceptions=True)

    seen = []
    with enforce.on_error(seen.append):
        errors = asyncio.run(main())
    assert [each.labels for each in errors] == [("request", name, *inner) for name in "abc"]
    assert len(seen) == 1


def test_so_do_threads_and_one_thread_in_turn():
    def consume(name):
        with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.guard(name):
            future.result()
        return caught.value.labels

    with ThreadPoolExecutor(3) as pool:
        future = pool.submit(in_a_guard)
        labels = [*pool.map(consume, "abc"), *map(consume, "de")]
    assert labels == [(name, "work") for name in "abcde"]


def test_an_error_keeps_its_labels_when_its_traceback_is_dropped():
    with pytest.raises(enforce.Error) as first:
        in_a_guard()
    with pytest.raises(enforce.Error) as second, enforce.guard("outer"):
        raise first.value.with_traceback(None)
    assert second.value is first.value
    assert second.value.labels == ("outer", "work")


class HasOwnCode(RuntimeError):
    code = "E42"


@dataclasses.dataclass(frozen=True)
class Frozen(Exception):
    reason: str


class Batch(ExceptionGroup):
    def __new__(cls, members, size):
        return super().__new__(cls, "batch", members)

    def __init__(self, members, size):
        self.size = size


def caused_by(cause, wrapper):
    object.__setattr__(wrapper, "__cause__", cause)
    return wrapper


SHARED = WAYS | {
    "bare": lambda error: error,
    "wrapped in a RuntimeError": lambda cause: wrapped(cause, RuntimeError),
    "wrapped in a class that will not combine": lambda cause: wrapped(cause, HasOwnCode),
    "wrapped in a frozen class": lambda cause: caused_by(cause, Frozen("full")),
    "wrapped in an OSError": lambda cause: caused_by(cause, OSError(28, "full")),
    "grouped in a subclass": lambda cause: Batch([KeyError(1), wrapped(cause)], 8),
    "grouped twice": lambda cause: grouped(grouped(cause)),
}
MAKERS = {"ours": lambda: error_of(2), "foreign": lambda: RuntimeError(OOM_TEXT)}


def check_that_each_has_its_own(original, caught, unguarded, seen):
    for name, exception in zip("ab", caught, strict=True):
        assert enforce.classify(exception).labels == ("request", f"user={name}")
        assert isinstance(exception, type(original))
        assert getattr(exception, "size", None) == getattr(original, "size", None)
        assert isinstance(original, enforce.Error) or str(exception) == str(original)
        other = "user=b" if name == "a" else "user=a"
        assert other not in "".join(traceback.format_exception(exception))
    assert unguarded is original
    assert enforce.classify(original).labels == ()
    assert len(seen) == 1


@pytest.mark.parametrize("way", SHARED.values(), ids=SHARED)
@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
@pytest.mark.parametrize("is_a_task", [False, True])
def test_tasks_that_await_one_wrapped_or_grouped_failure_keep_their_labels_apart(
    way, make, is_a_task
):
    made, seen = [], []

    async def produce(future):
        made.append(way(make()))
        if future is None:
            raise made[0]
        future.set_exception(made[0])

    async def consume(future, name):
        with enforce.guard("request"), enforce.guard(f"user={name}"):
            await future

    async def main():
        future = None if is_a_task else asyncio.Future()
        producer = asyncio.create_task(produce(future))
        future = future or producer
        waiting = [consume(future, "a"), consume(future, "b"), future]
        return await asyncio.gather(*waiting, return_exceptions=True)

    with enforce.on_error(seen.append):
        *caught, unguarded = asyncio.run(main())
    check_that_each_has_its_own(made[0], caught, unguarded, seen)


@pytest.mark.parametrize("way", SHARED.values(), ids=SHARED)
@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_so_do_those_that_wait_on_a_threads_future(way, make):
    made, seen = [], []

    def produce():
        made.append(way(make()))
        raise made[0]

    def consume(name):
        try:
            with enforce.guard("request"), enforce.guard(f"user={name}"):
                future.result()
        except Exception as exception:
            return exception

    with enforce.on_error(seen.append), ThreadPoolExecutor(1) as pool:
        future = pool.submit(produce)
        caught = [consume("a"), pool.submit(consume, "b").result()]
    check_that_each_has_its_own(made[0], caught, future.exception(), seen)


@pytest.mark.parametrize("way", [SHARED["bare"], wrapped, grouped])
def test_a_request_that_shares_its_own_failure_does_not_share_its_label(way):
    async def compute(future):
        try:
            raise way(error_of(2))
        except Exception as exception:
            future.set_exception(exception)
            raise

    async def request(name, work):
        with enforce.guard(name):
            await work

    async def main():
        future = asyncio.Future()
        requests = [request("a", compute(future)), request("b", future)]
        return await asyncio.gather(*requests, return_exceptions=True)

    assert [enforce.classify(each).labels for each in asyncio.run(main())] == [("a",), ("b",)]


def test_a_member_keeps_the_labels_of_the_task_that_it_failed_in():
    async def work():
        with enforce.guard("work"):
            raise wrapped(RuntimeError(OOM_TEXT))

    async def main():
        with enforce.guard("outer"), enforce.guard("inner"):
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(work())

    with pytest.raises(ExceptionGroup) as caught:
        asyncio.run(main())
    assert enforce.classify(caught.value).labels == ("outer", "inner", "work")


def test_a_wrapper_that_came_through_no_future_is_not_copied():
    wrapper = wrapped(RuntimeError(OOM_TEXT))

    @enforce.enforce_gpu_success("step")
    async def step():
        raise wrapper

    async def main():
        with pytest.raises(AppError) as caught, enforce.guard("request"):
            await step()
        return caught.value

    assert asyncio.run(main()) is wrapper
    assert enforce.classify(wrapper).labels == ("request", "step")


@pytest.mark.parametrize("way", [wrapped, grouped])
def test_a_guard_with_no_label_does_not_make_a_shared_failure_a_tasks_own(way):
    async def consume(future, name):
        with enforce.guard("request"), enforce.guard(f"user={name}"), enforce.guard():
            await future

    async def main():
        future = asyncio.Future()
        future.set_exception(original)
        waiting = [consume(future, "a"), consume(future, "b"), future]
        return await asyncio.gather(*waiting, return_exceptions=True)

    original, seen = way(RuntimeError(OOM_TEXT)), []
    with enforce.on_error(seen.append):
        *caught, unguarded = asyncio.run(main())
    check_that_each_has_its_own(original, caught, unguarded, seen)


def test_a_request_that_waits_on_its_own_shared_failure_does_not_share_its_label():
    async def fetch(future, is_first):
        await asyncio.sleep(0)
        if is_first:
            future.set_exception(error_of(2))
        await future

    async def request(name, future):
        with enforce.guard(name):
            await fetch(future, name == "a")

    async def main():
        future = asyncio.Future()
        requests = [request(name, future) for name in "abc"]
        return await asyncio.gather(*requests, return_exceptions=True)

    assert [each.labels for each in asyncio.run(main())] == [("a",), ("b",), ("c",)]


def test_a_wrapper_that_refuses_attributes_is_retried():
    outcomes = [None, caused_by(error_of(2), Frozen("full"))]

    @enforce.retry(wait=0)
    def step():
        if outcome := outcomes.pop():
            raise outcome
        return "done"

    assert step() == "done"


async def by_await(future):
    await future


async def by_result(future):
    await asyncio.wait([future])
    future.result()


async def by_raise(future):
    await asyncio.wait([future])
    raise future.exception()


@pytest.mark.parametrize("wait", [by_await, by_result, by_raise])
@pytest.mark.parametrize("way", [wrapped, grouped])
def test_so_it_is_for_tasks_that_wait_already_however_they_take_the_failure(way, wait):
    def produce():
        raise original

    async def main():
        future = asyncio.get_running_loop().run_in_executor(None, produce)
        waiting = [
            enforce.enforce_gpu_success("request")(enforce.enforce_gpu_success(user)(wait))(future)
            for user in ("user=a", "user=b")
        ]
        return await asyncio.gather(*waiting, future, return_exceptions=True)

    original, seen = way(RuntimeError(OOM_TEXT)), []
    with enforce.on_error(seen.append):
        *caught, unguarded = asyncio.run(main())
    check_that_each_has_its_own(original, caught, unguarded, seen)
