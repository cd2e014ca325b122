"""When a failure is not the cause: the job went on from it, or it came of another."""

import re

from enforce._classify.causes import Cause, Standing
from enforce._triage.clock import DAY
from enforce._triage.events import Attribution, Footing
from enforce._triage.levels import Level, Ranked
from enforce._triage.readers.progress import FEW_STEPS

_LONG_WAIT = 60
_LONGER_THAN_ANY_ZONE = 2 * DAY
_KERNELS_LINE = re.compile(r"kernel: |NVRM: |amdgpu|^\[\w{3} \w{3} [ \d]\d ")
_BY_A_SIGNAL = (Level.KILLED, Level.ABORTED, Level.CRASHED, Level.SIGNALLED)


def went_on_from(this: Ranked, others: list[Ranked]) -> bool:
    return _is_of_a_later_job(this, others) or any(
        _is_of_an_older_job(this, other)
        or _was_caught_before_a_crash(this, other)
        or (
            _may_be_outlived(this, other)
            and (_progressed(this, other) or _raised_again(this, other))
        )
        for other in others
    )


def follows_from_another(this: Ranked, others: list[Ranked]) -> bool:
    relations = (
        _came_of_a_stop,
        _is_how_a_waiter_ended,
        _waited_for_a_lost_peer,
        _saw_a_peer_die,
        _was_cleaned_up,
    )
    return _is_another_jobs(this, others) or any(
        follows(this, other) for other in others for follows in relations
    )


def _is_of_a_later_job(this: Ranked, others: list[Ranked]) -> bool:
    """The kernel's log may have been saved long after the job died."""
    if not _KERNELS_LINE.search(this.finding.first.line.text):
        return False
    jobs = [each for each in others if not _KERNELS_LINE.search(each.finding.first.line.text)]
    return any(each.footing >= Footing.UNCAUGHT for each in jobs) and all(
        this.seconds_after(each) > _LONGER_THAN_ANY_ZONE
        for each in jobs
        if each.level is not Level.ENDING or each.footing >= Footing.UNCAUGHT
    )


def _is_of_an_older_job(this: Ranked, other: Ranked) -> bool:
    """The kernel's log reaches back to other jobs."""
    line = this.finding.first.line
    if other.level is Level.ENDING or line.file == other.finding.first.line.file:
        return False
    if not _KERNELS_LINE.search(line.text):
        return False
    mine, theirs = this.finding.last_time or this.finding.first.moment, other.finding.not_before
    if mine is None or theirs is None:
        return False
    return mine.seconds_after(theirs, same_clock=False) < -_LONGER_THAN_ANY_ZONE


def _was_caught_before_a_crash(this: Ranked, crash: Ranked) -> bool:
    """Had the exception ended the process, its record would hold that and not the signal."""
    if crash.level is not Level.CRASHED or not this.footing < crash.footing == Footing.RECORDED:
        return False
    mine, theirs = this.finding.first, crash.finding.first
    is_pythons = mine.location is not None and theirs.location is not None
    is_a_bug = mine.failure.cause in (Cause.exception, Cause.setup)
    return is_pythons and is_a_bug and mine.rank == theirs.rank


def _may_be_outlived(this: Ranked, later: Ranked) -> bool:
    if this.level > Level.CAUSE or this.footing is Footing.RECORDED:
        return False
    return later.finding.last_position > this.finding.last_position and later.is_after(this)


def _progressed(this: Ranked, later: Ranked) -> bool:
    """The job worked on after this one, and not after the later."""
    is_deadly = this.finding.failure.standing is Standing.FATAL or this.level in _BY_A_SIGNAL
    if is_deadly or this.footing is Footing.UNCAUGHT or later.level <= Level.LOST_PEER:
        return False
    return later.finding.steps_after < FEW_STEPS <= this.finding.steps_after


def _raised_again(this: Ranked, later: Ranked) -> bool:
    """Only a process that caught one exception can raise another."""
    if later.level is not Level.CAUSE or later.footing < max(this.footing, Footing.CAUGHT):
        return False
    mine, theirs = this.finding.first.line.writer, later.finding.first.line.writer
    if this.footing is Footing.UNCAUGHT:
        # It was caught at the module's top level, unless the two are unmarked processes'.
        steps_needed = FEW_STEPS if mine.rank is None else 1
        return mine == theirs and this.finding.steps_after >= steps_needed
    if this.footing < Footing.CAUGHT or this.level < Level.VAGUE_EXCEPTION:
        return False
    if later.finding.failure.cause is Cause.exception and mine == theirs:
        return True
    is_surer = this.footing is Footing.CAUGHT and later.footing >= Footing.UNCAUGHT
    return is_surer and mine.pid == theirs.pid


def _came_of_a_stop(this: Ranked, stop: Ranked) -> bool:
    if stop.level is Level.SIGNALLED and stop.footing is this.footing is Footing.RECORDED:
        # One node's records share a clock, and a handler of the signal may raise anything.
        is_on_its_node = this.finding.first.host == stop.finding.first.host
        if is_on_its_node and Level.STOPPED < this.level < Level.HARDWARE and this.is_after(stop):
            return True
    if stop.level is Level.SIGNALLED:
        is_mild = Level.STOPPED < this.level <= Level.VAGUE_EXCEPTION
        return is_mild and this.level is not Level.CRASHED and this.is_after(stop)
    if stop.level is not Level.STOPPED or not Level.STOPPED < this.level < Level.HARDWARE:
        return False
    if this.level <= Level.VAGUE_EXCEPTION:
        is_sudden = this.level is Level.KILLED or this.finding.failure.cause is Cause.network
        return this.is_after(stop) or (is_sudden and this.seconds_after(stop) > -_LONG_WAIT)
    return this.is_surely_after(stop) or this.level is Level.PRINTED_CAUSE


def _is_how_a_waiter_ended(this: Ranked, waiting: Ranked) -> bool:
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


def _waited_for_a_lost_peer(this: Ranked, lost: Ranked) -> bool:
    is_pair = this.finding.failure.is_time_out and lost.level is Level.LOST_PEER
    return is_pair and this.seconds_after(lost) > _LONG_WAIT


def _saw_a_peer_die(this: Ranked, peer: Ranked) -> bool:
    if this.may_share_a_rank(peer):
        return False
    if this.level is Level.VAGUE_EXCEPTION:
        is_death = peer.level in (Level.KILLED, Level.CRASHED)
        return is_death and peer.finding.first.attribution is Attribution.FIRST_TO_END
    # Memory that a dead peer shared is gone, and a kernel that reads it faults.
    is_certain = peer.level is Level.CAUSE and peer.footing >= Footing.UNCAUGHT
    return this.level is Level.LOST_CONTEXT and is_certain and this.is_surely_after(peer)


def _was_cleaned_up(this: Ranked, ending: Ranked) -> bool:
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


def _is_another_jobs(this: Ranked, others: list[Ranked]) -> bool:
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
