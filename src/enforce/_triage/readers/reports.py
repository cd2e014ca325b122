"""From what the rules report of a line to an event, with the rank that it is about."""

import re

from enforce._classify.reader import Reader
from enforce._classify.reports import Directness, Report
from enforce._triage import failures
from enforce._triage.events import Attribution, Event, Footing, Line
from enforce._triage.evidence import Evidence, Kernel
from enforce._triage.ranks import as_rank, bits_of


def event_of(
    report: Report, line: Line, footing: Footing, rules: Reader, evidence: Evidence
) -> Event:
    event = Event.of_writer(failures.of_report(report), line, footing, report)
    if report.directness is Directness.OWN_MESSAGE:
        _read_own_message(event, report, rules, evidence)
    elif report.groups:
        _read_groups(event, report, evidence)
    return event


def _read_own_message(event: Event, report: Report, rules: Reader, evidence: Evidence) -> None:
    event.rows = []
    is_passed_on = event.failure.kind is None
    if is_passed_on and (quoted := rules.read(report.groups["summary"])):
        event.failure, event.report = failures.of_report(quoted), quoted
    origin = as_rank(report.rank)
    if origin is None:
        return
    if origin == event.rank:
        event.attribution = Attribution.ITS_OWN_WORD
        return
    event.rank, event.host, event.attribution = origin, None, Attribution.NAMED_BY_A_PEER
    if event.failure.is_time_out:
        evidence.named_as_late |= 1 << origin


def _read_groups(event: Event, report: Report, evidence: Evidence) -> None:
    groups = report.groups
    event.host = groups.get("host") or event.host
    if "kernel" in groups and evidence.kernel is None:
        evidence.kernel = Kernel(groups["kernel"], report.device)
    if "suspects" in groups:
        ranks = map(as_rank, re.findall(r"\d+", groups["suspects"]))
        evidence.named_as_late |= bits_of(rank for rank in ranks if rank is not None)
    if "rank" in groups and (rank := as_rank(groups["rank"])) is not None:
        event.rank, event.attribution = rank, Attribution.WROTE_THE_LINE
    elif within_node := groups.get("local_rank") or groups.get("task"):
        # Behind srun's label of another node, it is not the rank in the job.
        event.rank = None if event.line.writer.rank else as_rank(within_node)
        is_known = event.rank is not None
        event.attribution = Attribution.WITHIN_ITS_NODE if is_known else Attribution.UNKNOWN
