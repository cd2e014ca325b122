"""Knowing a status in a line by its name, its vendor's description or its number."""

import re
import string
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial

from enforce._catalog.registry import table
from enforce._errors import GpuError, compose
from enforce._match import descriptions, sources
from enforce._match.equivalents import equivalent, mentions_amd
from enforce._match.keywords import Term, terms_of
from enforce._match.matches import Clue, Match, Probe, Sign, meaning_of
from enforce._match.names import Names
from enforce._match.sources import Source
from enforce._match.tables import compiled, data
from enforce._native import shape_of

# How far before a description or a number its library may be named.
_REACH = 300
# Unlike str.lower, this keeps every character in its place.
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_PATTERNS = data("statuses.toml")["patterns"]


def terms(names: Names) -> list[Term]:
    return [
        *names.terms(),
        [list(descriptions.unmistakable())],
        [descriptions.of_the_runtime(), data("sources.toml")["gpu_words"]],
        *terms_of(_PATTERNS["drivers_number"]),
        *sources.terms(),
    ]


def find(line: str, names: Names, probes: list[Probe]) -> Iterator[Clue]:
    """Adds to `probes` what the line's numbers decide."""
    lower = line.translate(_ASCII_LOWER)
    words = {end: (start, cls) for start, end, cls in names.find(line)}
    if names.any_has_digits or any(re.search(r"\d", line[a:b]) for b, (a, _) in words.items()):
        probes.append(lambda other: tuple(cls for _, _, cls in names.find(other)))
    named = [each for each in sources.find_sources(line, lower) if each.end not in words]
    for end, (start, cls) in words.items():
        yield Clue(start, end, Match(meaning_of(compose(cls)), Sign.status_name))
    yield from _by_description(line, lower, named)
    for found in compiled(_PATTERNS["drivers_number"]).finditer(line):
        probes.append(found.re.findall)
        if status := table("cuda_driver").by_code.get(int(found[1] or found[2])):
            yield Clue(*found.span(), Match(meaning_of(compose(status)), Sign.status_name))
    named = [source for source in named if source.place != "after"]
    # No line is shorter than its shape, so nothing before that place need be searched.
    if named and (first := compiled(_PATTERNS["number"]).search(shape_of(lower))):
        probes.append(partial(first.re.findall, pos=first.start()))
        yield from _by_number(lower, named)


def _clue(start: int, end: int, cls: type[GpuError], sign: Sign, named: list[Source]) -> Clue:
    """CUDA's runtime and its driver share most words and numbers, so the line must tell which."""
    told = {source.library for source in named if not source.is_vague}
    twin = equivalent(cls, "cuda_driver") if cls.library == "cuda" and "cuda" not in told else None
    if twin and "cuda_driver" in told:
        cls, twin = twin, None
    one_of = (cls, twin) if twin and twin.code == cls.code else ()
    return Clue(start, end, Match(meaning_of(compose(cls)), sign, one_of=one_of))


def _by_description(line: str, lower: str, named: list[Source]) -> Iterator[Clue]:
    alone, runtime = descriptions.unmistakable(), "hip" if mentions_amd(line) else "cuda"
    keys = set(alone).union(*map(descriptions.vocabulary, {source.library for source in named}))
    # The runtime's words are in lower case, where the system's "Invalid argument" is not.
    bare = descriptions.of_the_runtime() if sources.is_about_a_gpu_failure(line, lower) else []
    leading = [source for source in named if source.place != "before"]
    trailing = {source.start: source for source in named if source.place == "before"}
    covered = 0
    for start, end in _places(lower, keys.union(bare)):
        key = lower[start:end]
        before = [s for s in _nearest(leading, start) if s.place is None or s.end + 1 == start]
        if end in trailing:
            before = [trailing[end]]
        elif key not in alone and not _is_set_apart(lower, start, end, before):
            continue
        libraries = [source.library for source in before]
        if key in alone or (line[start:end] in bare and _has("ends_a_quotation", lower, end)):
            libraries += [runtime, alone.get(key, runtime)]
        known = (descriptions.status_described(key, library) for library in libraries)
        if end > covered and (cls := next(filter(None, known), None)):
            covered = end
            first = min([start, *(source.start for source in before[:1])])
            yield _clue(first, end, cls, Sign.description, named)


def _places(lower: str, keys: Iterable[str]) -> list[tuple[int, int]]:
    """Where each stands as whole words. Of those that start together, the longest is first."""
    places = [
        found.span()
        for key in keys
        if key in lower
        for found in re.finditer(rf"(?<![\w/-]){re.escape(key)}(?!\w)", lower)
    ]
    return sorted(places, key=lambda place: (place[0], -place[1]))


def _has(name: str, line: str, at: int) -> bool:
    return compiled(_PATTERNS[name]).match(line, at) is not None


def _is_set_apart(lower: str, start: int, end: int, named: list[Source]) -> bool:
    """Whether these common words are quoted as a status, and are no part of a sentence."""
    is_adjacent = any(0 <= start - source.end < 2 for source in named)
    is_introduced = is_adjacent or _has("introduction", lower[max(start - 12, 0) : start], 0)
    return is_introduced and not _has("runs_on", lower, end)


def _nearest(named: list[Source], position: int) -> Iterator[Source]:
    """The few before the position, the nearest first."""
    index = bisect_right(named, position, key=lambda source: source.end)
    return (s for s in reversed(named[max(index - 3, 0) : index]) if position - s.end <= _REACH)


def _by_number(lower: str, named: list[Source]) -> Iterator[Clue]:
    for found in compiled(_PATTERNS["number"]).finditer(lower):
        group = found.lastindex or 0
        if source := next(_nearest(named, found.start(group)), None):
            old = data("statuses.toml")["old_cuda_codes"] if source.library == "cuda" else {}
            code = int(found[group], 16 if "x" in found[group] else 10)
            if cls := table(source.library).by_code.get(old.get(str(code), code)):
                yield _clue(source.start, found.end(), cls, Sign.number, named)
