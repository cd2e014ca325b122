"""What a piece of text reports, over all its lines."""

import re

from enforce._catalog.lookup import error_for_code
from enforce._catalog.registry import table
from enforce._classify import own_messages
from enforce._classify.causes import Standing, standing
from enforce._classify.lines import (
    FILTER,
    Directness,
    Report,
    as_plain,
    best,
    read_line,
)
from enforce._errors import Error

# After a warning, NCCL logs the status that each of its functions passes up.
_NCCL_TRACE = re.compile(r"NCCL INFO \S{1,200}:\d{1,6} -> (\d)\b")
_MOST_ROWS = 40


def classify_text(text: str) -> Error | None:
    text = as_plain(text)
    found: dict[tuple[object, ...], tuple[int, Report]] = {}
    encoded = text.encode(errors="replace")
    for number, start, end in FILTER.select(encoded):
        if report := read_line(encoded[start:end].decode()):
            key = (type(report.error), report.directness)
            found.setdefault(key, (number, report))
    reports = [report for _, report in found.values()]
    if any(_says_more_than_a_number(report) for report in reports):
        reports = [report for report in reports if report.directness is not Directness.NUMBER]
    trace = _NCCL_TRACE.search(text) if "NCCL WARN" in text else None
    if trace and int(trace[1]) in table("nccl").by_code:
        reports.append(Report(error_for_code("nccl", int(trace[1])), Directness.NUMBER))
    chosen = best(reports)
    if chosen is None:
        return None
    if chosen.directness is Directness.OWN_MESSAGE:
        number, _ = found[type(chosen.error), chosen.directness]
        below = text.split("\n", number + 1 + _MOST_ROWS)[number + 1 : number + 1 + _MOST_ROWS]
        own_messages.read_rows(chosen.error, below)
    return chosen.error


def _says_more_than_a_number(report: Report) -> bool:
    return report.directness >= Directness.DESCRIPTION and standing(report.error) > Standing.SYMPTOM
