"""Reading our own messages back, as they come from an extension with no bridge, or in a log."""

import re
from functools import lru_cache
from typing import Any

from enforce._base.message import ADVICE, UNLISTED_NAME, format_rows
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.registry import LIBRARIES, user_declarations
from enforce._classify.keywords import Term
from enforce._classify.reports import Directness, Meaning, Report, meaning_of
from enforce._errors import Error, Location, amend

# It starts at the bracket, which is quick to find. The name is read backwards from there.
_LIBRARY_AND_CODE = re.compile(r" \(([A-Za-z][\w-]{0,39})(?: (-?\d{1,19}))?\): ", re.ASCII)
_LONGEST_NAME = 100
_REVERSED_NAME = re.compile(rf"{UNLISTED_NAME[::-1]}|\w+")
_RANK = re.compile(r" \[rank (\d{1,9})\]$")
_RANK_IN_LINE = re.compile(r"(?<=\S) \[rank \d{1,9}\](?=\s*$|\\n|\")")
# These rows may quote other errors, which they do not report.
_ROW_NAMES = (
    "call",
    "at",
    "kernel",
    "on",
    "during",
    "attempts",
    "follows",
    "recovery",
    "hint",
    "stack",
)
ROW = re.compile(
    "  ({}) ".format("|".join(row[2:-2] for row in format_rows((name, "_") for name in _ROW_NAMES)))
)
_PLACE = r"(.+):(\d{1,9})(?: in (.+))?"
_DEVICE = r"device (\d{1,9})(?: of (\S+))?"
_LONGEST_PLACE = 1000
_RECOVERIES = {advice: recovery for recovery, advice in ADVICE.items()}


def terms() -> list[Term]:
    openings = [f" ({name}{mark}" for name in LIBRARIES for mark in (" 0", " -0", "): ")]
    return [[[" (enforce): ", *openings], ["): "]]]


def read_headline(line: str) -> Report | None:
    for match in _LIBRARY_AND_CODE.finditer(line):
        before = line[max(match.start() - _LONGEST_NAME, 0) : match.start()]
        name = _REVERSED_NAME.match(before[::-1])
        meaning = name and _meaning(name[0][::-1], *match.groups(), len(user_declarations))
        if meaning is None or ROW.search(line, 0, match.start()):
            continue
        summary = line[match.end() :].rstrip()
        rank = _RANK.search(summary)
        groups = {"summary": summary[: rank.start()], "rank": rank[1]} if rank else None
        return Report(meaning, Directness.OWN_MESSAGE, groups or {"summary": summary})
    return None


@lru_cache(maxsize=256)
def _meaning(name: str, library: str, code: str | None, declarations: int) -> Meaning | None:
    """`declarations` only keeps what is cached from outliving the catalog that it came from."""
    if library not in LIBRARIES and (library != "enforce" or code):
        return None
    if code is None:
        if name not in Kind.__members__:
            return None
        return meaning_of(error_of_kind(Kind(name), library if library in LIBRARIES else None))
    error = error_for_code(library, int(code))
    if LIBRARIES[library].succeeded(int(code)):
        return None
    if error.status_name is not None:
        return (
            meaning_of(error)
            if name in (UNLISTED_NAME, error.status_name.rpartition("::")[2])
            else None
        )
    # A newer release of ours, or the C++ side of a user's library, may know more statuses.
    start = LIBRARIES[library].facts.prefix or f"{library}_"
    is_ours = name == UNLISTED_NAME or name.lower().startswith(start.lower())
    return meaning_of(error) if is_ours else None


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
        name, value = row[1].rstrip(": "), line[row.end() :].strip()
        if name in ("call", "kernel"):
            fields.setdefault(name, value)
        elif name == "at" and (place := re.fullmatch(_PLACE, value[:_LONGEST_PLACE])):
            fields.setdefault("location", Location(place[1], int(place[2]), place[3] or ""))
        elif name == "on" and (device := re.fullmatch(_DEVICE, value)):
            fields.setdefault("device", int(device[1]))
            fields.setdefault("host", device[2])
        elif name == "recovery" and value in _RECOVERIES:
            fields["recovery"] = _RECOVERIES[value]
            break
    amend(error, **fields)
