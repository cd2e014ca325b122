"""From a job's evidence to what happened and what to do."""

import re
from functools import reduce
from operator import or_
from typing import Any

from attrs import define

from enforce._base.taxonomy import Kind, Recovery
from enforce._base.text import shorten
from enforce._classify import own_messages
from enforce._classify.causes import Action, Cause, Standing
from enforce._errors import RECORD_FORMAT, Error, Location, amend, headline
from enforce._triage.events import Attribution, Event
from enforce._triage.evidence import Evidence
from enforce._triage.findings import Finding
from enforce._triage.inputs.paths import Input
from enforce._triage.ranking import Level, level_of, rank
from enforce._triage.ranks import ranks_in
from enforce._triage.readers.kernels import demangled
from enforce._triage.suspects import suspicion

FORMAT = 1

_LONGEST_QUOTE = 400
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
_NO_ERROR = dict.fromkeys(Error().to_dict()) | {"format": RECORD_FORMAT, "labels": []}


@define
class Conclusion:
    """A finding, with all that the rest of the evidence adds to it."""

    finding: Finding
    error: Error | None  # where it is a GPU error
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
    suspects: list[int]

    @property
    def headline(self) -> str:
        is_the_errors = self.error is not None and self.summary == self.error.summary
        return headline(self.error) if self.error and is_the_errors else self.summary

    @property
    def text(self) -> str:
        return _quote(self.finding.first)

    def to_dict(self) -> dict[str, Any]:
        line, moment = self.finding.first.line, self.finding.first.moment
        record = self.error.to_dict() if self.error else _NO_ERROR | {"message": self.summary}
        return record | {
            "summary": self.summary,
            "hint": self.hint,
            "location": self.location and self.location._asdict(),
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
            "count": self.finding.count,
            "ranks": self.finding.ranks,
            "recovered": self.finding.was_recovered,
        }


@define
class Verdict:
    conclusions: list[Conclusion]  # the likeliest cause first
    reason: str | None
    stacks: list[tuple[list[int], str]]  # of a job that hung: the ranks, and where they were
    unread: dict[Input, str]
    inputs_read: int

    @property
    def root(self) -> Conclusion | None:
        return self.conclusions[0] if self.reason else None

    @property
    def action(self) -> Action | None:
        return self.root.action if self.root else None

    def to_dict(self) -> dict[str, Any]:
        findings = [each.to_dict() for each in self.conclusions]
        return {
            "format": FORMAT,
            "root_cause": findings[0] if self.root else None,
            "reason": self.reason,
            "findings": findings,
            "unread": [{"file": each.path, "reason": why} for each, why in self.unread.items()],
        }


def decide(evidence: Evidence, unread: dict[Input, str], inputs_read: int) -> Verdict:
    findings, reason = rank(list(evidence.tally))
    conclusions = [_conclude(finding, evidence) for finding in findings]
    verdict = Verdict(conclusions, reason, [], unread, inputs_read)
    if root := verdict.root:
        live = [each for each in conclusions if not each.finding.was_recovered]
        if level_of(root.finding) in (Level.LOST_PEER, Level.WAITING):
            _blame_the_awaited(verdict, root, live, evidence)
        else:
            _complete(root, live, evidence)
    return verdict


def _quote(event: Event) -> str:
    text = event.line.text.strip()
    if len(text) > 2 * _LONGEST_QUOTE and event.report:
        # In a giant line, show the part that holds the error.
        words = re.search(r"(?i)error|fail|fault", text)
        text = text[max(words.start() - 60, 0) :] if words else text
    return shorten(text, _LONGEST_QUOTE)


def _conclude(finding: Finding, evidence: Evidence) -> Conclusion:
    event, failure = finding.first, finding.failure
    error = event.report.error() if event.report else None
    if error and event.rows:
        own_messages.read_rows(error, event.rows)
    rank = event.rank
    if event.attribution is Attribution.WITHIN_ITS_NODE and event.line.writer.local_rank is None:
        ranks = evidence.known_ranks | _ranks_seen(evidence)
        rank = None if ranks >> _RANKS_OF_ONE_NODE else rank
    host = (
        (error and error.host) or event.host or (None if rank is None else evidence.hosts.get(rank))
    )
    source = error or event.report
    kernel = source and source.kernel and demangled(source.kernel)
    if error and kernel:
        amend(error, kernel=kernel)
    hosts = list(dict.fromkeys([*filter(None, [host]), *finding.hosts]))
    return Conclusion(
        finding,
        error,
        failure.cause,
        failure.action or _action(failure.cause, error),
        error.summary if error else failure.summary,
        error.hint if error else failure.hint,
        (error and error.location) or event.location,
        rank,
        host,
        source.device if source else None,
        kernel or None,
        hosts if failure.cause is Cause.hardware else [],
        [],
    )


def _ranks_seen(evidence: Evidence) -> int:
    return reduce(or_, (finding.rank_bits for finding in evidence.tally), 0)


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


def _complete(root: Conclusion, live: list[Conclusion], evidence: Evidence) -> None:
    """Fill in what the root's own line does not say."""
    if root.cause is Cause.stopped:
        root.rank = None
        return
    is_guess = root.finding.first.attribution <= Attribution.WITHIN_ITS_NODE
    if is_guess and (witness := _witness(root, live, evidence)):
        root.rank, root.host = witness.rank, root.host or witness.host
    if root.cause is Cause.hardware:
        faults = [each for each in live if each.cause is Cause.hardware]
        hosts = [*filter(None, [root.host]), *(host for each in faults for host in each.hosts)]
        root.hosts = list(dict.fromkeys(hosts))
    if root.error and root.finding.failure.standing is Standing.FATAL:
        faults = [each for each in live if each.error and each.error.kind is root.error.kind]
        root.kernel = next((each.kernel for each in faults if each.kernel), None)
        if evidence.kernel and root.cause is Cause.gpu_error:
            root.kernel = root.kernel or demangled(evidence.kernel.name)
            root.device = evidence.kernel.device if root.device is None else root.device
        if root.device is None:
            root.device = next((each.device for each in faults if each.device is not None), None)
    root.suspects = [] if root.rank is None else [root.rank]
    if root.cause is Cause.collective_mismatch:
        _name_the_odd_ranks(root, evidence)


def _name_the_odd_ranks(root: Conclusion, evidence: Evidence) -> None:
    """The rank that reports a mismatch is only one of its two sides."""
    found = suspicion(evidence, root.finding.rank_bits)
    root.suspects = found.ranks if found and found.is_mismatch else []
    root.rank = root.suspects[0] if len(root.suspects) == 1 else None
    root.host = None if root.rank is None else evidence.hosts.get(root.rank)


def _witness(root: Conclusion, live: list[Conclusion], evidence: Evidence) -> Conclusion | None:
    """Another finding that tells of the same process's end, and knows its rank."""
    if root.cause is Cause.host_out_of_memory and root.finding.failure.standing is Standing.FATAL:
        tellers = [each for each in live if each.cause is Cause.killed]
    elif root.cause is Cause.hardware or root.finding.failure.signal:
        tellers = []
    else:
        same = [
            each
            for each in live
            if root.error and each.error and each.error.kind is root.error.kind
        ]
        ended = [each for each in live if each.finding.first is evidence.first_to_end]
        endings = [each for each in live if each.cause in (Cause.unknown, Cause.crash)]
        # Where peers lost contact with no rank shown, the first to exit may be one of them.
        has_bystanders = any(
            each.cause in (Cause.network, Cause.hang) and not each.finding.rank_bits
            for each in live
        )
        tellers = same + ([] if has_bystanders else ended + endings)
    waiting = reduce(
        or_,
        (each.finding.rank_bits for each in live if each.cause in (Cause.network, Cause.hang)),
        0,
    )
    return next(
        (each for each in tellers if each.rank is not None and not waiting >> each.rank & 1), None
    )


def _blame_the_awaited(
    verdict: Verdict, root: Conclusion, live: list[Conclusion], evidence: Evidence
) -> None:
    if root.cause is Cause.network and level_of(root.finding) is Level.WAITING:
        return  # the fabric or a server failed, and no rank is awaited
    waiters = [each for each in live if each.cause in (Cause.hang, Cause.network)]
    waiting = reduce(or_, (each.finding.rank_bits for each in waiters), 0)
    found = suspicion(evidence, waiting, timed_out=root.cause is Cause.hang)
    root.suspects = found.ranks if found else []
    root.rank = root.suspects[0] if len(root.suspects) == 1 else None
    root.host = None if root.rank is None else evidence.hosts.get(root.rank)
    root.device = None
    advice = found.reason if found else "Look for a rank that crashed, hung or fell behind."
    verdict.reason = f"{verdict.reason} {advice}"
    if found and found.is_mismatch:
        root.cause, root.action = Cause.collective_mismatch, Action.fix
        root.summary = "The ranks were in different collectives."
        root.hint = "Make every rank call the same collectives in the same order."
        verdict.reason = found.reason
    ended = evidence.first_to_end
    if root.cause is Cause.network and ended and ended.rank is not None and ended.rank == root.rank:
        root.cause, root.action = Cause.unknown, Action.unknown
        root.summary, root.hint = f"{ended.failure.summary} Its peers then lost it.", None
    by_size = sorted(evidence.stacks.items(), key=lambda group: group[1].bit_count())
    verdict.stacks = [(ranks_in(bits), stack.where or "no stack") for stack, bits in by_size]
