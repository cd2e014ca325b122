"""Reading our own messages back, as they come from an extension with no bridge, or in a log."""

import re
from typing import Any

from enforce._base.message import ADVICE, UNLISTED_NAME
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.registry import LIBRARIES
from enforce._errors import Error, Location, amend

KEYWORDS = (
    " (enforce): ",
    *(f" ({library}): " for library in LIBRARIES),
    f"{UNLISTED_NAME} (",
)

_HEADLINE = re.compile(rf"\b({UNLISTED_NAME}|\w{{4,80}}) \((\w{{3,12}})(?: (-?\d{{1,19}}))?\): ")
_RANK = re.compile(r" \[rank (\d{1,9})\]$")
_RANK_IN_LINE = re.compile(r"(?<=\S) \[rank \d{1,9}\](?=\s*$|\\n|\")")
# These rows may quote other errors, which they do not report.
ROW = re.compile(r"  (call|at|kernel|on|during|attempts|follows|recovery|hint|stack): ")
_PLACE = re.compile(r"(.+):(\d{1,9})(?: in (.+))?")
_LONGEST_PLACE = 1000
_RECOVERIES = {advice: recovery for recovery, advice in ADVICE.items()}


def read_headline(line: str) -> Error | None:
    for match in _HEADLINE.finditer(line):
        name, library, code = match.groups()
        if library not in LIBRARIES and (library != "enforce" or code):
            continue
        if code:
            error: Error = error_for_code(library, int(code))
            if name not in (error.status_name, UNLISTED_NAME) and error.status_name:
                continue
        elif name in Kind.__members__:
            error = error_of_kind(Kind(name), library if library in LIBRARIES else None)
        else:
            continue
        summary = line[match.end() :].rstrip()
        rank = _RANK.search(summary)
        amend(error, summary=summary[: rank and rank.start()], rank=rank and int(rank[1]))
        return error
    return None


def without_origin(line: str) -> str:
    """The line, less the mark that ends a headline with the rank that failed."""
    return _RANK_IN_LINE.sub("", line)


def read_rows(error: Error, lines: list[str]) -> None:
    """Set the fields that the lines under a headline give."""
    fields: dict[str, Any] = {}
    for line in lines:
        row = ROW.search(line)
        if row is None:
            if "  " not in line:
                break
            continue
        value = line[row.end() :].strip()
        if row[1] == "call":
            fields.setdefault("call", value)
        elif row[1] == "at" and (place := _PLACE.fullmatch(value[:_LONGEST_PLACE])):
            fields.setdefault("location", Location(place[1], int(place[2]), place[3] or ""))
        elif row[1] == "recovery" and value in _RECOVERIES:
            fields["recovery"] = _RECOVERIES[value]
            break
    amend(error, **fields)
