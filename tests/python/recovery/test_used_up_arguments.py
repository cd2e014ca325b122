"""A call is not repeated if its first attempt may have used up what it was given."""

import asyncio
import io
import multiprocessing
import queue
import tempfile
from collections import OrderedDict, UserDict, deque, namedtuple
from functools import partial, wraps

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


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_an_iterable_is_repeated_only_if_what_it_wraps_can_be(wrap):
    retry = enforce.retry(wait=0)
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


@pytest.mark.parametrize("dress", [lambda function: function, enforce.enforce_gpu_success])
@pytest.mark.parametrize("reach", [by_default, by_keyword_default])
def test_an_iterator_that_is_a_default_argument_is_not_read_twice_either(reach, dress):
    retry = enforce.retry(wait=0)
    assert retry(dress(reach(sum_that_fails_once(), range(10))))() == 45
    with pytest.raises(enforce.BusyError) as caught:
        retry(dress(reach(sum_that_fails_once(), iter(range(10)))))()
    assert REFUSAL in notes_of(caught)
