"""The order of work: how each process ended, how the job ended, why, and what to do."""

from collections.abc import Sequence

from attrs import Factory, define

from enforce._base.taxonomy import Kind
from enforce._diagnose.blame import blame_a_process, blame_the_awaited
from enforce._diagnose.conclusions import Conclusion, conclude
from enforce._diagnose.endings import standing_in
from enforce._diagnose.evidence import Evidence, Outcome
from enforce._diagnose.findings import Fate, Finding
from enforce._diagnose.inputs import Inputs, OnRead
from enforce._diagnose.logs import Logs
from enforce._diagnose.root_cause import in_order, reason_for
from enforce._diagnose.sightings import Certainty
from enforce._logs.paths import Input
from enforce._logs.ranks import ranks_in
from enforce._logs.records import Record
from enforce._match.causes import Action, Cause
from enforce._match.precedence import Precedence

_NO_ENDING = "the report has no ending, so enforce run was killed or is still running"
_SHARED_LOG = "Its output may hold another job's lines, so none was used. Give it a log of its own."
_OF_A_BAD_CARD = (Kind.busy, Kind.no_device, Kind.not_initialized, Kind.driver, Kind.internal)


@define
class Diagnosis:
    outcome: Outcome
    findings: list[Conclusion]  # the likeliest cause first
    read: list[Input]
    unread: dict[Input, str]
    set_aside: dict[Input, str]
    watch_files: dict[Input, bytes]
    last_line: Record | None
    failed_hosts: list[str]
    reason: str | None = None  # why the root cause was chosen, or the sign of a cut
    stacks: list[tuple[list[int], str]] = Factory(list)  # of a hang: the ranks, and where they were

    @property
    def root(self) -> Conclusion | None:
        return self.findings[0] if self.outcome is Outcome.failed else None

    @property
    def action(self) -> Action | None:
        return self.root.action if self.root else None


def diagnose(
    paths: Sequence[str],
    logs: Logs | None = None,
    *,
    encoding: str | None = None,
    on_read: OnRead = lambda size, total: None,
) -> Diagnosis:
    """Of one job. A bad input is named in the diagnosis."""
    inputs = Inputs(logs or Logs(), encoding)
    job = inputs.gather(paths, on_read)
    live = in_order(standing_in(job), job)
    live = [*_card_that_failed_before(live, job), *live]
    outcome, sign = _outcome(live, job)
    rest = [each for each in job.tally if each not in live and not each.first.is_in_unknown_words]
    rest.sort(
        key=lambda each: (each.first.meaning.cause is not Cause.hardware, not each.first.host)
    )
    findings = [conclude(each, job) for each in (*live, *rest)]
    files = list(inputs.read), inputs.unread, inputs.set_aside, inputs.watch_files
    diagnosis = Diagnosis(outcome, findings, *files, job.last_line, sorted(job.failed_hosts), sign)
    if diagnosis.root:
        diagnosis.reason = reason_for(live, has_outlived=bool(rest))
        if job.may_lack_the_cause_of(live[0].first):
            diagnosis.reason = _SHARED_LOG
        _blame(diagnosis, findings[: len(live)], job)
    return diagnosis


def _card_that_failed_before(live: list[Finding], job: Evidence) -> list[Finding]:
    """A bad card survives a restart, and the next attempt only finds it busy or gone."""
    last = live[0].first if live else None
    if last is None or last.meaning.kind not in _OF_A_BAD_CARD:
        return []
    for each in sorted(job.tally, key=lambda each: -each.first.certainty):
        first = each.first
        has_ended_one = each.fate is Fate.earlier_attempt or first.is_an_ending
        is_a_cards = first.meaning.cause is Cause.hardware and first.meaning.kind is not None
        is_here = len({first.host, last.host} - {None}) < 2
        if is_a_cards and has_ended_one and is_here and each not in live:
            each.fate, each.may_yet_stand = Fate.stands, False
            first.certainty = max(first.certainty, Certainty.stated)
            return [each]
    return []


def _outcome(live: list[Finding], job: Evidence) -> tuple[Outcome, str | None]:
    # What a job printed before it was cut off did not end it. Another log may say what did.
    is_unended = Outcome.cut_off in job.recorded and Outcome.failed not in job.recorded
    if is_unended and all(each.first.record.file in job.report_files for each in live):
        return Outcome.cut_off, _NO_ENDING
    if live:
        return Outcome.failed, None
    if job.has_finished or Outcome.finished in job.recorded:
        return Outcome.finished, None
    return Outcome.cut_off if job.cut else Outcome.unknown, job.cut


def _blame(diagnosis: Diagnosis, live: list[Conclusion], job: Evidence) -> None:
    root = live[0]
    if root.cause is Cause.hang or root.finding.first.precedence is Precedence.LOST_PEER:
        diagnosis.reason = f"{diagnosis.reason} {blame_the_awaited(root, live, job)}"
        by_size = sorted(job.waits.stacks.items(), key=lambda group: group[1].bit_count())
        diagnosis.stacks = [(ranks_in(bits), stack.where or "no stack") for stack, bits in by_size]
    elif root.cause is not Cause.network:
        blame_a_process(root, live, job)
