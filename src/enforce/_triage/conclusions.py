"""One finding as the verdict tells it: its cause, what to do about it, and where it happened."""

import re
from typing import Any

from attrs import Factory, define

from enforce._base.taxonomy import Kind, Recovery
from enforce._base.text import shorten
from enforce._classify import own_messages
from enforce._classify.causes import Action, Cause
from enforce._errors import RECORD_FORMAT, Error, Location, headline
from enforce._triage.events import Attribution, Event
from enforce._triage.evidence import Evidence
from enforce._triage.findings import Finding
from enforce._triage.ranks import union
from enforce._triage.readers.kernels import demangled

_LONGEST_QUOTE = 400
_BEFORE_THE_COMPLAINT = 60
_RANKS_OF_ONE_NODE = 8
_USUAL_ACTIONS = {
    Cause.hardware: Action.replace_node,
    Cause.network: Action.requeue,
    Cause.exception: Action.fix,
    Cause.setup: Action.fix,
    Cause.collective_mismatch: Action.fix,
    Cause.host_out_of_memory: Action.resize,
    Cause.hang: Action.requeue,
    Cause.stopped: Action.requeue,
}
_ACTIONS_BY_RECOVERY = {
    Recovery.free_memory: Action.resize,
    Recovery.fix_call: Action.fix,
    Recovery.fix_setup: Action.fix,
    Recovery.replace_device: Action.replace_node,
}
_ASSERTS = ("cudaErrorAssert", "CUDA_ERROR_ASSERT", "hipErrorAssert")
_NO_ERROR: dict[str, Any] = dict.fromkeys(Error().to_dict()) | {"format": RECORD_FORMAT}


@define
class Conclusion:
    finding: Finding
    error: Error | None  # where it is one of ours
    cause: Cause
    action: Action
    summary: str
    hint: str | None
    location: Location | None
    rank: int | None
    host: str | None
    device: int | None
    kernel: str | None
    hosts: list[str]
    suspects: list[int] = Factory(list)

    @property
    def headline(self) -> str:
        error = self.error
        return headline(error) if error and self.summary == error.summary else self.summary

    @property
    def ranks(self) -> list[int]:
        if self.finding.rank_bits or self.rank is None:
            return self.finding.ranks
        return [self.rank] if self.rank == self.finding.first.rank else []

    @property
    def count(self) -> int:
        """A record repeats what its process printed, and a wrapper's what its command's says."""
        return self.finding.lines or max(len(self.ranks), 1)

    @property
    def text(self) -> str:
        text = self.finding.first.line.text.strip()
        complaint = re.search(r"(?i)error|fail|fault", text)
        if complaint and complaint.start() > _LONGEST_QUOTE - _BEFORE_THE_COMPLAINT:
            text = text[complaint.start() - _BEFORE_THE_COMPLAINT :]
        return shorten(text, _LONGEST_QUOTE)

    def to_dict(self) -> dict[str, Any]:
        line, moment = self.finding.first.line, self.finding.first.moment
        record = self.error.to_dict() if self.error else _NO_ERROR | {"message": self.summary}
        return record | {
            "summary": self.summary,
            "hint": self.hint,
            "location": self.location and self.location._asdict(),
            "labels": list(record["labels"] or ()),
            "cause": str(self.cause),
            "action": str(self.action),
            "rank": self.rank,
            "host": self.host,
            "pid": line.writer.pid,
            "device": self.device,
            "kernel": self.kernel,
            "time": moment.seconds if moment and moment.has_year else None,
            "hosts": self.hosts,
            "suspects": self.suspects,
            "file": line.file,
            "line": line.number or None,
            "text": self.text,
            "count": self.count,
            "ranks": self.ranks,
            "recovered": self.finding.was_recovered,
        }


def conclude(finding: Finding, evidence: Evidence) -> Conclusion:
    event, failure = finding.first, finding.failure
    error = event.report.error() if event.report and failure.kind else None
    if error and event.rows:
        own_messages.read_rows(error, event.rows)
    rank = _rank_in_the_job(event, evidence)
    host = (error and error.host) or event.host or evidence.host_of(rank)
    source = error or event.report
    hosts = list(dict.fromkeys(filter(None, [host, *finding.hosts])))
    return Conclusion(
        finding=finding,
        error=error,
        cause=failure.cause,
        action=failure.action or _action(failure.cause, error),
        summary=error.summary if error else failure.summary,
        hint=error.hint if error else failure.hint,
        location=(error and error.location) or event.location,
        rank=rank,
        host=host,
        device=source.device if source else None,
        kernel=demangled(source.kernel) if source and source.kernel else None,
        hosts=hosts if failure.cause is Cause.hardware else [],
    )


def _rank_in_the_job(event: Event, evidence: Evidence) -> int | None:
    """A launcher's count of its own workers is the rank only in a job of one node."""
    if event.attribution is Attribution.WITHIN_ITS_NODE and event.line.writer.local_rank is None:
        ranks = evidence.known_ranks | union(finding.rank_bits for finding in evidence.tally)
        return None if ranks >> _RANKS_OF_ONE_NODE else event.rank
    return event.rank


def _action(cause: Cause, error: Error | None) -> Action:
    if cause is not Cause.gpu_error or error is None:
        return _USUAL_ACTIONS.get(cause, Action.unknown)
    if error.kind is Kind.out_of_memory:
        return Action.resize
    if error.kind is Kind.invalid_call or error.status_name in _ASSERTS:
        return Action.fix
    if error.kind in (Kind.internal, Kind.not_initialized) and not error.fatal:
        # These mostly follow from something that the log does not show.
        return Action.requeue if error.retryable else Action.unknown
    return _ACTIONS_BY_RECOVERY.get(error.recovery, Action.requeue)
