"""Reading our own messages back, as they come from an extension with no bridge, or in a log."""

import re
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import Any

from enforce._base.message import ADVICE, UNLISTED_NAME, format_rows
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.registry import LIBRARIES, table, user_declarations
from enforce._errors import Error, Location, amend, compose
from enforce._logs.forms import ROW
from enforce._match.keywords import Term
from enforce._match.matches import Basis, Clue, Match, Meaning, Sign, meaning_of

# It starts at the bracket, which is quick to find. The name is read backwards from there.
_LIBRARY_AND_CODE = re.compile(r" \(([A-Za-z][\w-]{0,39})(?: (-?\d{1,19}))?\): ", re.ASCII)
_LONGEST_NAME = 100
_REVERSED_NAME = re.compile(rf"{UNLISTED_NAME[::-1]}|\w+")
_RANK = re.compile(r" \[rank (\d{1,9})\]$")
_RANK_IN_LINE = re.compile(r"(?<=\S) \[rank \d{1,9}\](?=\s*$|\\n|\")")
_DETAIL_ROW = format_rows([("detail", "_")])[0].removesuffix("_")
_PLACE = r"(.+):(\d{1,9})(?: in (.+))?"
_DEVICE = r"device (\d{1,9})(?: of (\S+))?"
_LONGEST_PLACE = 1000
_RECOVERIES = {advice: recovery for recovery, advice in ADVICE.items()}


def terms() -> list[Term]:
    openings = [f" ({name}{mark}" for name in LIBRARIES for mark in (" 0", " -0", "): ")]
    return [[[" (enforce): ", *openings], ["): "]]]


def said_in(line: str) -> object:
    """All that a headline has, less what a logger has put before it."""
    own = read_headline(line)
    return own and line[own.start :]


def read_headline(line: str) -> Clue | None:
    for match in _LIBRARY_AND_CODE.finditer(line):
        before = line[max(match.start() - _LONGEST_NAME, 0) : match.start()]
        name = _REVERSED_NAME.match(before[::-1])
        meaning = name and _meaning(name[0][::-1], *match.groups(), len(user_declarations))
        if not name or not meaning or ROW.search(line, 0, match.start()):
            continue
        summary = line[match.end() :].rstrip()
        rank = _RANK.search(summary)
        groups = {"summary": summary[: rank.start()], "rank": rank[1]} if rank else None
        own = Match(meaning, Sign.own_message, groups or {"summary": summary}, Basis.status)
        return Clue(match.start() - name.end(), match.end(), own)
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


def without_origin(line: str) -> str:
    """The line, less the mark that ends a headline with the rank that failed."""
    return _RANK_IN_LINE.sub("", line)


def error_of(match: Match | None, below: list[str]) -> Error | None:
    error = match.error() if match else None
    if error and match and match.is_own_message:
        read_rows(error, below)
    return error


def read_rows(error: Error, lines: list[str]) -> None:
    """Set the fields that the lines under a headline give."""
    fields: dict[str, Any] = {"detail": _detail(lines) or error.detail}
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


def _detail(lines: list[str]) -> str | None:
    """Its later lines stand under its first, behind whatever a logger has put before them."""
    rest = dropwhile(ROW.search, lines)
    before, opening, first = next(rest, "").partition(_DETAIL_ROW)
    if not opening:
        return None
    later = takewhile(lambda line: line.startswith(" " * len(opening), len(before)), rest)
    return "\n".join([first, *(line[len(before + opening) :] for line in later)]).rstrip()
