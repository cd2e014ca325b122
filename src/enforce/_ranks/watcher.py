"""A thread that notices when this rank is in a collective that a failed rank will never join."""

import atexit
import threading
import time
import weakref

from enforce._base.log import best_effort
from enforce._ranks import blame
from enforce._ranks.member import Block, Member
from enforce._ranks.verdict import Counts, Verdict, is_ahead

_INTERVAL = 1.0
# The second look gives every other watcher time to read the cause, before the store can go.
_LOOKS_TO_BE_SURE = 2
# Seconds into a block. Each look costs a large group's store as much as a barrier does.
_LARGE_GROUPS_START = 5.0

_threads: weakref.WeakKeyDictionary[Member, threading.Thread] = weakref.WeakKeyDictionary()
_exiting = threading.Event()


def watch(member: Member) -> None:
    """Watch over the member's blocks, for as long as its group lasts."""
    if member not in _threads:
        with best_effort("starting a watcher"):
            thread = threading.Thread(
                target=_run, args=[weakref.ref(member)], name="enforce-watcher", daemon=True
            )
            thread.start()
            _threads[member] = thread


@atexit.register
def _stop() -> None:
    # A thread that comes back from PyTorch while the interpreter ends would abort the process.
    _exiting.set()
    for thread in list(_threads.values()):
        thread.join(_INTERVAL)


def _run(reference: "weakref.ref[Member]") -> None:
    vigil: _Vigil | None = None
    while not _exiting.wait(_INTERVAL) and (member := reference()) is not None:
        block = member.block
        if vigil is not None and vigil.block is block:
            with best_effort("watching for a failed rank"):
                vigil.look(member)
        else:
            vigil = None if block is None else _Vigil(block)
        del member  # or its group's connections would outlive it


class _Vigil:
    """The watch over one block that has lasted a while."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self._limits: Counts = {}
        self._has_store = True
        self._is_abandoned = False
        self._looks_ahead = 0

    def look(self, member: Member) -> None:
        if member.exchange.has_gates and time.monotonic() < self.block.began + _LARGE_GROUPS_START:
            return
        unfinished = member.unfinished(self.block)
        # NCCL does not count its sends and receives, so a rank may always be waiting in one.
        if (unfinished or member.uses_nccl) and self._has_store and not self._is_abandoned:
            self._read_store(member)
        root = self.block.posted_root
        # If the block has ended meanwhile, the counts may be the next one's.
        if root is None or member.block is not self.block:
            return
        in_vain = member.waiting_in_vain(root)
        is_waiting = in_vain or is_ahead(unfinished, self._limits)
        self._looks_ahead = self._looks_ahead + 1 if is_waiting else 0
        names = in_vain | unfinished.keys()
        creating = tuple(member.without_communicator(unfinished.keys() - self.block.aborted))
        if creating and not self._is_abandoned:
            with best_effort("asking for help with a communicator"):
                member.exchange.round_from_aside(self.block.number).post_creating(creating)
        is_stuck = self._is_abandoned or self._looks_ahead >= _LOOKS_TO_BE_SURE
        if not is_stuck or names <= self.block.aborted:
            return
        rank = member.exchange.rank
        verdict = Verdict(root, is_in_step=False, stuck=rank, creating=creating)
        if not self.block.aborted:
            blame.log_stuck(root, rank)
        # If the root only lost a peer, the round goes on, to name the rank that stays silent.
        if not self._is_abandoned and not root.is_lost_contact:
            with best_effort("ending a round"):
                round = member.exchange.round_from_aside(self.block.number)
                round.decide(verdict._replace(creating=round.creating()))
        member.abort(self.block, names, verdict)

    def _read_store(self, member: Member) -> None:
        try:
            round = member.exchange.round_from_aside(self.block.number)
            if root := round.posted_root():
                self.block.posted_root, self._limits = root, round.limits()
                verdict = round.verdict()
                self._is_abandoned = verdict is not None and verdict.stuck is not None
        except RuntimeError:
            self._has_store, self._is_abandoned = False, True
