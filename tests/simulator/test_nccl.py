"""NCCL's own interface, with one process for all the ranks. tests/python/ranks has real jobs."""

import ctypes
import os
import tempfile
import time
from ctypes import byref, c_int, c_size_t, c_void_p

from support.simulator import on_simulator

INT32, FLOAT16, SUM, MAX, AVERAGE = 2, 6, 0, 2, 4
INVALID_ARGUMENT, INVALID_USAGE, IN_PROGRESS = 4, 5, 7
NOT_READY, ILLEGAL_ADDRESS = 600, 700
ONE = c_size_t(1)


class UniqueId(ctypes.Structure):
    _fields_ = (("internal", ctypes.c_char * 128),)


class Ranks:
    def __init__(self, count=2):
        self.cuda, self.nccl = ctypes.CDLL("libcudart.so.13"), ctypes.CDLL("libnccl.so.2")
        handles = (c_void_p * count)()
        assert self.nccl.ncclCommInitAll(handles, count, None) == 0
        self.handles = list(map(c_void_p, handles))

    def on(self, rank):
        assert self.cuda.cudaSetDevice(rank) == 0
        return self.handles[rank]

    def buffer(self, *values):
        start, host = c_void_p(), (c_int * len(values))(*values)
        assert self.cuda.cudaMalloc(byref(start), c_size_t(4 * len(values))) == 0
        assert self.cuda.cudaMemcpy(start, host, c_size_t(4 * len(values)), 1) == 0
        return start

    def read(self, rank, start, count):
        self.on(rank)
        host = (c_int * count)()
        assert self.cuda.cudaMemcpy(host, start, c_size_t(4 * count), 2) == 0
        return list(host)

    def is_waiting(self, rank):
        self.on(rank)
        time.sleep(0.05)
        return [self.cuda.cudaStreamQuery(None) for _ in range(2)] == [NOT_READY] * 2

    def queue(self, rank, name, *arguments, type_=INT32):
        """The rank gives 1 and 2, or 10 and 20. Returns its output."""
        handle = self.on(rank)
        given, got = self.buffer(10**rank, 2 * 10**rank), self.buffer(0, 0)
        assert self.nccl[name](given, got, ONE, type_, *arguments, handle, None) == 0
        return got


@on_simulator("--devices=2")
def test_each_collective_moves_the_right_values():
    ranks = Ranks()
    for call, wanted in {
        ("ncclAllReduce", SUM): [[11, 0], [11, 0]],
        ("ncclAllReduce", AVERAGE): [[5, 0], [5, 0]],
        ("ncclReduce", MAX, 0): [[10, 0], [0, 0]],
        ("ncclReduceScatter", SUM): [[11, 0], [22, 0]],
        ("ncclBroadcast", 1): [[10, 0], [10, 0]],
        ("ncclAllGather",): [[1, 10], [1, 10]],
        ("ncclAlltoAll",): [[1, 10], [2, 20]],
        ("ncclGather", 1): [[0, 0], [1, 10]],
        ("ncclScatter", 1): [[10, 0], [20, 0]],
    }.items():
        outputs = [ranks.queue(rank, *call) for rank in (0, 1)]
        assert [ranks.read(rank, outputs[rank], 2) for rank in (0, 1)] == wanted, call


@on_simulator("--devices=2")
def test_it_says_once_that_it_does_not_reduce_small_floats():
    ranks = Ranks()
    with tempfile.TemporaryFile() as said:
        kept = os.dup(2)
        os.dup2(said.fileno(), 2)
        try:
            outputs = [ranks.queue(rank, "ncclAllReduce", SUM, type_=FLOAT16) for rank in (0, 1)]
            results = [ranks.read(rank, outputs[rank], 1) for rank in (0, 1)]
        finally:
            os.dup2(kept, 2)
        said.seek(0)
        assert said.read().count(b"does not reduce floats of under 32 bits") == 1
    assert results == [[1], [1]]


@on_simulator("--devices=2")
def test_ranks_in_different_collectives_wait_until_each_aborts():
    ranks = Ranks()
    output = ranks.queue(0, "ncclAllReduce", SUM)
    assert ranks.is_waiting(0)
    ranks.queue(1, "ncclBroadcast", 0)
    assert ranks.is_waiting(0)
    assert ranks.nccl.ncclCommAbort(ranks.handles[0]) == 0
    assert ranks.read(0, output, 2) == [0, 0]
    assert ranks.is_waiting(1)


@on_simulator("--devices=2")
def test_ranks_that_send_first_finish_only_in_a_group():
    for is_grouped in (True, False):
        ranks, outputs = Ranks(), []
        for rank in (0, 1):
            handle = ranks.on(rank)
            given = ranks.buffer(rank + 5)
            outputs.append(ranks.buffer(0))
            assert not is_grouped or ranks.nccl.ncclGroupStart() == 0
            assert ranks.nccl.ncclSend(given, ONE, INT32, 1 - rank, handle, None) == 0
            assert ranks.nccl.ncclRecv(outputs[rank], ONE, INT32, 1 - rank, handle, None) == 0
            assert not is_grouped or ranks.nccl.ncclGroupEnd() == 0
        if is_grouped:
            assert [ranks.read(rank, outputs[rank], 1) for rank in (0, 1)] == [[6], [5]]
        else:
            assert ranks.is_waiting(0)


@on_simulator("--devices=3")
def test_a_split_orders_its_ranks_by_their_keys():
    ranks, parts = Ranks(3), [c_void_p() for _ in range(3)]
    nccl, number = ranks.nccl, c_int()
    assert nccl.ncclGroupStart() == 0
    for rank, color in enumerate([7, -1, 7]):
        assert nccl.ncclCommSplit(ranks.on(rank), color, -rank, byref(parts[rank]), None) == 0
    assert nccl.ncclGroupEnd() == 0
    assert parts[1].value is None
    assert (nccl.ncclCommCount(parts[0], byref(number)), number.value) == (0, 2)
    assert (nccl.ncclCommUserRank(parts[0], byref(number)), number.value) == (0, 1)
    assert [nccl.ncclCommDestroy(parts[0]) for _ in range(2)] == [0, INVALID_ARGUMENT]


@on_simulator("--devices=2", env={"NCCL_COMM_BLOCKING": 0})
def test_a_creation_that_does_not_block_is_in_progress_until_all_have_come():
    cuda, nccl = ctypes.CDLL("libcudart.so.13"), ctypes.CDLL("libnccl.so.2")
    for devices, ending in (((0, 1), 0), ((0, 0), INVALID_USAGE)):
        name, handles, state = UniqueId(), [c_void_p(), c_void_p()], c_int()
        assert nccl.ncclGetUniqueId(byref(name)) == 0
        for rank, wanted in enumerate([IN_PROGRESS, ending]):
            assert cuda.cudaSetDevice(devices[rank]) == 0
            assert nccl.ncclCommInitRank(byref(handles[rank]), 2, name, rank) == IN_PROGRESS
            assert (nccl.ncclCommGetAsyncError(handles[0], byref(state)), state.value) == (
                0,
                wanted,
            )


@on_simulator("--devices=2")
def test_bad_arguments_are_refused_and_a_bad_buffer_faults():
    ranks = Ranks()
    nccl, handle, start = ranks.nccl, ranks.on(0), ranks.buffer(1)
    assert nccl.ncclBcast(start, ONE, INT32, 2, handle, None) == INVALID_ARGUMENT
    assert nccl.ncclBcast(start, ONE, 99, 0, handle, None) == INVALID_ARGUMENT
    assert nccl.ncclGroupEnd() == nccl.ncclCommResume(handle) == INVALID_USAGE
    assert nccl.ncclBcast(c_void_p(64), ONE, INT32, 0, handle, None) == 0
    assert ranks.cuda.cudaDeviceSynchronize() == ILLEGAL_ADDRESS
