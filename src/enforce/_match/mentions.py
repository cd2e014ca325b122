"""Knowing a status in a line by its name, its vendor's description or its number."""

import re
import string
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, partial

from enforce._catalog.registry import table
from enforce._errors import GpuError
from enforce._match import descriptions, sources
from enforce._match.equivalents import mentions_amd
from enforce._match.keywords import Term, terms_of
from enforce._match.matches import Clue, Directness, Match, Probe, meaning_of_status
from enforce._match.names import Names
from enforce._match.sources import Source
from enforce._native import shape_of

# How far before a description or a number its library may be named.
_REACH = 300

# What CUDA numbered these before 10.1, where nothing else has taken the number since, or only a
# status of the profiler that is never returned.
_OLD_CUDA_CODES = {
    6: 702, 7: 701, 8: 98,
    11: 1, 29: 4, 30: 999, 33: 400, 38: 100, 39: 214, 48: 209, 50: 704, 59: 710, 63: 304,
    71: 801, 72: 714, 73: 715, 74: 716, 75: 717, 76: 718, 77: 700, 78: 218,
}  # fmt: skip

# Unlike str.lower, this keeps every character in its place.
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

_SET_APART = (
    r"(?:[-:;,.!=>(\[\]'\"`)]|\d|error|err|failure|failed|returned|with|status|because|reason)"
    r"\s{0,4}$"
)
_ENDS_A_QUOTATION = r" ?(?:$|[.,;!)\]'\"(]|\\n| (?:at|in) )"
_RUNS_ON = r"(?ai) (?:is|are|was|were|will|has|have|means|handling|handler|checks?|errors)\b"
_NUMBER = (
    r"(?a)(?:(?:error(?:_t|-code| id| no\.?| number)?|failure|code|status|result|err|failed with)"
    r"(?<!exit.code)(?<!exitcode)(?<!exit.status)(?<!http.status)(?<!http.error)"
    r"(?: is| was)?[ :=#(\['\"]{1,4}(-?\d{1,6})"
    r"|returned:? (\d{1,6})(?! [a-z])|failed(?: ?[:!] | \(| )(\d{1,6})(?! [a-z])"
    r"|error (?:in|at|from) [^ ]{1,200}: (\d{1,4})(?= ?$| \()"
    r"|\(\): (\d{1,4})(?= ?$)"
    r"|\(0 vs\. (\d{1,6})|\((\d{1,6}) vs\. 0"
    r")(?:(?![\w%/]|[.:]\d)|(?=at ))"
)
# Numba puts the driver's number before the call, and CUDA.jl drops the prefix of its name.
_OF_THE_DRIVER = r"\[(\d{1,4})\] call to cu\w|\(code #?(\d{1,4})(?=, error_\w)"

_compiled = cache(re.compile)


class Mentions:
    def __init__(self) -> None:
        self._names = Names()

    def terms(self) -> list[Term]:
        return [
            *self._names.terms(),
            [list(descriptions.unmistakable())],
            [descriptions.of_the_runtime(), sources.GPU_WORDS],
            *terms_of(_OF_THE_DRIVER),
            *sources.terms(),
        ]

    def find(self, line: str, probes: list[Probe]) -> Iterator[Clue]:
        """Adds to `probes` what the line's numbers decide."""
        lower = _lowered(line)
        words = list(self._names.find(line))
        if self._names.any_has_digits() or any(
            re.search(r"\d", line[a:b]) for a, b, cls in words if cls
        ):
            probes.append(self._statuses_named)
        yield from (_clue(start, cls, Directness.NAME) for start, _, cls in words if cls)
        names = {end for _, end, cls in words if cls}
        named = [each for each in sources.find_sources(line, lower) if each.end not in names]
        described = list(_by_description(line, lower, named))
        yield from described or _by_description_alone(line, lower)
        named = [source for source in named if not source.is_name_alone]
        # No line is shorter than its shape, so nothing before that place need be searched.
        if named and (first := _compiled(_NUMBER).search(shape_of(lower))):
            probes.append(partial(_statuses_numbered, _codes_of(named), first.start()))
        yield from _by_number(lower, named)
        for match in _compiled(_OF_THE_DRIVER).finditer(lower):
            probes.append(_drivers_numbers)
            if cls := _status("cuda_driver", match[1] or match[2]):
                yield _clue(match.start(), cls, Directness.NAME)

    def _statuses_named(self, line: str) -> object:
        return tuple(cls for _, _, cls in self._names.find(line))


def _lowered(line: str) -> str:
    return line.lower() if line.isascii() else line.translate(_ASCII_LOWER)


def _clue(position: int, cls: type[GpuError], directness: Directness) -> Clue:
    return Clue(position, Match(meaning_of_status(cls), directness))


def _by_description(line: str, lower: str, named: list[Source]) -> Iterator[Clue]:
    alone = descriptions.unmistakable()
    keys = {
        key
        for each in {source.library for source in named}
        for key in descriptions.vocabulary(each)
        if key in lower
    }
    keys.update(key for key in alone if key in lower)
    leading = [source for source in named if not source.follows_description]
    trailing = {source.start: source for source in named if source.follows_description}
    covered = 0
    for start, end in _places(lower, keys):
        if end <= covered:
            continue
        key = lower[start:end]
        before = [
            source
            for source in _sources_before(leading, start)
            if not source.is_name_alone or source.end + 1 == start
        ]
        if end in trailing:
            before = [trailing[end]]
        elif key not in alone and not _is_set_apart(lower, start, end, before):
            continue
        libraries = [source.library for source in before]
        if key in alone:
            libraries += ["hip" if mentions_amd(line) else "cuda", alone[key]]
        known = (descriptions.status_described(key, library) for library in libraries)
        if cls := next(filter(None, known), None):
            covered = end
            yield _clue(start, cls, Directness.DESCRIPTION)


def _by_description_alone(line: str, lower: str) -> Iterator[Clue]:
    """The runtime's words are in lower case, where the system's "Invalid argument" is not."""
    keys = [key for key in descriptions.of_the_runtime() if key in line]
    if not keys or not sources.is_about_a_gpu_failure(line, lower):
        return
    library = "hip" if mentions_amd(line) else "cuda"
    for start, end in _places(line, keys):
        is_whole = _compiled(_ENDS_A_QUOTATION).match(lower, end) and _is_set_apart(
            lower, start, end, []
        )
        if is_whole and (cls := descriptions.status_described(line[start:end], library)):
            yield _clue(start, cls, Directness.DESCRIPTION)


def _places(lower: str, keys: Iterable[str]) -> list[tuple[int, int]]:
    """Where each stands as whole words. Of those that start together, the longest is first."""
    places = []
    for key in keys:
        start = lower.find(key)
        while start >= 0:
            end = start + len(key)
            before, after = lower[start - 1 : start], lower[end : end + 1]
            if not (
                before.isalnum() or before in ("_", "/", "-") or after.isalnum() or after == "_"
            ):
                places.append((start, end))
            start = lower.find(key, end)
    return sorted(places, key=lambda place: (place[0], -place[1]))


def _is_set_apart(lower: str, start: int, end: int, named: list[Source]) -> bool:
    """Whether these common words are quoted as a status, and are no part of a sentence."""
    if _compiled(_RUNS_ON).match(lower, end):
        return False
    is_adjacent = any(0 <= start - source.end < 2 for source in named)
    return is_adjacent or _compiled(_SET_APART).search(lower, max(start - 12, 0), start) is not None


def _sources_before(named: list[Source], position: int) -> list[Source]:
    """The nearest few, the nearest first."""
    index = bisect_right(named, position, key=lambda source: source.end)
    return [each for each in named[max(index - 3, 0) : index] if position - each.end <= _REACH][
        ::-1
    ]


def _by_number(lower: str, named: list[Source]) -> Iterator[Clue]:
    for match in _compiled(_NUMBER).finditer(lower) if named else ():
        assert match.lastindex
        start = match.start(match.lastindex)
        for nearest in _sources_before(named, start)[:1]:
            if cls := _status(nearest.library, match[match.lastindex]):
                yield _clue(start, cls, Directness.NUMBER)


def _status(library: str, digits: str) -> type[GpuError] | None:
    code = int(digits)
    return table(library).by_code.get(
        _OLD_CUDA_CODES.get(code, code) if library == "cuda" else code
    )


def _codes_of(named: list[Source]) -> frozenset[int]:
    return frozenset(_OLD_CUDA_CODES).union(
        *{each.library: table(each.library).by_code for each in named}.values()
    )


def _statuses_numbered(known: frozenset[int], start: int, line: str) -> object:
    """The numbers that the line gives as statuses. All that no library has are alike."""
    codes = [int("".join(groups)) for groups in _compiled(_NUMBER).findall(line.lower(), start)]
    return tuple([code if code in known else None for code in codes])


def _drivers_numbers(line: str) -> object:
    return tuple(_compiled(_OF_THE_DRIVER).findall(line.lower()))
