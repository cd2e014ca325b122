"""This process as a member of a group: how far it has got, and its part in each round."""

import threading
import time
from collections.abc import Callable, Set
from contextlib import suppress
from typing import NamedTuple

from enforce import _native
from enforce._base.log import log
from enforce._base.message import join_present
from enforce._base.text import text_of
from enforce._raising.first_fatal import first_real
from enforce._ranks.channels import Channel, abort_all
from enforce._ranks.exchange import Exchange, Round
from enforce._ranks.nccl import Nccl, does_device_drain, join_creations
from enforce._ranks.verdict import HEALTHY, Counts, Failure, Report, Verdict

# After a collective has failed nothing can be retried, and waiting only finds the rank to name.
_LONGEST_INQUEST = 20.0
_DOUBT = "Rank {} may have left a message queued, so the block cannot be run again. {}"


class StoreLostError(Exception):
    def __init__(self, reason: str, root: Failure | None) -> None:
        self.reason, self.root = reason, root


class Interruption(BaseException):
    """Ends a block whose collective was aborted. The guard raises the cause in its place."""


class _Entry(NamedTuple):
    """Where a rank stood as it entered a guard."""

    counts: Counts
    time: int
    thread: int


class Block:
    """The stretch of work from the last point that all ranks shared to the next round."""

    def __init__(self, number: int, base: Counts) -> None:
        self.number, self.base = number, base
        self.began = time.monotonic()
        self.clogged: Set[str] = set()  # channels, if the GPU did not finish what it had queued
        # The watcher's notes.
        self.posted_root: Failure | None = None
        self.aborted: set[str] = set()


class Rounds:
    """A group's guards are collectives too, in which a rank can wait for one that has failed."""

    aborts_quietly = False

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self.begun = 0
        self.is_waiting = False

    def launched(self) -> int:
        return self.begun

    def may_be_waiting(self) -> bool:
        return self.is_waiting

    def has_messages_since(self, count: int, when: int) -> bool:
        return False

    def abort(self, verdict: Verdict) -> None:
        self._exchange.round_from_aside(self.begun).decide(verdict)


class Member:
    def __init__(self, exchange: Exchange, channels: Callable[[], dict[str, Channel]]) -> None:
        """`channels` gives those of all this process's groups, by names that all ranks share."""
        self.exchange, self.rounds = exchange, Rounds(exchange)
        self._all_channels = channels
        self.block: Block | None = None
        self._entries: list[_Entry] = []  # of each guard that it is inside
        self.is_out_of_step = False
        self._aborting = threading.Lock()
        self._interrupted: int | None = None  # a thread

    @property
    def was_freed(self) -> bool:
        """Whether the watcher has broken off a collective of this block."""
        return self.block is not None and bool(self.block.aborted)

    @property
    def was_interrupted(self) -> bool:
        return self._interrupted is not None

    @property
    def uses_nccl(self) -> bool:
        return bool(self._nccl_channels())

    @property
    def _depth(self) -> int:
        return len(self._entries)

    def enter(self) -> None:
        self.is_out_of_step = False
        counts = self._counts()
        if not self._depth:
            with suppress(RuntimeError):  # the round will find the store lost too
                self.exchange.join()
            self._begin_block(counts)
        self._entries.append(_Entry(counts, time.time_ns(), threading.get_ident()))

    def exit(self) -> None:
        # An abort that the watcher has begun must end before the program goes on, or exits.
        with self._aborting:
            if self._interrupted is not None:
                _native.withdraw_interruption(self._interrupted)
                self._interrupted = None
            self._entries.pop()
            if not self._depth:
                self.block = None

    def share(self, failure: Failure | None, timeout: float) -> Verdict:
        """Report how this rank's block ended, and wait for the others' reports."""
        block, counts = self.block, self._counts()
        assert block is not None
        report = self._report(block, counts, failure)
        if failure is not None and failure.is_lost_contact:
            timeout = min(timeout, _LONGEST_INQUEST)
        self.rounds.begun += 1
        self.rounds.is_waiting = self.is_out_of_step = True
        try:
            round = self.exchange.round(block.number)
            if failure is not None:
                round.post(failure, report.stopped_at)
            elif round.pass_gate(timeout):
                self.is_out_of_step = False
                return HEALTHY
            verdict = round.report(report) or round.wait(timeout)
            if verdict.root is not None and verdict.is_in_step and not verdict.root.is_fatal:
                round.leave()
                block.posted_root, round = verdict.root, self.exchange.second_round(block.number)
                verdict = self._ask_about_leftovers(block, round, verdict.root, timeout)
        except RuntimeError as lost:
            raise StoreLostError(text_of(lost), block.posted_root) from None
        finally:
            self.rounds.is_waiting = False
            self._begin_block(counts)
        self.is_out_of_step = not verdict.is_in_step
        if verdict.root is not None:
            self._clear_up(block, report, verdict, verdict.root)
        with suppress(RuntimeError):
            round.leave(absent=verdict.silent_count, patience=timeout)
        return verdict

    def report_and_leave(self, failure: Failure) -> None:
        """Tell the others, and wait for no one. It may yet join their collectives."""
        self.rounds.begun += 1
        self._begin_block(self._counts())
        with suppress(RuntimeError):
            round = self.exchange.round(self.rounds.begun)
            round.post(failure)
            round.report(Report(self.exchange.rank, self._depth, {}, in_collective=True))
            round.leave()

    def unfinished(self, block: Block) -> Counts:
        """How much the block has launched on each channel where it may be waiting for others."""
        return {
            name: count
            for name, channel in self._channels().items()
            if (count := channel.launched() - block.base.get(name, 0)) and channel.may_be_waiting()
        }

    def waiting_in_vain(self, root: Failure) -> set[str]:
        """The channels with work that the counts do not show, and that is not worth waiting for.

        A block that has sent or received is not run again, so neither case loses a retry.
        """
        if first_real() is not None:  # this rank's own GPU is lost, and cannot be asked
            return set()
        since = None if root.is_fatal else self._entries[0].time
        channels = self._nccl_channels().items()
        return {name for name, each in channels if each.awaits(only_messages_since=since)}

    def without_communicator(self, names: Set[str]) -> dict[str, Nccl]:
        channels = self._nccl_channels().items()
        return {
            name: each for name, each in channels if name in names and not each.has_communicator()
        }

    def abort(self, block: Block, names: Set[str], verdict: Verdict) -> None:
        with self._aborting:
            names = names - block.aborted
            block.aborted |= names
            channels = [each for name, each in self._channels().items() if name in names]
            may_run_on = block is self.block and any(each.aborts_quietly for each in channels)
            if may_run_on and self._interrupted is None:
                self._interrupted = self._entries[-1].thread
                _native.interrupt(self._interrupted, Interruption)
            abort_all(channels, verdict)

    def _clear_up(self, block: Block, report: Report, verdict: Verdict, root: Failure) -> None:
        """Leave no rank waiting for this one, and nothing queued that cannot finish."""
        names = set(report.unfinished if verdict.stuck is not None else ())
        if absent := self.without_communicator(set(verdict.creating) - block.aborted - names):
            join_creations(absent.values())
        names |= absent.keys() | block.clogged
        if root.is_fatal or not verdict.is_in_step:
            names |= self.waiting_in_vain(root)
        if names:
            self.abort(block, names, verdict)

    def _ask_about_leftovers(
        self, block: Block, round: Round, root: Failure, timeout: float
    ) -> Verdict:
        """A second attempt could receive what the first had sent, or had left in a GPU's queue.

        Finding out is slow, so it has a round of its own, which only a failure leads to.
        """
        counts, when, _ = self._entries[-1]
        channels, rank = self._channels().items(), self.exchange.rank
        if any(each.has_messages_since(counts.get(name, 0), when) for name, each in channels):
            round.post(root)
        elif self.uses_nccl and not does_device_drain(timeout):
            block.clogged = self._nccl_channels().keys()
            round.decide(Verdict(is_in_step=False, stuck=rank))
        elif doubt := self._doubt_since(when):
            round.post(root._replace(doubt=_DOUBT.format(rank, doubt)))
        answer = round.report(Report(rank, self._depth, {})) or round.wait(timeout)
        if answer.root is None:
            return answer._replace(root=root)
        if answer.root.doubt is None:
            return answer._replace(root=root, is_in_step=False, has_messages=True)
        log("error", "%s", answer.root.doubt)
        detail = join_present("\n", root.record["detail"], answer.root.doubt)
        root = root._replace(record=root.record | {"detail": detail}, doubt=answer.root.doubt)
        return answer._replace(root=root, is_in_step=False)

    def _doubt_since(self, when: int) -> str | None:
        doubts = (each.doubt_since(when) for each in self._nccl_channels().values())
        return next(filter(None, doubts), None)

    def _report(self, block: Block, counts: Counts, failure: Failure | None) -> Report:
        unfinished = {} if counts == block.base else self.unfinished(block)
        if failure is None:
            return Report(self.exchange.rank, self._depth, unfinished)
        # A rank that failed inside a collective has launched it, but will not finish it.
        stopped_at = {
            name: max(count - block.base.get(name, 0) - failure.in_collective, 0)
            for name, count in counts.items()
        }
        unfinished = {} if failure.in_collective else unfinished
        return Report(
            self.exchange.rank, self._depth, unfinished, stopped_at, failure.in_collective
        )

    def _begin_block(self, counts: Counts) -> None:
        self.block = Block(self.rounds.begun + 1, counts)

    def _counts(self) -> Counts:
        return {name: channel.launched() for name, channel in self._channels().items()}

    def _channels(self) -> dict[str, Channel]:
        return {
            name: each for name, each in self._all_channels().items() if each is not self.rounds
        }

    def _nccl_channels(self) -> dict[str, Nccl]:
        return {name: each for name, each in self._all_channels().items() if isinstance(each, Nccl)}
