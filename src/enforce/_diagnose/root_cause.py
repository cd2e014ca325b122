"""Which of the failures that stand is the one that the others followed from."""

from functools import cmp_to_key
from itertools import groupby

from enforce._diagnose.evidence import Evidence
from enforce._diagnose.findings import Fate, Finding
from enforce._diagnose.meanings import JOB_FAILED
from enforce._diagnose.sightings import Certainty
from enforce._logs.records import Form
from enforce._match.causes import Cause
from enforce._match.precedence import Precedence

_LONG_WAIT = 60
_ONLY_FAILED = Precedence.SAYS_ONLY_THAT_IT_FAILED
_STOPS = (Precedence.SIGNALLED, Precedence.STOPPED)
_DEATHS = (Precedence.KILLED, Precedence.CRASHED)
_WAITS = (Precedence.LOST_PEER, Precedence.WAITING)


def in_order(live: list[Finding], job: Evidence) -> list[Finding]:
    """The root cause first."""
    weighed = groupby(sorted(live, key=_weight, reverse=True), key=_weight)
    ordered = [each for _, equals in weighed for each in _earliest_first(list(equals))]
    # Only what outranks the root needs explaining, so the search stops at the first that stands.
    for this in ordered:
        others = [each for each in ordered if each is not this]
        if not any(follows(this, other, job) for other in others for follows in _RELATIONS):
            return [this, *others]
    return ordered


def _weight(finding: Finding) -> tuple[bool, Precedence, bool, bool, bool, bool]:
    first, order = finding.first, finding.first.precedence
    # A line of the kernel's log stands only where it could have led to the job's ending.
    is_sure = first.certainty >= Certainty.stated or first.record.form is Form.kernels
    is_recorded = first.certainty is Certainty.recorded and order is not _ONLY_FAILED
    # Of those that give no cause, an error's own words say the most, and then an exit code.
    has_words = first.is_in_unknown_words
    has_facts = order is _ONLY_FAILED and (
        bool(finding.rank_bits)
        or (first.meaning.ends is not None and first.meaning.summary != JOB_FAILED.summary)
    )
    is_a_sure_cause = is_sure and order >= Precedence.CAUSE
    return is_a_sure_cause, order, first.is_agreed, is_recorded, has_words, has_facts


def _earliest_first(equals: list[Finding]) -> list[Finding]:
    """One with no time keeps its place in the order of reading, and cannot reorder the others."""
    equals.sort(key=lambda each: each.first.record.position)
    timed = iter(sorted((e for e in equals if e.first.record.time), key=cmp_to_key(_by_time)))
    return [next(timed) if each.first.record.time else each for each in equals]


def _by_time(a: Finding, b: Finding) -> int:
    return 1 if a.first.record.is_after(b.first.record) else -1


def _is_surely_after(this: Finding, other: Finding) -> bool:
    return this.first.record.is_surely_after(other.first.record)


def _seconds_after(this: Finding, other: Finding) -> float:
    return this.first.record.seconds_after(other.first.record) or 0


def _may_share_a_rank(this: Finding, other: Finding) -> bool:
    rank = this.first.any_rank
    return rank is None or not other.rank_bits or bool(other.rank_bits >> rank & 1)


def _came_of_a_stop(this: Finding, stop: Finding, job: Evidence) -> bool:
    mine, order = this.first, this.first.precedence
    if stop.first.precedence not in _STOPS or not Precedence.STOPPED < order < Precedence.HARDWARE:
        return False
    if mine.certainty is Certainty.inferred and Precedence.VAGUE <= order <= Precedence.CAUSE:
        # Nothing shows that this ended a process, unless one had exited before the stop.
        endings = (each for each in job.tally if each.fate is Fate.stands)
        return not any(_was_cleaned_up(stop, each, job) for each in endings)
    is_later = mine.record.is_after(stop.first.record)
    if stop.first.precedence is Precedence.SIGNALLED:
        # One node's records share a clock, and a handler of the signal may raise anything.
        are_recorded = mine.certainty is stop.first.certainty is Certainty.recorded
        is_mild = order <= Precedence.VAGUE and order is not Precedence.CRASHED
        return is_later and (is_mild or (are_recorded and mine.host == stop.first.host))
    if order <= Precedence.VAGUE:
        is_sudden = order is Precedence.KILLED or mine.meaning.cause is Cause.network
        return is_later or (is_sudden and _seconds_after(this, stop) > -_LONG_WAIT)
    return _is_surely_after(this, stop)


def _is_how_a_waiter_ended(this: Finding, waiting: Finding, job: Evidence) -> bool:
    """The NCCL watchdog aborts its process, and `enforce run` ends a job that hangs."""
    mine, theirs = this.first, waiting.first
    if (
        theirs.precedence not in _WAITS
        or not Precedence.WAITING < mine.precedence <= Precedence.VAGUE
    ):
        return False
    if theirs.certainty is Certainty.recorded and theirs.rank is None:
        return mine.record.is_after(theirs.record) or mine.certainty < Certainty.recorded
    if mine.precedence is Precedence.ABORTED:
        return theirs.meaning.kind is not None or _may_share_a_rank(this, waiting)
    is_its_own = _may_share_a_rank(this, waiting) or _seconds_after(this, waiting) > _LONG_WAIT
    return theirs.meaning.cause is Cause.hang and _is_surely_after(this, waiting) and is_its_own


def _waited_for_a_lost_peer(this: Finding, lost: Finding, job: Evidence) -> bool:
    is_pair = (
        this.first.meaning.cause is Cause.hang and lost.first.precedence is Precedence.LOST_PEER
    )
    return is_pair and _seconds_after(this, lost) > _LONG_WAIT


def _saw_a_peer_die(this: Finding, peer: Finding, job: Evidence) -> bool:
    mine, theirs = this.first, peer.first
    if mine.precedence is Precedence.VAGUE and theirs.precedence in _DEATHS:
        was_first = job.first_to_end is not None and job.first_to_end.meaning == theirs.meaning
        return mine.certainty is Certainty.inferred or (
            was_first and not _may_share_a_rank(this, peer)
        )
    # Memory that a dead peer shared is gone, and a kernel that reads it faults.
    has_died = theirs.precedence is Precedence.CAUSE and (
        theirs.is_an_ending or theirs.certainty is Certainty.recorded
    )
    is_a_fault = mine.precedence is Precedence.LOST_CONTEXT and not _may_share_a_rank(this, peer)
    return has_died and is_a_fault and _is_surely_after(this, peer)


def _was_cleaned_up(this: Finding, ending: Finding, job: Evidence) -> bool:
    """A launcher stops or kills the rest when one process exits."""
    theirs = ending.first
    names_a_process = theirs.match is not None and (theirs.rank, theirs.local_rank) != (None, None)
    return (
        this.first.precedence in (Precedence.SIGNALLED, Precedence.KILLED)
        and theirs.precedence is _ONLY_FAILED
        and theirs.meaning.ends is not None
        and names_a_process
        and this.first is not job.first_to_end
        and _is_surely_after(this, ending)
    )


_RELATIONS = (
    _came_of_a_stop,
    _is_how_a_waiter_ended,
    _waited_for_a_lost_peer,
    _saw_a_peer_die,
    _was_cleaned_up,
)


def reason_for(ordered: list[Finding], *, has_outlived: bool) -> str:
    root, order = ordered[0], ordered[0].first.precedence
    others = [each.first.precedence for each in ordered[1:]]
    others = [each for each in others if each is not _ONLY_FAILED]
    if root.may_yet_stand:
        return "The job failed, and this is its last error. What follows may be buffered output."
    if order is _ONLY_FAILED:
        return "The logs show that the job ended badly, and nothing known that led to it."
    if order is Precedence.LOST_PEER or root.first.meaning.cause is Cause.hang:
        return "The logs hold only symptoms: no process reported a failure of its own."
    if not others:
        return "It is the only failure" + " that the job did not go on from" * has_outlived + "."
    if root.first.is_agreed:
        return "The ranks agreed that it came first."
    if others[0] > order:
        return "The other failures came of it, or did not end a process."
    if others[0] is order:
        return "It comes first of the failures that could each be a cause."
    if order is Precedence.HARDWARE:
        return "A hardware fault makes everything after it fail."
    if order is Precedence.LOST_CONTEXT:
        return "It loses the GPU context, so every later call in that process fails too."
    if all(each in _WAITS for each in others):
        return "The others are time-outs or lost connections, which follow when a rank stops."
    return "The others are of kinds that usually follow from another failure."
