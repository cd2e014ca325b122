"""An out-of-memory error names who holds the card. Sizes are shares of whichever card this is."""

import contextlib
import gc
import logging
import os
import subprocess
import sys

import pytest

import enforce
from enforce._base import message
from support.gpu import with_cupy, with_pytorch
from support.processes import own_process

pytestmark = pytest.mark.gpu

HOLDS = """
import ctypes, sys
driver, context, block = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p(), ctypes.c_void_p()
assert driver.cuInit(0) == driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
assert driver.cuCtxSetCurrent(context) == 0
assert driver.cuMemAlloc_v2(ctypes.byref(block), ctypes.c_size_t(int(sys.argv[1]))) == 0
print(flush=True)
sys.stdin.read()
"""


@contextlib.contextmanager
def neighbour(size):
    command = [sys.executable, "-c", HOLDS, str(size), "--token=s3cret"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"\n"
        yield process


def failure_of(allocate, *arguments):
    with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.guard("allocate"):
        allocate(*arguments)
    return caught.value.with_traceback(None)


def share(fraction):
    import torch

    return int(torch.cuda.get_device_properties(0).total_memory * fraction)


def take(fraction):
    import torch

    return torch.empty(share(fraction), dtype=torch.uint8, device="cuda")


def names_a_leftover_process():
    with neighbour(share(0.7)) as process:
        error = failure_of(take, 0.5)

    memory = error.memory
    assert memory.total == share(1)
    assert memory.free <= share(0.3) + 1
    assert "s3cret" not in str(error.to_dict()) + error.__notes__[-1]
    if memory.others:
        (other,) = memory.others
        assert (other.pid, other.name[:6]) == (process.pid, "python")
        assert share(0.7) <= other.size < share(0.8)
        assert error.hint == message.OTHERS_HINT
        assert f"process {process.pid} (python" in error.__notes__[-1]
    else:  # a real card, seen from a container
        assert "ENFORCE_SIMULATOR_PRELOAD" not in os.environ
        assert error.hint != message.OWN_HINT


def says_that_a_request_could_never_fit():
    with neighbour(share(0.5)):
        assert "larger than the whole card" in failure_of(take, 1.5).hint


def says_that_this_process_holds_the_card():
    held = take(0.8)
    error = failure_of(take, 0.3)

    assert error.hint == message.OWN_HINT
    ((framework, in_use, _),) = error.memory.pools
    assert framework == "PyTorch"
    assert held.numel() <= in_use < share(0.81)
    assert error.memory.lines == ()


def says_that_the_cache_is_in_pieces():
    take(0.8)  # freed at once, and then split
    pieces = [take(0.1) for _ in range(7)]
    del pieces[::2]
    error = failure_of(take, 0.3)

    assert "expandable_segments" in error.hint
    assert error.memory.pools[0].cached > share(0.45)


def counts_what_the_failed_frames_have_freed_since():
    import torch

    def clean_up_after():
        try:
            return [take(0.1) for _ in range(11)]
        finally:
            torch.cuda.empty_cache()

    for allocate in (lambda: [take(0.1) for _ in range(11)], clean_up_after):
        error = failure_of(allocate)
        assert error.hint == message.OWN_HINT
        assert error.memory.pools[0].in_use > share(0.75)
        assert error.memory.free < share(0.11)


def guesses_at_no_other_process_where_there_is_none():
    held = take(0.4)
    error = failure_of(take, 0.7)

    assert error.memory.pools[0].in_use >= held.numel()
    assert error.memory.own is None or error.hint == message.ASK_LESS_HINT


def says_that_the_cache_keeps_memory_from_other_libraries():
    from cuda.bindings import driver

    take(0.8)
    error = failure_of(lambda: enforce.check(driver.cuMemAlloc(share(0.5))))

    assert "torch.cuda.empty_cache()" in error.hint


def says_that_a_limit_refused_it():
    import torch

    torch.cuda.set_per_process_memory_fraction(0.25)
    error = failure_of(take, 0.5)
    torch.cuda.set_per_process_memory_fraction(1.0)

    assert "limit on this process" in error.hint


def names_the_lines_that_hold_most():
    import torch

    torch.cuda.memory._record_memory_history(stacks="python")
    small = torch.nn.Linear(1024, 1024, device="cuda")
    large, line = torch.empty(share(0.6), dtype=torch.uint8, device="cuda"), _this_line()
    error = failure_of(take, 0.6)
    torch.cuda.memory._record_memory_history(None)

    first, second = error.memory.lines
    assert (first.file, first.line, second.line) == (__file__, line, line - 1)
    assert first.size >= large.numel()
    assert second.size >= small.weight.nbytes
    assert f"{__file__}:{line} holds " in error.__notes__[-1]


def _this_line():
    return sys._getframe(1).f_lineno


def leaves_a_capture_whole():
    import torch

    graph, tensor = torch.cuda.CUDAGraph(), torch.zeros(8, device="cuda")
    with torch.cuda.graph(graph):
        error = failure_of(take, 1.5)
        tensor.add_(1)
        assert torch.cuda.is_current_stream_capturing()
    graph.replay()
    torch.cuda.synchronize()

    assert error.memory.total == share(1)


def a_retry_points_at_a_reference_cycle():
    records = []
    logging.getLogger("enforce").addFilter(lambda record: records.append(record.getMessage()))
    step = enforce.retry(attempts=2, wait=0)(take)
    held = [take(0.6)]
    enforce.retry(attempts=2, wait=0, before_retry=lambda *_: held.clear())(take)(0.6)
    assert ["reference cycle" in each for each in records] == [False]

    gc.disable()
    cycle = [take(0.6)]
    cycle.append(cycle)
    del cycle
    step(0.6)
    gc.enable()

    assert "collecting garbage freed" in records[-1]


@pytest.mark.full
@with_pytorch
@own_process
def test_the_hint_follows_the_evidence_under_pytorch():
    import torch

    gc.freeze()  # or each collection would go through all of PyTorch
    for case in (
        names_a_leftover_process,
        says_that_a_request_could_never_fit,
        says_that_this_process_holds_the_card,
        says_that_the_cache_is_in_pieces,
        says_that_the_cache_keeps_memory_from_other_libraries,
        says_that_a_limit_refused_it,
        counts_what_the_failed_frames_have_freed_since,
        guesses_at_no_other_process_where_there_is_none,
        names_the_lines_that_hold_most,
        a_retry_points_at_a_reference_cycle,
        leaves_a_capture_whole,
    ):
        case()
        gc.collect()
        torch.cuda.empty_cache()


@with_cupy
@own_process
def test_cupys_pool_is_counted():
    import cupy

    total = cupy.cuda.Device().mem_info[1]
    held = cupy.empty(total * 8 // 10, dtype="uint8")
    error = failure_of(cupy.empty, total // 2, "uint8")

    assert error.memory.pools[0].framework == "CuPy"
    assert error.memory.pools[0].in_use >= held.nbytes
    assert error.hint == message.OWN_HINT
