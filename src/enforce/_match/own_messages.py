"""Reading our own messages back, as they come from an extension with no bridge, or in a log."""

import re
from itertools import dropwhile, takewhile
from typing import Any

from enforce._base.message import ADVICE, UNLISTED_NAME, format_rows
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import Error, Location, amend, compose
from enforce._logs.forms import ROW
from enforce._match.keywords import Term
from enforce._match.matches import Basis, Clue, Match, Meaning, Sign, meaning_of

HEADLINE = re.compile(
    rf"\b({UNLISTED_NAME}|\w{{1,100}}+) \(([A-Za-z][\w-]{{0,39}})(?: (-?\d{{1,19}}))?\): (?=(.*))",
    re.ASCII,
)
_SUMMARY = re.compile(r"(?P<summary>.*?)(?: \[rank (?P<rank>\d{1,9})\])?$")
_DETAIL_ROW = format_rows([("detail", "_")])[0].removesuffix("_")
_PLACE = r"(.+):(\d{1,9})(?: in (.+))?"
_DEVICE = r"device (\d{1,9})(?: of (\S+))?"
_LONGEST_PLACE = 1000
_RECOVERIES = {advice: recovery for recovery, advice in ADVICE.items()}


def terms() -> list[Term]:
    openings = [f" ({name}{mark}" for name in LIBRARIES for mark in (" 0", " -0", "): ")]
    return [[[" (enforce): ", *openings], ["): "]]]


def read_headline(line: str) -> Clue | None:
    for words in HEADLINE.finditer(line):
        meaning = _meaning(*words.group(1, 2, 3))
        if meaning and not ROW.search(line, 0, words.start()):
            said = _SUMMARY.match(words[4].rstrip())
            assert said
            groups = {name: text for name, text in said.groupdict().items() if text is not None}
            return Clue(*words.span(), Match(meaning, Sign.own_message, groups, Basis.status))
    return None


def _meaning(name: str, library: str, code: str | None) -> Meaning | None:
    if library not in LIBRARIES and (library != "enforce" or code):
        return None
    if code is None:
        kind, owner = Kind.__members__.get(name), library if library in LIBRARIES else None
        return meaning_of(error_of_kind(kind, owner)) if kind else None
    if LIBRARIES[library].succeeded(int(code)):
        return None
    error = error_for_code(library, int(code))
    if name in (UNLISTED_NAME, str(error.status_name).rpartition("::")[2]):
        return meaning_of(error)
    # Numbers change between a library's releases, and names do not.
    if cls := table(library).by_name.get(name.lower()):
        return meaning_of(compose(cls, code=int(code)))
    # A newer release of ours, or the C++ side of a user's library, may know more statuses.
    start = LIBRARIES[library].facts.prefix or f"{library}_"
    is_newer = error.status_name is None and name.lower().startswith(start.lower())
    return meaning_of(error) if is_newer else None


def error_of(match: Match | None, below: list[str]) -> Error | None:
    error = match.error() if match else None
    if error and match and match.is_own_message:
        read_rows(error, below)
    return error


def read_rows(error: Error, lines: list[str]) -> None:
    """Set the fields that the lines under a headline give."""
    fields: dict[str, Any] = {"detail": _detail(lines) or error.detail}
    for line in takewhile(lambda line: "  " in line, lines):
        if (row := ROW.search(line)) is None:
            continue
        name, value = row[1].rstrip(": "), line[row.end() :].strip()
        if name in ("call", "kernel"):
            fields.setdefault(name, value)
        elif name == "during":
            fields.setdefault("labels", tuple(value.split(" > ")))
        elif name == "at" and (place := re.fullmatch(_PLACE, value[:_LONGEST_PLACE])):
            fields.setdefault("location", Location(place[1], int(place[2]), place[3] or ""))
        elif name == "on" and (device := re.fullmatch(_DEVICE, value)):
            fields.setdefault("device", int(device[1]))
            fields.setdefault("host", device[2])
        elif name == "recovery" and value in _RECOVERIES:
            fields.setdefault("recovery", _RECOVERIES[value])
        elif name == "hint":
            if error.kind is Kind.out_of_memory:  # it followed from evidence that is gone by now
                fields["hint"] = value
            break
    amend(error, **fields)


def _detail(lines: list[str]) -> str | None:
    """Its later lines stand under its first, behind whatever a logger has put before them."""
    rest = dropwhile(ROW.search, lines)
    before, opening, first = next(rest, "").partition(_DETAIL_ROW)
    if not opening:
        return None
    later = takewhile(lambda line: line.startswith(" " * len(opening), len(before)), rest)
    return "\n".join([first, *(line[len(before + opening) :] for line in later)]).rstrip()
