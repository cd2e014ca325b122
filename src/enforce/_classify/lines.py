"""What one line of text reports."""

import re
import string
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from enforce._base.message import UNLISTED_NAME
from enforce._catalog.lookup import error_for_code
from enforce._classify import mentions, own_messages, sources, wordings, xid
from enforce._classify.causes import Standing, standing
from enforce._errors import Error
from enforce._native import LineFilter

# No rule below can match a line that this leaves out, so it serves logs of any size.
FILTER = LineFilter(
    [*own_messages.KEYWORDS, *mentions.KEYWORDS, *wordings.KEYWORDS, *xid.KEYWORDS],
    sources.SUBJECTS,
    mentions.COMPLAINTS,
)

_TERMINAL_CODE = re.compile(
    r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,512}(?:\x07|\x1b\\))"
)
# Unlike str.lower, this keeps every character in its place.
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

_HARMLESS = re.compile(
    r"""nccl\ info | dso_loader | could\ not\ load\ dynamic\ library
    | unable\ to\ register\ \w{1,20}\ factory | this\ is\ not\ a\ failure
    | was\ not\ declared | undeclared\ identifier | undefined\ (?:reference|symbol)
    | has\ no\ attribute | cannot\ import\ name | is\ not\ defined | \ is\ undefined
    | (?:fall(?:ing|s)?\ back\ to|using|running\ on|will\ use|defaulting\ to)\ (?:the\ )?cpu\b
    | \ \ (?:if|elif|except|raise|assert|def)\ [\w"'(].{0,300}[:)]\s{0,4}$""",
    re.VERBOSE,
)
# Advice about an error, in the same sentence, is not a report of it.
_ADVICE = re.compile(
    r"""\b(?: if\ (?:you|it|this|there|the|a|an) | in\ case | to\ (?:avoid|prevent|reduce)
        | (?:may|might|can|could)\ (?:cause|lead|result|see|get|hit|run) | risk\ of | without\ any
        )\b [^.:;!?]{0,80}$""",
    re.VERBOSE,
)
_ADVICE_REACH = 110


class Directness(IntEnum):
    NUMBER = 0
    WORDING = 1
    DESCRIPTION = 2
    NAME = 3
    OWN_MESSAGE = 4


class Report(NamedTuple):
    error: Error
    directness: Directness

    def weight(self) -> tuple[bool, int, bool, int]:
        own = self.directness is Directness.OWN_MESSAGE
        return own, standing(self.error), self.error.code is not None, self.directness


def as_plain(text: str) -> str:
    """The text with no terminal codes, and no no-break spaces."""
    text = text.replace("\xa0", " ")
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text else text


def read_line(line: str) -> Report | None:
    """`line` has no terminal codes."""
    if own_messages.ROW.search(line):
        return None
    if own := own_messages.read_headline(line):
        return Report(own, Directness.OWN_MESSAGE)
    lower = line.lower() if line.isascii() else line.translate(_ASCII_LOWER)
    if _HARMLESS.search(lower):
        return None
    named = sources.find_sources(line)
    reports = [
        *_reports(lower, mentions.by_name(lower), Directness.NAME),
        *_reports(lower, mentions.by_description(lower, named), Directness.DESCRIPTION),
    ]
    # Numbers have changed between releases, so one counts only where the line says no more.
    if all(standing(report.error) is Standing.WRAPPER for report in reports):
        reports += _reports(lower, mentions.by_number(lower, named), Directness.NUMBER)
    reports += [
        Report(error, Directness.WORDING)
        for position, error in (*xid.by_number(lower), *wordings.by_wording(lower))
        if not _is_advice(lower, position)
    ]
    return best(reports)


def may_turn_on_a_number(line: str, report: Report | None) -> bool:
    """Whether the same line with other digits might report something else."""
    if report and report.directness >= Directness.DESCRIPTION and report.error.status_name:
        # Wrappers of the driver may give only its number.
        spelled = report.error.library != "cuda_driver" or report.error.status_name in line
        return not spelled or standing(report.error) is Standing.WRAPPER
    lower = line.lower()
    return "xid" in lower or UNLISTED_NAME in lower or mentions.NUMBER.search(lower) is not None


def best(reports: list[Report]) -> Report | None:
    """The likeliest cause, and of equals the first."""
    return max(reports, key=Report.weight, default=None)


def _reports(line: str, matches: Iterable[mentions.Match], directness: Directness) -> list[Report]:
    found = dict.fromkeys(
        (match.library, match.code) for match in matches if not _is_advice(line, match.position)
    )
    on_rccl = bool(found) and "rccl" in line
    return [
        Report(
            error_for_code("rccl" if on_rccl and library == "nccl" else library, code), directness
        )
        for library, code in found
    ]


def _is_advice(line: str, position: int) -> bool:
    return _ADVICE.search(line, max(position - _ADVICE_REACH, 0), position) is not None
