"""What a piece of text reports, over all its lines."""

import os
import re
from functools import lru_cache

from enforce._base.log import log
from enforce._catalog.registry import table, user_declarations
from enforce._errors import Error
from enforce._match import own_messages
from enforce._match.causes import Standing
from enforce._match.equivalents import with_platform
from enforce._match.matcher import Matcher
from enforce._match.matches import Directness, Match, best, meaning_of_status
from enforce._match.rule_files import VARIABLE, RuleError, load_rules, our_rules
from enforce._native import plain_text

# After a warning, NCCL logs the status that each of its functions passes up.
_NCCL_TRACE = rb"NCCL INFO \S{1,200}:\d{1,6} -> (\d)\b"
_MOST_ROWS = 40
_ROWS_REACH = 2**16
_NEXT_LINE_REACH = 300
_LINES_WITH_FIELDS = 8


def classify_text(text: str) -> Error | None:
    reader = _reader(os.environ.get(VARIABLE), len(user_declarations))
    plain = plain_text(text.encode(errors="replace"))
    found: dict[object, tuple[Match, int]] = {}
    for _, start, end in reader.select(plain):
        report = _read(reader, plain, start, end)
        if report is not None and report.meaning.kind is not None:
            found.setdefault(report[:2], (report, end))
    reports = [report for report, _ in found.values()]
    if any(map(_says_more_than_a_number, reports)):
        reports = [report for report in reports if report.directness is not Directness.NUMBER]
    chosen = best([*reports, *_traced_by_nccl(plain)])
    if chosen is None:
        return None
    _, end = found.get(chosen[:2], (chosen, len(plain)))
    below = plain[end : end + _ROWS_REACH].decode(errors="replace").splitlines()[1:]
    is_own = chosen.directness is Directness.OWN_MESSAGE
    groups = dict(chosen.groups)
    if not is_own:
        # One line may give the status, and another the kernel or the device.
        alike = [each.groups for each in reports if each.meaning.kind is chosen.meaning.kind]
        for more in (*alike, *map(reader.fields_in, below[:_LINES_WITH_FIELDS])):
            groups = {**more, **groups}
    error = chosen._replace(groups=groups).error()
    if error is not None and is_own:
        own_messages.read_rows(error, below[:_MOST_ROWS])
    return error


def matches_a_users_rule(line: str) -> bool:
    if not os.environ.get(VARIABLE):
        return False
    reader = _reader(os.environ[VARIABLE], len(user_declarations))
    report = reader.read(plain_text(line.encode(errors="replace")).decode())
    return report is not None and report.directness is Directness.USERS_RULE


def _read(reader: Matcher, plain: bytes, start: int, end: int) -> Match | None:
    line = plain[start:end].decode()
    report = reader.read(line)
    if report is None or report.meaning.standing is not Standing.WRAPPER:
        return report
    # Some programs say that a library failed, and how on the next line.
    below = plain[end : end + _NEXT_LINE_REACH].decode(errors="replace").strip().splitlines()
    joined = reader.read(f"{line.rstrip(': ')}: {below[0]}") if below else None
    is_described = joined is not None and joined.directness is Directness.DESCRIPTION
    return joined if is_described else report


@lru_cache(maxsize=1)
def _reader(rule_files: str | None, declarations: int) -> Matcher:
    """The arguments are what it depends on. Threads that race here each build their own."""
    try:
        return Matcher(load_rules())
    except RuleError as problem:
        # This is the error path, where a second error would hide the first.
        log("warning", "%s is ignored: %s", VARIABLE, problem)
        return Matcher(our_rules())


def _says_more_than_a_number(report: Match) -> bool:
    return (
        report.directness >= Directness.DESCRIPTION and report.meaning.standing > Standing.SYMPTOM
    )


def _traced_by_nccl(plain: bytes) -> list[Match]:
    trace = re.search(_NCCL_TRACE, plain) if b"NCCL WARN" in plain else None
    if trace is None or (cls := table("nccl").by_code.get(int(trace[1]))) is None:
        return []
    report = Match(meaning_of_status(cls), Directness.NUMBER)
    return [with_platform(report, plain[:_ROWS_REACH].decode(errors="replace"))]
