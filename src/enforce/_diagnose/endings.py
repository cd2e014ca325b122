"""Which failures ended a process of the job's last attempt, and which only seem to have."""

from collections import Counter

from enforce._diagnose import other_jobs
from enforce._diagnose.aftermath import FEW_LINES
from enforce._diagnose.evidence import Evidence, Outcome
from enforce._diagnose.findings import Fate, Finding, identity_of
from enforce._diagnose.root_cause import in_order
from enforce._diagnose.sightings import Certainty, Sighting
from enforce._logs.records import Form
from enforce._match.causes import Cause, Ends
from enforce._match.precedence import Precedence

_BARE = {Precedence.SAYS_ONLY_THAT_IT_FAILED, Precedence.ABORTED}
_OF_BYSTANDERS = _BARE | {Precedence.LOST_PEER, Precedence.WAITING}
_MANY_TIMES = 10


def standing_in(job: Evidence) -> list[Finding]:
    """Settles the fate of each finding. Gives those that stand."""
    live = [each for each in job.tally if each.fate is Fate.stands]
    if job.recorded == {Outcome.finished}:
        return _without(live, outlived=live)
    faults = [each for each in live if each.first.record.form is Form.kernels]
    live = [each for each in live if each not in faults]
    live = _without(live, outlived=[each for each in live if _was_outlived(each, live, job)])
    firsts = [each.first for each in live]
    if not any(each.is_an_ending or each.certainty is Certainty.recorded for each in firsts):
        live = _without(live, outlived=_routine(live, job))
    if any(each.first.certainty >= Certainty.stated for each in live):
        live += _buffered(live, job)
    for fault in faults:
        other_jobs.weigh(fault, in_order(live, job), job)
    _state_lost_contexts(live)
    return live + [each for each in faults if each.fate is Fate.stands]


def _without(live: list[Finding], *, outlived: list[Finding]) -> list[Finding]:
    for each in outlived:
        each.fate = Fate.outlived
    return [each for each in live if each.fate is Fate.stands]


def _routine(live: list[Finding], job: Evidence) -> list[Finding]:
    """Where nothing says that a process ended: a helper thread's, and what it had gone on from."""

    def sort_of(sighting: Sighting) -> object:
        # A server's caught exceptions quote each request, so their words differ.
        name = sighting.record.exception
        return (name, sighting.location) if name else identity_of(sighting)

    def is_routine(finding: Finding) -> bool:
        first, end = finding.first, job.last_line.number if job.last_line else 0
        has_gone_on = went_on_from[sort_of(first)] > 1 and end - finding.last.number > FEW_LINES
        is_a_helpers = first.record.form is Form.in_thread and not first.is_in_users_code
        is_chatter = first.is_in_unknown_words and finding.lines >= _MANY_TIMES
        return first.meaning.kind is None and (has_gone_on or is_a_helpers or is_chatter)

    went_on_from = Counter[object]()
    for each in job.tally:
        went_on_from[sort_of(each.first)] += each.lines * (each.fate is Fate.outlived)
    return [each for each in live if job.has_finished or is_routine(each)]


def _was_outlived(this: Finding, live: list[Finding], job: Evidence) -> bool:
    mine, last = this.first, this.last
    if mine.certainty is Certainty.recorded:
        return False
    has_launcher = any(each.first.meaning.ends is Ends.job for each in live)
    later = [
        each.first
        for each in live
        if (each.last.file, each.last.writer) == (last.file, last.writer)
        if each.last.position > last.position
    ]
    return (
        identity_of(mine) in job.outlived  # the output still holds the traceback of `check || mend`
        or any(_was_caught_before_a_crash(mine, each.first) for each in live)
        or _came_before_a_recorded_cause(this, live)
        or any(_raised_again(mine, each, has_launcher=has_launcher) for each in later)
    )


def _came_before_a_recorded_cause(this: Finding, live: list[Finding]) -> bool:
    """Any job may append to a log, so its lines give way to the cause that a process recorded."""
    recorded = [each for each in live if each.first.certainty is Certainty.recorded]
    if any(each.first.meaning.cause in (Cause.crash, Cause.stopped) for each in recorded):
        return False  # only the log can say why that was
    causes = [each.last for each in recorded if each.first.precedence >= Precedence.CAUSE]
    order, mine = this.first.precedence, this.last
    is_a_rival = order >= Precedence.CAUSE or order is Precedence.STOPPED
    return is_a_rival and any(mine.file == at.file and mine.number < at.number for at in causes)


def _was_caught_before_a_crash(this: Sighting, crash: Sighting) -> bool:
    """Had the exception ended the process, its record would hold that and not the signal."""
    is_a_crash = crash.precedence is Precedence.CRASHED and crash.certainty is Certainty.recorded
    is_a_bug = this.meaning.cause in (Cause.exception, Cause.setup)
    are_in_one_python = this.location and crash.location and this.rank == crash.rank
    return is_a_crash and is_a_bug and bool(are_in_one_python)


def _raised_again(this: Sighting, later: Sighting, *, has_launcher: bool) -> bool:
    """Only a process that caught one exception, or was run again, can raise another."""
    mine, theirs, is_a_cause = this.record, later.record, later.precedence >= Precedence.CAUSE
    if not (mine.exception and theirs.exception):
        return False
    if mine.form is not Form.uncaught:
        is_set_off = this.precedence >= Precedence.LOST_CONTEXT and later.meaning.kind is not None
        return is_a_cause and later.certainty >= this.certainty and not is_set_off
    programs = {record.frames[0].file if record.frames else record for record in (mine, theirs)}
    # Under a launcher, lines with no mark may be those of many processes.
    is_one_process = len(programs) == 1 and (not has_launcher or mine.writer.rank is not None)
    is_its_own = is_a_cause or later.meaning.cause in (Cause.exception, Cause.stopped)
    return theirs.form is Form.uncaught and is_one_process and is_its_own


def _buffered(live: list[Finding], job: Evidence) -> list[Finding]:
    """Where the job failed and nothing else explains it, the last error stands."""
    orders, revived = {each.first.precedence for each in live}, []
    for each in job.tally:
        first = each.first
        ended_a_rank = first.is_an_ending and first.any_rank is not None
        explains = orders <= (_OF_BYSTANDERS if ended_a_rank else _BARE)
        is_open = each.may_yet_stand and each.fate is Fate.outlived
        if is_open and explains and identity_of(first) not in job.outlived:
            each.fate = Fate.stands
            first.certainty = first.certainty if first.is_an_ending else Certainty.inferred
            revived.append(each)
    return revived


def _state_lost_contexts(live: list[Finding]) -> None:
    """A process that printed such an error last, and then ended with no other cause, died of it."""
    stated = [each.first for each in live if each.first.certainty >= Certainty.stated]
    if stated and all(each.precedence < Precedence.CAUSE or each.meaning.kind for each in stated):
        for each in live:
            if each.first.precedence >= Precedence.LOST_CONTEXT and not each.may_yet_stand:
                each.first.certainty = max(each.first.certainty, Certainty.stated)
