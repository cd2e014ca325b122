import gc
import logging
import sys
import tracemalloc
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

import enforce
from enforce._frameworks import registry
from enforce._frameworks.pytorch import PyTorch
from support.processes import ROOT, own_process, run
from support.statuses import INVALID, OK, OOM


class Buffer: ...


def fits(size, limit=5):
    return (OK if size <= limit else OOM), size


@pytest.mark.parametrize(
    ("function", "args", "kwargs"),
    [
        (lambda first, size: fits(size), (0, 20), {}),
        (lambda first, size: fits(size), (0,), {"size": 20}),
        (lambda first=0, size=20: fits(size), (), {}),
        (lambda first=0, size=20, /: fits(size), (), {}),
        (lambda *rest, size=20: fits(size), (1, 2), {}),
        (lambda **options: fits(options["size"]), (), {"size": 20}),
    ],
)
def test_the_argument_is_halved_however_it_was_passed(function, args, kwargs, caplog):
    assert enforce.shrink_on_oom("size")(function)(*args, **kwargs) == 5
    assert "shrinking size from 20 to 10" in caplog.messages[0]
    assert "shrinking size from 10 to 5" in caplog.messages[1]


def test_the_real_error_is_raised_at_the_minimum():
    sizes = []

    @enforce.shrink_on_oom("size", minimum=3)
    def step(size):
        sizes.append(size)
        return OOM

    with pytest.raises(enforce.backends.cuda.MemoryAllocationError, match="attempts: 4"):
        step(16)
    assert sizes == [16, 8, 4, 3]


def test_other_failures_do_not_shrink(caplog):
    with pytest.raises(enforce.InvalidCallError):
        enforce.shrink_on_oom("size")(lambda size: INVALID)(8)
    assert not caplog.messages


def test_a_bad_name_or_size_is_refused():
    with pytest.raises(TypeError, match="no parameter 'batch' to shrink: it has size, limit"):
        enforce.shrink_on_oom("batch")(fits)
    with pytest.raises(TypeError, match="name the argument"):
        enforce.shrink_on_oom(fits)
    with pytest.raises(ValueError, match="size must be at least 1"):
        enforce.shrink_on_oom("size")(fits)(0)


@pytest.mark.parametrize("is_foreign", [False, True])
def test_the_failed_attempts_buffers_are_gone_before_caches_are_emptied(is_foreign, monkeypatch):
    references, events = [], []

    def note(event):
        events.append((event, [reference() for reference in references]))

    class Framework(PyTorch):
        def platform(self):
            return "CUDA"

        def empty_cache(self):
            note("empty cache")

    def allocate():
        buffer = Buffer()
        buffer.cycle = buffer
        references.append(weakref.ref(buffer))
        if is_foreign:
            raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 MiB")
        enforce.check(OOM)

    @enforce.shrink_on_oom("size", before_retry=lambda error, attempt: note("hook"))
    def step(size):
        buffer = Buffer()
        references.append(weakref.ref(buffer))
        try:
            return size if size == 1 else allocate()
        except RuntimeError as failure:
            raise RuntimeError("the step failed") from failure

    monkeypatch.setattr(registry, "RUNTIMES", [Framework()])
    assert step(2) == 1
    assert events == [(event, [None, None]) for event in ("empty cache", "hook", "empty cache")]


def test_an_exception_that_the_caller_is_handling_keeps_its_traceback():
    try:
        raise KeyError
    except KeyError as outer:
        enforce.shrink_on_oom("size")(fits)(20)
        assert outer.__traceback__ is not None  # noqa: PT017


@pytest.mark.full
@own_process
def test_ten_thousand_failed_attempts_leave_memory_flat():
    logging.getLogger("enforce").disabled = True
    used = []

    def measure(error, attempt):
        if attempt in (100, 10_000):
            used.append(tracemalloc.get_traced_memory()[0])

    @enforce.retry(attempts=10_001, wait=0, before_retry=measure)
    def step():
        buffer = bytearray(10_000)
        return OOM, buffer

    gc.collect()
    tracemalloc.start()
    try:
        with pytest.raises(enforce.OutOfMemoryError):
            step()
    finally:
        tracemalloc.stop()
    assert used[1] - used[0] < 200_000


@given(st.integers(0, 60), st.integers(1, 70), st.lists(st.integers(1, 20), min_size=1))
def test_map_batches_neither_loses_nor_repeats_an_item(count, size, limits):
    tried = []

    def work(batch):
        tried.append(len(batch))
        enforce.check(fits(len(batch), limits[len(tried) % len(limits)]))
        return batch

    batches = enforce.map_batches(work, list(range(count)), size)
    assert [item for batch in batches for item in batch] == list(range(count))
    assert tried == sorted(tried, reverse=True)


@pytest.mark.parametrize("package", ["numpy", "torch"])
def test_map_batches_slices_arrays_and_remembers_the_size(package):
    items, tried = pytest.importorskip(package).arange(12), []

    def total(batch):
        tried.append(len(batch))
        enforce.check(fits(len(batch)))
        return int(batch.sum())

    assert list(enforce.map_batches(total, items, 8)) == [6, 22, 38]
    assert tried == [8, 4, 4, 4]


@pytest.mark.parametrize("items", [iter([1]), {1: 2}, {1}])
def test_map_batches_refuses_what_cannot_be_sliced_at_once(items):
    with pytest.raises(TypeError, match="must be a sequence"):
        enforce.map_batches(len, items, 1)


@pytest.mark.full
@pytest.mark.parametrize("ranks", [1, 2])
def test_the_training_example_gets_the_gradients_of_a_run_that_began_small(ranks, tmp_path):
    torch = pytest.importorskip("torch")
    launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = [sys.executable, *([*launcher, f"--nproc-per-node={ranks}"] if ranks > 1 else [])]
    gradients = []
    for options in (["--micro-batch=32", "--faults=2"], ["--micro-batch=8", "--faults=0"]):
        arguments = [ROOT / "examples/train.py", *options, "--save", tmp_path / "gradients.pt"]
        done = run(*command, *arguments, env={"GLOO_SOCKET_IFNAME": "lo"})
        assert done.stdout.count("finished with micro-batches of 8") == ranks
        gradients.append(torch.load(tmp_path / "gradients.pt"))
    assert all(torch.equal(a, b) and a.any() for a, b in zip(*gradients, strict=True))
