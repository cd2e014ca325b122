"""A diagnosis as JSON holds it. Scripts read this, so each key keeps its place and meaning."""

import re
from typing import Any

from enforce._base.text import shorten
from enforce._diagnose.conclusions import Conclusion
from enforce._diagnose.diagnosis import Diagnosis
from enforce._diagnose.findings import Fate
from enforce._errors import RECORD_FORMAT, Error
from enforce._logs.paths import Input
from enforce._logs.records import Record

FORMAT = 1

_LONGEST_QUOTE = 400
_BEFORE_THE_COMPLAINT = 60
_NO_ERROR: dict[str, Any] = dict.fromkeys(Error().to_dict()) | {"format": RECORD_FORMAT}


def as_data(diagnosis: Diagnosis) -> dict[str, Any]:
    findings = list(map(_of_a_finding, diagnosis.findings))
    return {
        "format": FORMAT,
        "root_cause": findings[0] if diagnosis.root else None,
        "outcome": str(diagnosis.outcome),
        "reason": diagnosis.reason if diagnosis.root else None,
        "findings": findings,
        "unread": _listed(diagnosis.unread),
        "set_aside": _listed(diagnosis.set_aside),
    }


def _listed(files: dict[Input, str]) -> list[dict[str, str]]:
    return [{"file": each.path, "reason": why} for each, why in files.items()]


def _of_a_finding(conclusion: Conclusion) -> dict[str, Any]:
    record, time = conclusion.finding.first.record, conclusion.finding.first.record.time
    fields = (
        conclusion.error.to_dict()
        if conclusion.error
        else _NO_ERROR | {"message": conclusion.summary}
    )
    return fields | {
        "summary": conclusion.summary,
        "hint": conclusion.hint,
        "location": conclusion.location and conclusion.location._asdict(),
        "labels": list(fields["labels"] or ()),
        "cause": str(conclusion.cause),
        "action": str(conclusion.action),
        "certainty": conclusion.finding.first.certainty.name,
        "rank": conclusion.rank,
        "host": conclusion.host,
        "pid": record.writer.pid,
        "device": conclusion.device,
        "kernel": conclusion.kernel,
        "time": time.seconds if time and time.has_year else None,
        "hosts": conclusion.hosts,
        "suspects": conclusion.suspects,
        "file": record.file,
        "line": record.number or None,
        "text": quoted(record),
        "count": conclusion.count,
        "ranks": conclusion.ranks,
        "recovered": conclusion.finding.fate is not Fate.stands,
    }


def quoted(record: Record) -> str:
    text = record.text.strip()
    complaint = re.search(r"(?i)error|fail|fault", text)
    if complaint and complaint.start() > _LONGEST_QUOTE - _BEFORE_THE_COMPLAINT:
        text = text[complaint.start() - _BEFORE_THE_COMPLAINT :]
    return shorten(text, _LONGEST_QUOTE)
