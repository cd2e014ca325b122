"""A call is not repeated if its first attempt may have used up what it was given."""

import asyncio
import io
import itertools
import multiprocessing
import queue
import tempfile
from collections import OrderedDict, UserDict, deque, namedtuple
from functools import partial, wraps
from unittest.mock import MagicMock

import pytest

import enforce
from support.statuses import BUSY, OOM

REFUSAL = "was not called again"
Job = namedtuple("Job", "name rows")


def notes_of(caught):
    return "\n".join(getattr(caught.value, "__notes__", ()))


def count_calls(decorate, *args, **kwargs):
    """How often a function that always runs out of memory is called, and the error's notes."""
    calls = []

    @decorate
    def work(*args, size=2, **kwargs):
        calls.append(size)
        return OOM

    with pytest.raises(enforce.OutOfMemoryError) as caught:
        work(*args, **kwargs)
    return len(calls), notes_of(caught)


both_decorators = pytest.mark.parametrize(
    "decorate", [enforce.retry(attempts=2, wait=0), enforce.shrink_on_oom("size")]
)


def test_shrinking_loses_no_rows():
    @enforce.shrink_on_oom("size")
    def embed(rows, size):
        done = []
        while batch := [row for _, row in zip(range(size), rows, strict=False)]:
            if size > 2:
                enforce.check(OOM)
            done += batch
        return done

    with pytest.raises(enforce.OutOfMemoryError) as caught:
        embed(iter(range(16)), 8)
    assert "embed was not called again" in notes_of(caught)
    assert "range_iterator" in notes_of(caught)
    assert caught.value.attempts == 1


def sum_that_fails_once():
    failures = [BUSY]

    def total(numbers):
        result = 0
        for number in map(int, numbers):
            if number == 5 and failures:
                return failures.pop()
            result += number
        return result

    return total


def test_a_retry_gives_the_whole_sum_or_the_error():
    assert enforce.retry(wait=0)(sum_that_fails_once())(range(10)) == 45
    with pytest.raises(enforce.BusyError):
        enforce.retry(wait=0)(sum_that_fails_once())(iter(range(10)))


def test_before_retry_can_rewind():
    file = io.StringIO("\n".join("0123456789"))
    retry = enforce.retry(wait=0, before_retry=lambda error, attempt: file.seek(0))
    assert retry(sum_that_fails_once())(file) == 45


async def async_rows():
    yield 1


STREAMS = {
    "generator": lambda: (row for row in [1]),
    "map": lambda: map(str, [1]),
    "async generator": async_rows,
    "bytes in memory": io.BytesIO,
    "file": tempfile.TemporaryFile,
    "named file": tempfile.NamedTemporaryFile,
    "spooled file": tempfile.SpooledTemporaryFile,
    "coroutine": lambda: asyncio.sleep(0),
}


@both_decorators
@pytest.mark.parametrize("make", STREAMS.values(), ids=STREAMS)
def test_no_kind_of_stream_is_given_twice(decorate, make):
    stream = make()
    outcomes = [count_calls(decorate, stream), count_calls(decorate, rows=stream)]
    getattr(stream, "close", int)()
    assert [(calls, REFUSAL in notes) for calls, notes in outcomes] == [(1, True)] * 2


HOLDERS = {
    "list": lambda rows: [1, rows],
    "named tuple": lambda rows: Job("a", rows),
    "set": lambda rows: {rows},
    "deque": lambda rows: deque([rows]),
    "ordered dict": lambda rows: OrderedDict(rows=rows),
    "user dict": lambda rows: UserDict(rows=rows),
    "values": lambda rows: {"rows": rows}.values(),
    "nested": lambda rows: {"jobs": [({"rows": rows},)]},
    "partial": lambda rows: partial(next, rows),
    "method": lambda rows: rows.__next__,
}


@both_decorators
@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_a_stream_is_found_in_what_holds_it(decorate, hold):
    calls, notes = count_calls(decorate, hold(iter([1])))
    assert (calls, "list_iterator" in notes) == (1, True)


@pytest.mark.parametrize("dress", [lambda function: function, enforce.enforce_gpu_success])
def test_a_partial_that_holds_a_stream_is_not_repeated(dress):
    for given in (
        partial(sum_that_fails_once(), iter(range(10))),
        partial(sum_that_fails_once(), numbers=iter(range(10))),
    ):
        with pytest.raises(enforce.BusyError) as caught:
            enforce.retry(wait=0)(dress(given))()
        assert REFUSAL in notes_of(caught)


@both_decorators
def test_data_that_can_be_read_again_is_repeated(decorate, tmp_path):
    class Lazy(dict):
        __iter__ = values = items = pytest.fail

    class DeviceBuffer:
        read = write = close = pytest.fail

    loop = [DeviceBuffer()]
    loop.append(loop)
    arrays = pytest.importorskip("numpy").ones(2), pytest.importorskip("torch").ones(2)
    given = ("text", b"", range(3), tmp_path, io.StringIO, print, loop, Lazy(a=1), *arrays)
    assert count_calls(decorate, *given, options={"rows": [[1], [2]]}) == (2, "")


@pytest.mark.parametrize("dress", [lambda function: function, lambda f: lambda rows: f(rows)])
def test_an_async_function_is_not_given_a_stream_twice(dress):
    async def first(rows):
        return BUSY if await anext(rows, None) else "nothing left"

    with pytest.raises(enforce.BusyError) as caught:
        asyncio.run(enforce.retry(wait=0)(dress(first))(async_rows()))
    assert REFUSAL in notes_of(caught)


def test_two_decorators_say_why_once():
    def twice(function):
        return enforce.retry(wait=0)(enforce.shrink_on_oom("size")(function))

    calls, notes = count_calls(twice, iter([1]))
    assert (calls, notes.count(REFUSAL)) == (1, 1)


def test_map_batches_does_not_read_a_batch_of_files_twice():
    def read(files):
        texts = [file.read() for file in files]
        return enforce.check(OOM) if len(files) > 1 else texts

    with pytest.raises(enforce.OutOfMemoryError) as caught:
        list(enforce.map_batches(read, [io.StringIO("a"), io.StringIO("b")], 2))
    assert REFUSAL in notes_of(caught)


def test_a_generator_behind_a_plain_function_yields_nothing_twice():
    def rows():
        yield 1
        enforce.check(BUSY)

    seen = []
    with pytest.raises(enforce.BusyError):
        seen.extend(enforce.retry(wait=0)(wraps(rows)(lambda: rows()))())
    assert seen == [1]


class Rows:
    """An iterable that hands out what it was given, however often it is asked."""

    __slots__ = ("_rows",)

    def __init__(self, rows):
        self._rows = rows

    def __iter__(self):
        yield from self._rows


def in_a_bar(rows, **options):
    return pytest.importorskip("tqdm").tqdm(rows, file=io.StringIO(), **options)


def in_a_loader(rows, **options):
    data = pytest.importorskip("torch.utils.data")
    dataset = type("Stream", (Rows, data.IterableDataset), {})(rows)
    return data.DataLoader(dataset, batch_size=None, **options)


WRAPPERS = {
    "iterable": Rows,
    "progress bar": in_a_bar,
    "hidden progress bar": partial(in_a_bar, disable=True),
    "loader": in_a_loader,
    "loader in a bar": lambda rows: in_a_bar(in_a_loader(rows)),
}


@pytest.mark.parametrize("before_retry", [None, lambda error, attempt: None])
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_an_iterable_is_repeated_only_if_what_it_wraps_can_be(wrap, before_retry):
    retry = enforce.retry(wait=0, before_retry=before_retry)
    assert retry(sum_that_fails_once())(wrap(range(10))) == 45
    with pytest.raises(enforce.BusyError) as caught:
        retry(sum_that_fails_once())(wrap(iter(range(10))))
    assert REFUSAL in notes_of(caught)
    assert caught.value.attempts == 1


def test_an_iterable_that_starts_each_pass_afresh_is_repeated():
    class Rewinding(Rows):
        def __iter__(self):
            self._rows.seek(0)
            return self._rows

    data = pytest.importorskip("torch.utils.data")
    for rows in (
        Rewinding(io.StringIO("\n".join("0123456789"))),
        data.DataLoader(range(10), shuffle=True),
        data.DataLoader(range(10), num_workers=1, persistent_workers=True),
    ):
        assert enforce.retry(wait=0)(sum_that_fails_once())(rows) == 45


@both_decorators
def test_a_model_and_its_data_are_repeated(decorate):
    torch = pytest.importorskip("torch")
    model = torch.nn.Sequential(torch.nn.Linear(2, 2))
    dataset = torch.utils.data.TensorDataset(torch.ones(2))
    given = (model, model.forward, torch.optim.SGD(model.parameters()), dataset, torch.Generator())
    assert count_calls(decorate, *given) == (2, "")


@pytest.mark.parametrize(
    "make", [queue.Queue, queue.SimpleQueue, asyncio.Queue, multiprocessing.Queue]
)
def test_a_queue_is_not_given_twice(make):
    calls, notes = count_calls(enforce.retry(wait=0), make())
    assert (calls, REFUSAL in notes) == (1, True)


def by_default(total, rows):
    return lambda rows=rows: total(rows)


def by_keyword_default(total, rows):
    return lambda *, rows=rows: total(rows)


def by_closure(total, rows):
    return lambda: total(row for _ in [1] for row in rows)


def by_global(total, rows):
    return eval("lambda: total(rows)", {"total": total, "rows": rows})


def by_a_function_that_is_passed(total, rows):
    return partial(lambda read: total(read()), lambda: rows)


@pytest.mark.parametrize("dress", [lambda function: function, enforce.enforce_gpu_success])
@pytest.mark.parametrize(
    "reach", [by_default, by_keyword_default, by_closure, by_global, by_a_function_that_is_passed]
)
def test_an_iterator_that_is_no_argument_is_not_read_twice_either(reach, dress):
    retry = enforce.retry(wait=0)
    assert retry(dress(reach(sum_that_fails_once(), range(10))))() == 45
    with pytest.raises(enforce.BusyError) as caught:
        retry(dress(reach(sum_that_fails_once(), iter(range(10)))))()
    assert REFUSAL in notes_of(caught)


def test_what_a_function_only_writes_to_or_counts_with_is_no_obstacle(tmp_path):
    results, bar, calls, mock = queue.Queue(), in_a_bar(iter([1])), itertools.count(), MagicMock()
    with (tmp_path / "log").open("w") as log:

        @enforce.retry(wait=0)
        def work():
            print(mock(), file=log)
            bar.set_postfix(loss=1)
            return results.put("done") if next(calls) else BUSY

        work()
    assert results.get_nowait() == "done"


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("make", [iter, lambda rows: (row for row in rows)])
def test_a_hook_cannot_rewind_an_iterator_but_can_replace_it(make, is_async):
    def run(before_retry, given, take=lambda job: job["rows"]):
        total, retry = sum_that_fails_once(), enforce.retry(wait=0, before_retry=before_retry)

        async def later(given):
            return total(take(given))

        if is_async:
            return asyncio.run(retry(later)(given))
        return retry(lambda given: total(take(given)))(given)

    job = {"rows": make(range(10))}
    assert run(lambda error, attempt: job.update(rows=make(range(10))), job) == 45
    with pytest.raises(enforce.BusyError) as held:
        run(lambda error, attempt: None, {"rows": make(range(10))})
    with pytest.raises(enforce.BusyError) as passed:
        run(pytest.fail, make(range(10)), take=iter)
    assert all("before_retry cannot rewind" in notes_of(each) for each in (held, passed))


def test_nor_can_the_hook_of_map_batches():
    def read(streams):
        rows = [list(each) for each in streams]
        return enforce.check(OOM) if len(streams) > 1 else rows

    with pytest.raises(enforce.OutOfMemoryError) as caught:
        list(enforce.map_batches(read, [iter("a"), iter("b")], 2, before_retry=lambda *_: None))
    assert REFUSAL in notes_of(caught)


def halve_in_place(batch):
    for each in batch:
        each /= 2
    if len(batch) > 1:
        enforce.check(OOM)
    return [float(each) for each in batch]


@pytest.mark.parametrize(
    "arrange", [lambda rows: rows, lambda rows: [*map(rows.new_tensor, [8, 8])]]
)
def test_map_batches_does_not_change_a_tensor_twice(arrange):
    items = arrange(pytest.importorskip("torch").full((2,), 8.0))
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        list(enforce.map_batches(halve_in_place, items, 2))
    assert "changed its batch in place" in notes_of(caught)
    assert list(map(float, items)) == [4, 4]


def test_map_batches_repeats_a_change_that_did_not_last():
    torch = pytest.importorskip("torch")

    class Loading(list):
        def __getitem__(self, rows):
            return torch.tensor(super().__getitem__(rows))

    items = torch.full((2,), 8.0)
    with torch.inference_mode():
        uncounted = items.clone()
    for results in (
        enforce.map_batches(halve_in_place, Loading([8.0, 8.0]), 2),
        enforce.map_batches(lambda batch: halve_in_place(batch.clone()), uncounted, 2),
        enforce.map_batches(halve_in_place, items, 2, before_retry=lambda *_: items.mul_(2)),
    ):
        assert list(results) == [[4], [4]]
