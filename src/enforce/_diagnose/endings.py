"""Which failures ended a process of the job's last attempt, and which only seem to have."""

from enforce._diagnose import other_jobs
from enforce._diagnose.evidence import Evidence, Outcome
from enforce._diagnose.findings import Fate, Finding, identity_of
from enforce._diagnose.root_cause import in_order
from enforce._diagnose.sightings import Certainty, Sighting
from enforce._logs.records import Form
from enforce._match.causes import Cause, Ends
from enforce._match.precedence import Precedence


def standing_in(job: Evidence) -> list[Finding]:
    """Settles the fate of each finding. Gives those that stand."""
    findings = [each for each in job.tally if each.first.record.form is not Form.kernels]
    if job.recorded == {Outcome.finished}:
        for each in job.tally:
            each.fate = Fate.outlived if each.fate is Fate.stands else each.fate
        return []
    live = [each for each in findings if each.fate is Fate.stands]
    has_failed = any(each.first.certainty >= Certainty.stated for each in live)
    for each in live:
        if _was_outlived(each, live, job) or (not has_failed and _is_a_helpers(each, job)):
            each.fate = Fate.outlived
    live = [each for each in live if each.fate is Fate.stands]
    live += _buffered(live, findings, job) if has_failed else []
    live += _of_the_kernel(live, job)
    _state_lost_contexts(live)
    return live


def _is_a_helpers(finding: Finding, job: Evidence) -> bool:
    """Whether it need not have ended anything, in a job that is not known to have failed."""
    first = finding.first
    in_a_librarys_thread = first.record.form is Form.in_thread and not first.is_in_users_code
    return job.has_finished or (in_a_librarys_thread and first.meaning.kind is None)


def _was_outlived(this: Finding, live: list[Finding], job: Evidence) -> bool:
    mine = this.first
    if mine.certainty is Certainty.recorded:
        return False
    if identity_of(mine) in job.outlived:  # the output still holds the traceback of `check || mend`
        return True
    has_launcher = any(each.first.meaning.ends is Ends.job for each in live)
    return any(
        _was_caught_before_a_crash(mine, other.first)
        or (
            other.last.file == this.last.file
            and other.last.position > this.last.position
            and other.last.writer == this.last.writer
            and _is_the_next_of_its_process(mine, other.first, has_launcher=has_launcher)
        )
        for other in live
    )


def _was_caught_before_a_crash(this: Sighting, crash: Sighting) -> bool:
    """Had the exception ended the process, its record would hold that and not the signal."""
    if crash.precedence is not Precedence.CRASHED or crash.certainty is not Certainty.recorded:
        return False
    is_pythons = this.location is not None and crash.location is not None
    is_a_bug = this.meaning.cause in (Cause.exception, Cause.setup)
    return is_pythons and is_a_bug and this.rank == crash.rank


def _is_the_next_of_its_process(this: Sighting, later: Sighting, *, has_launcher: bool) -> bool:
    """Only a process that caught one exception, or was run again, can raise another."""
    mine, theirs = this.record, later.record
    if not (mine.exception and theirs.exception):
        return False
    if mine.form is Form.uncaught:
        # Under a launcher, lines with no mark may be those of many processes.
        is_one_program = (
            bool(mine.frames and theirs.frames) and mine.frames[0].file == theirs.frames[0].file
        )
        is_one_process = not has_launcher or mine.writer.rank is not None
        has_own_ending = later.precedence >= Precedence.CAUSE or later.meaning.cause in (
            Cause.exception,
            Cause.stopped,
        )
        return theirs.form is Form.uncaught and is_one_program and is_one_process and has_own_ending
    is_set_off = this.precedence >= Precedence.LOST_CONTEXT and later.meaning.kind is not None
    is_surer = later.certainty >= this.certainty
    return later.precedence >= Precedence.CAUSE and is_surer and not is_set_off


def _buffered(live: list[Finding], findings: list[Finding], job: Evidence) -> list[Finding]:
    """Where the job failed and nothing else explains it, the last error stands."""
    orders = {each.first.precedence for each in live}
    is_bare = orders <= {Precedence.SAYS_ONLY_THAT_IT_FAILED, Precedence.ABORTED}
    only_waited = orders <= {
        *(Precedence.SAYS_ONLY_THAT_IT_FAILED, Precedence.ABORTED),
        *(Precedence.LOST_PEER, Precedence.WAITING),
    }
    revived = [
        each
        for each in findings
        if each.may_yet_stand and each.fate is Fate.outlived
        if is_bare or (only_waited and each.first.is_an_ending and each.first.rank is not None)
        if identity_of(each.first) not in job.outlived
    ]
    for each in revived:
        each.fate = Fate.stands
        if not each.first.is_an_ending:
            each.first.certainty = Certainty.inferred
    return revived


def _of_the_kernel(live: list[Finding], job: Evidence) -> list[Finding]:
    faults = [each for each in job.tally if each.first.record.form is Form.kernels]
    faults = [each for each in faults if each.fate is Fate.stands]
    ending = in_order(live, job)[0].first if live and faults else None
    hosts = {*job.hosts.values(), *job.failed_hosts, *job.wrappers_hosts}
    hosts |= {each.first.host or each.first.record.writer.host for each in live}
    for fault in faults:
        other_jobs.weigh(fault, ending, job, set(filter(None, hosts)))
    return [each for each in faults if each.fate is Fate.stands]


def _state_lost_contexts(live: list[Finding]) -> None:
    """A process that printed such an error last, and then ended with no other cause, died of it."""
    stated = [each.first for each in live if each.first.certainty >= Certainty.stated]
    if stated and all(each.precedence < Precedence.CAUSE or each.meaning.kind for each in stated):
        for each in live:
            first = each.first
            is_printed = first.record.form is not Form.kernels and not each.may_yet_stand
            if is_printed and first.precedence >= Precedence.LOST_CONTEXT:
                first.certainty = max(first.certainty, Certainty.stated)
