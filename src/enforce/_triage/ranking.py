"""The one ranking: which of a job's failures the others followed from, and why."""

from collections.abc import Callable
from enum import IntEnum, auto
from functools import cmp_to_key
from typing import NamedTuple

from enforce._classify.causes import Cause, Standing
from enforce._triage.clock import DAY
from enforce._triage.events import Attribution, Footing
from enforce._triage.findings import Finding
from enforce._triage.readers.progress import FEW_STEPS

_LONG_WAIT = 60
_LONGER_THAN_ANY_ZONE = 2 * DAY


class Level(IntEnum):
    """How much a failure explains. The highest is the cause, unless it followed from another."""

    ENDING = auto()  # says only that the job failed
    LOST_PEER = auto()
    SIGNALLED = auto()  # told to stop, with no reason given
    STOPPED = auto()
    WAITING = auto()  # a time-out, or a failed transfer
    KILLED = auto()
    ABORTED = auto()
    CRASHED = auto()
    VAGUE_EXCEPTION = auto()  # says that something else failed, and not what
    GPU_SYMPTOM = auto()
    PRINTED_CAUSE = auto()
    CAUSE = auto()
    LOST_CONTEXT = auto()
    HARDWARE = auto()


def level_of(finding: Finding) -> Level:
    event, failure = finding.first, finding.failure
    cause, standing = failure.cause, failure.standing
    if cause is Cause.hardware:
        return Level.HARDWARE
    if cause is Cause.unknown:
        return Level.ENDING
    if cause is Cause.stopped:
        levels = {Standing.WRAPPER: Level.ENDING, Standing.SYMPTOM: Level.SIGNALLED}
        return levels.get(standing, Level.STOPPED)
    if cause is Cause.killed:
        return Level.KILLED
    if cause is Cause.crash and standing < Standing.CAUSE:
        is_abort = failure.signal == "SIGABRT" or standing is Standing.WRAPPER
        return Level.ABORTED if is_abort else Level.CRASHED
    if cause in (Cause.hang, Cause.network):
        status = event.report and event.report.meaning.status_name
        is_peers = cause is Cause.network and (failure.kind is None or status == "ncclRemoteError")
        return Level.LOST_PEER if is_peers and standing < Standing.CAUSE else Level.WAITING
    if standing is Standing.FATAL:
        return Level.LOST_CONTEXT if failure.kind else Level.CAUSE
    if event.attribution >= Attribution.NAMED_BY_A_PEER:
        return Level.CAUSE
    if standing is Standing.CAUSE:
        return Level.CAUSE if event.footing > Footing.PRINTED else Level.PRINTED_CAUSE
    return Level.GPU_SYMPTOM if failure.kind else Level.VAGUE_EXCEPTION


class _Ranked(NamedTuple):
    finding: Finding
    level: Level

    @property
    def footing(self) -> Footing:
        return self.finding.first.footing

    def is_after(self, other: "_Ranked") -> bool:
        return self.finding.first.is_after(other.finding.first)

    def is_surely_after(self, other: "_Ranked") -> bool:
        return self.finding.first.is_surely_after(other.finding.first)

    def seconds_after(self, other: "_Ranked") -> float:
        return self.finding.first.seconds_after(other.finding.first) or 0

    def may_share_a_rank(self, other: "_Ranked") -> bool:
        rank, theirs = self.finding.first.rank, other.finding.rank_bits
        return rank is None or not theirs or bool(theirs >> rank & 1)


def _is_stale(this: _Ranked, other: _Ranked) -> bool:
    """The kernel's log reaches back to other jobs."""
    is_apart = this.finding.first.line.file != other.finding.first.line.file
    return is_apart and this.seconds_after(other) < -_LONGER_THAN_ANY_ZONE


def _job_went_on(this: _Ranked, later: _Ranked) -> bool:
    """It was followed by progress, or by another exception of the same process."""
    if this.footing is Footing.PRINTED and later.level > Level.ENDING and _is_stale(this, later):
        return True
    if this.level > Level.CAUSE or this.footing is Footing.RECORDED:
        return False
    if later.finding.last_position <= this.finding.last_position or not later.is_after(this):
        return False
    has_progressed = this.finding.steps_after >= FEW_STEPS
    if this.footing < Footing.UNCAUGHT and this.finding.failure.standing is not Standing.FATAL:
        is_own_ending = this.level in (Level.KILLED, Level.ABORTED, Level.CRASHED, Level.SIGNALLED)
        is_telling = later.level > Level.LOST_PEER and later.finding.steps_after < FEW_STEPS
        if has_progressed and is_telling and not is_own_ending:
            return True
    if later.level is not Level.CAUSE or later.footing < max(this.footing, Footing.CAUGHT):
        return False
    mine, theirs = this.finding.first.line.writer, later.finding.first.line.writer
    if this.footing is Footing.UNCAUGHT:
        return mine == theirs and (
            has_progressed or bool(mine.rank is not None and this.finding.steps_after)
        )
    is_exception = this.footing >= Footing.CAUGHT and this.level >= Level.VAGUE_EXCEPTION
    is_surer = later.footing >= Footing.UNCAUGHT and mine.pid == theirs.pid
    is_bug = later.finding.failure.cause is Cause.exception and mine == theirs
    return is_exception and (is_bug or (is_surer and this.footing is Footing.CAUGHT))


def _came_of_a_stop(this: _Ranked, stop: _Ranked) -> bool:
    if stop.level is Level.SIGNALLED:
        is_mild = Level.STOPPED < this.level <= Level.VAGUE_EXCEPTION
        return is_mild and this.level is not Level.CRASHED and this.is_after(stop)
    if stop.level is not Level.STOPPED or not Level.STOPPED < this.level < Level.HARDWARE:
        return False
    if this.level <= Level.VAGUE_EXCEPTION:
        is_sudden = this.level is Level.KILLED or this.finding.failure.cause is Cause.network
        return this.is_after(stop) or (is_sudden and this.seconds_after(stop) > -_LONG_WAIT)
    return this.is_surely_after(stop) or this.level is Level.PRINTED_CAUSE


def _is_how_a_waiter_ended(this: _Ranked, waiting: _Ranked) -> bool:
    """The NCCL watchdog aborts its process, and `enforce run` ends a job that hangs."""
    if waiting.level not in (Level.LOST_PEER, Level.WAITING):
        return False
    if not Level.WAITING < this.level <= Level.VAGUE_EXCEPTION:
        return False
    if waiting.footing is Footing.RECORDED and waiting.finding.first.rank is None:
        return this.is_after(waiting) or this.footing < Footing.RECORDED
    if this.level is Level.ABORTED:
        return waiting.finding.failure.kind is not None or this.may_share_a_rank(waiting)
    if waiting.level is Level.LOST_PEER or not waiting.finding.failure.is_time_out:
        return False
    is_long_after = this.seconds_after(waiting) > _LONG_WAIT
    return this.is_surely_after(waiting) and (this.may_share_a_rank(waiting) or is_long_after)


def _waited_for_a_lost_peer(this: _Ranked, lost: _Ranked) -> bool:
    is_pair = this.finding.failure.is_time_out and lost.level is Level.LOST_PEER
    return is_pair and this.seconds_after(lost) > _LONG_WAIT


def _saw_a_peer_die(this: _Ranked, peer: _Ranked) -> bool:
    if this.may_share_a_rank(peer):
        return False
    if this.level is Level.VAGUE_EXCEPTION:
        is_death = peer.level in (Level.KILLED, Level.CRASHED)
        return is_death and peer.finding.first.attribution is Attribution.FIRST_TO_END
    # Memory that a dead peer shared is gone, and a kernel that reads it faults.
    is_certain = peer.level is Level.CAUSE and peer.footing >= Footing.UNCAUGHT
    return this.level is Level.LOST_CONTEXT and is_certain and this.is_surely_after(peer)


def _was_cleaned_up(this: _Ranked, ending: _Ranked) -> bool:
    """A launcher stops or kills the rest when one process exits."""
    first = ending.finding.first
    is_exit = ending.level is Level.ENDING and first.rank is not None and first.report is not None
    if this.level not in (Level.SIGNALLED, Level.KILLED) or not is_exit:
        return False
    is_first_on_its_node = this.finding.first.attribution is Attribution.FIRST_TO_END
    return (
        not is_first_on_its_node
        and first.footing is Footing.PRINTED
        and this.is_surely_after(ending)
    )


_FOLLOWS_FROM: tuple[Callable[[_Ranked, _Ranked], bool], ...] = (
    _came_of_a_stop,
    _is_how_a_waiter_ended,
    _waited_for_a_lost_peer,
    _saw_a_peer_die,
    _was_cleaned_up,
)


def _is_another_jobs(this: _Ranked, others: list[_Ranked]) -> bool:
    """The kernel's log of a shared node tells of every job's OOM kills."""
    first = this.finding.first
    if first.failure.cause is not Cause.host_out_of_memory or first.footing > Footing.PRINTED:
        return False
    return not any(other.level is Level.KILLED for other in others) and any(
        other.footing >= Footing.UNCAUGHT
        and other.level >= Level.CRASHED
        and other.finding.first.line.file != first.line.file
        for other in others
    )


def _precedence(a: _Ranked, b: _Ranked) -> int:
    def surety(each: _Ranked) -> tuple[Level, bool, bool, bool]:
        first = each.finding.first
        is_agreed = first.attribution >= Attribution.NAMED_BY_A_PEER
        # Of endings, one with a rank or a signal says more than the launcher's own traceback.
        has_facts = each.level is Level.ENDING and not _is_bare(each.finding)
        is_recorded = each.footing is Footing.RECORDED and each.level is not Level.ENDING
        return each.level, is_agreed, is_recorded, has_facts

    if surety(a) != surety(b):
        return -1 if surety(a) > surety(b) else 1
    return 1 if a.is_after(b) else -1


def _is_bare(finding: Finding) -> bool:
    failure = finding.failure
    return failure.only_says_that_it_failed and failure.exit_code is None and not finding.rank_bits


class Ranking(NamedTuple):
    findings: list[Finding]  # the likeliest cause first, and those that the job outlived last
    reason: str | None


def rank(findings: list[Finding]) -> Ranking:
    live = [_Ranked(each, level_of(each)) for each in findings if not each.was_recovered]
    for this in live:
        this.finding.was_recovered = any(
            _job_went_on(this, other)
            for other in live
            if other is not this and not other.finding.was_recovered
        )
    live = sorted(
        (each for each in live if not each.finding.was_recovered), key=cmp_to_key(_precedence)
    )
    # Only what outranks the root needs explaining, so the search stops at the first that stands.
    root = next((each for each in live if not _follows(each, live)), live[0] if live else None)
    recovered = [each for each in findings if each.was_recovered]
    if root is None:
        return Ranking(recovered, None)
    others = [each for each in live if each is not root]
    ordered = [root.finding, *(each.finding for each in others), *recovered]
    return Ranking(ordered, _reason(root, others, has_recovered=bool(recovered)))


def _follows(this: _Ranked, live: list[_Ranked]) -> bool:
    others = [other for other in live if other is not this]
    return _is_another_jobs(this, others) or any(
        follows(this, other) for other in others for follows in _FOLLOWS_FROM
    )


def _reason(root: _Ranked, others: list[_Ranked], *, has_recovered: bool) -> str:
    if root.level is Level.ENDING:
        return "The logs show that the job ended badly, and nothing that led to it."
    if root.level is Level.LOST_PEER or root.finding.failure.is_time_out:
        return "The logs hold only symptoms: no process reported a failure of its own."
    others = [other for other in others if other.level is not Level.ENDING]
    if not others:
        return "It is the only failure" + " that the job did not go on from" * has_recovered + "."
    if root.finding.first.attribution >= Attribution.NAMED_BY_A_PEER:
        return "The ranks agreed that it came first."
    if others[0].level > root.level:
        return "The other failures came of it."
    if others[0].level is root.level:
        return "It comes first of the failures that could each be a cause."
    if root.level is Level.HARDWARE:
        return "A hardware fault makes everything after it fail."
    if root.level is Level.LOST_CONTEXT:
        return "It loses the GPU context, so every later call in that process fails too."
    if all(other.level in (Level.LOST_PEER, Level.WAITING) for other in others):
        return "The others are time-outs or lost connections, which follow when a rank stops."
    return "The others are of kinds that usually follow from another failure."
