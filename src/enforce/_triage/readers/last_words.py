"""A log that ends on an error in words that no rule knows. It must not pass for a healthy one."""

import re

from enforce._classify.rule_files import Rule
from enforce._triage import failures
from enforce._triage.events import Event, Footing, Line
from enforce._triage.readers import progress
from enforce._triage.readers.wording import wording_of

LINES_LOOKED_AT = 2

_LONGEST = 2000
_COMPLAINT = re.compile(
    r"""\b(?:ERROR|FATAL|CRITICAL)\b(?![_=]) | (?:^|[:\]]\ )(?:[Ee]rror|[Ff]atal|panic)\b[:\ ]
    | \w:\ (?:[Ff]ailed|[Uu]nable)\ to\ | \b(?:GPU|SYCL|Vulkan|OpenCL|Metal|MPI)\ [Ee]rror\b""",
    re.VERBOSE,
)
_ROUTINE = re.compile(
    r"\b(?:INFO|DEBUG|PASSED)\b|\b(?:0|[Nn]o) errors?\b|[Ee]rror\W{1,4}[-\d.e ]+$"
    r"|[Ee]rror (?:rate|count|norm|bound|estimate)\W{1,4}\d"
)
_UNKNOWN_WORDS = failures.JOB_FAILED._replace(
    identity="last words",
    summary="The log ends with an error that enforce has no rule for.",
    hint="A rule of your own can say what it means: see --rules.",
)


def read_last_words(lines: list[Line], rules: list[Rule]) -> Event | None:
    for line in reversed(lines):
        text = line.text[:_LONGEST]
        if progress.is_going_well(text.encode(errors="replace")):
            return None
        if _COMPLAINT.search(text) and not _is_harmless(text, rules):
            return Event.of_writer(_UNKNOWN_WORDS, line, Footing.PRINTED)
    return None


def _is_harmless(text: str, rules: list[Rule]) -> bool:
    wording = wording_of(text)
    if wording.is_warning or wording.says_it_goes_on or _ROUTINE.search(text):
        return True
    harmless = (rule for rule in rules if rule.is_harmless)
    return any(rule.search(at, text) for rule in harmless for at in range(len(rule.patterns)))
