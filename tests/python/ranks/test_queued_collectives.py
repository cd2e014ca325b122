"""NCCL's path. It needs a GPU, so a stand-in has the three methods that enforce calls."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from types import SimpleNamespace

import pytest

import enforce
from enforce._ranks import blame, channels
from enforce._ranks.exchange import Exchange
from enforce._ranks.member import Member
from enforce._ranks.verdict import Verdict
from enforce._ranks.watcher import watch

dist = pytest.importorskip("torch.distributed")

PATIENCE = 120


class Backend:
    def __init__(self):
        self.queued, self.aborted = 7, threading.Event()

    def name(self):
        return "nccl"

    def _get_sequence_number_for_group(self):
        return self.queued

    def abort(self):
        self.aborted.set()


@pytest.fixture(autouse=True)
def patient_aborts(monkeypatch):
    monkeypatch.setattr(channels, "_LONGEST_ABORT", PATIENCE)


def member_on(backend, store, rank):
    group = SimpleNamespace(_device_types=["cuda"], _get_backend=lambda _: backend)
    counted = channels.backends_of(group)
    return Member(Exchange(store, rank, [0, 1]), lambda: counted)


def play(peers_block):
    """Rank 1 runs out of memory after one collective. Gives the verdicts and who aborted."""
    store, backends = dist.HashStore(), [Backend(), Backend()]

    def be(rank):
        member = member_on(backends[rank], store, rank)
        watch(member)
        member.enter()
        backends[rank].queued += 1
        if rank == 1:
            return member.share(blame.describe(enforce.OutOfMemoryError(), rank), PATIENCE)
        peers_block(backends[rank])
        return member.share(None, PATIENCE)

    with ThreadPoolExecutor(2) as pool:
        verdicts = [(each.is_in_step, each.stuck) for each in pool.map(be, range(2))]
    return verdicts, [each.aborted.is_set() for each in backends]


def test_the_stand_in_has_only_what_pytorchs_backends_have():
    methods = {name for name in vars(Backend) if not name.startswith("__")}
    assert methods <= set(dir(dist.distributed_c10d.torch._C._distributed_c10d.Backend))


def test_ranks_that_queued_the_same_collectives_can_try_again():
    assert play(lambda backend: None) == ([(True, None)] * 2, [False] * 2)


@pytest.mark.parametrize("waits_for_the_device", [False, True])
def test_a_peer_that_queued_one_more_has_its_communicator_aborted(waits_for_the_device):
    def block(backend):
        backend.queued += 1
        assert not waits_for_the_device or backend.aborted.wait(PATIENCE)

    assert play(block) == ([(False, 0)] * 2, [True] * 2)


@pytest.mark.parametrize("stuck", [0, None])
def test_a_rank_leaves_its_guard_only_when_the_abort_that_its_watcher_began_has_ended(stuck):
    backend, has_begun, may_end = Backend(), threading.Event(), threading.Event()
    backend.abort = lambda: (has_begun.set(), may_end.wait(PATIENCE), backend.aborted.set())
    member = member_on(backend, dist.HashStore(), 1)
    failure = blame.describe(enforce.OutOfMemoryError(), 1)
    verdict = Verdict(failure, is_in_step=False, stuck=stuck)
    member.enter()
    backend.queued += 1
    member.exchange.round(member.block.number).decide(verdict)

    def leave():
        member.share(failure, PATIENCE)
        member.exit()
        return backend.aborted.is_set()

    with ThreadPoolExecutor(2) as pool:
        pool.submit(member.abort, member.block, member.unfinished(member.block), verdict)
        assert has_begun.wait(PATIENCE)
        left = pool.submit(leave)
        wait([left], timeout=0.3)  # its chance to leave too early
        may_end.set()
        assert left.result()
