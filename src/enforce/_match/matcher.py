"""The engine: picking the lines that may report a failure, and reading one."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from attrs import evolve

from enforce._catalog.registry import is_collective
from enforce._logs.forms import ROW
from enforce._logs.records import Record
from enforce._match import basis, own_messages, statuses, xid
from enforce._match.equivalents import as_on_amd, mentions_amd
from enforce._match.keywords import terms_of
from enforce._match.matches import Clue, Match, Probe, Sign
from enforce._match.names import Names
from enforce._match.precedence import best
from enforce._match.rule_files import Rule
from enforce._native import LineFilter, shape_of

# A longer line is read in windows, which bounds what any pattern can cost.
_WINDOW = 4096
_OVERLAP = 512
_MOST_SHAPES = 2048
_MOST_READINGS_OF_A_SHAPE = 256
_OWN, _XID, _STATUS, _WATCHED, _FIRST_RULE = range(5)

_Found = list[tuple[Rule, re.Match[str]]]


class _Reading(NamedTuple):
    match: Match | None = None
    # The patterns that give its groups, each with a place that its match cannot start before.
    sources: Sequence[tuple[re.Pattern[str], int]] = ()


class Matcher:
    """Reads lines by these rules, and by the statuses that are declared when it is made.

    `watch` holds patterns of the caller's own, whose lines `select` is to give as well.
    """

    def __init__(self, rules: Iterable[Rule], watch: Sequence[str] = ()) -> None:
        self._names = Names()
        self._patterns = [(rule, index) for rule in rules for index in range(len(rule.patterns))]
        watched = [term for pattern in watch for term in terms_of(pattern)]
        own = [own_messages.terms(), terms_of(xid.PATTERN), statuses.terms(self._names), watched]
        picking = [(True, terms) for terms in own]
        picking += [(rule.is_failure, rule.terms[index]) for rule, index in self._patterns]
        self._filter = LineFilter(
            [(label, picks, term) for label, (picks, terms) in enumerate(picking) for term in terms]
        )
        self._shapes: dict[Hashable, tuple[list[Probe], dict[str, _Reading]]] = {}

    def select(self, block: bytes) -> list[tuple[int, int, int]]:
        """(newlines before it, start, end) of each line that is worth reading."""
        return self._filter.select(block)

    def match(self, record: Record) -> Match | None:
        line = record.text
        if len(line) > _WINDOW:
            starts = range(0, len(line) - _OVERLAP, _WINDOW - _OVERLAP)
            parts = (evolve(record, text=line[start : start + _WINDOW]) for start in starts)
            return best(list(filter(None, map(self.match, parts))))
        if not (labels := self._filter.labels(line, False)):
            return None
        # Most repeats differ only in their numbers, and few of those matter.
        shape = labels, shape_of(line), record.level, record.form, record.exception
        probes, readings = self._shapes.get(shape) or ([], {})
        reading = readings.get(str([probe(line) for probe in probes]) if probes else "[]")
        if reading is None:
            if len(self._shapes) >= _MOST_SHAPES or len(readings) >= _MOST_READINGS_OF_A_SHAPE:
                self._shapes = {}
            reading = self._read(record, labels, probes := [])
            probes, readings = self._shapes.setdefault(shape, (probes, {}))
            readings[str([probe(line) for probe in probes])] = reading
        match, sources = reading
        return match._replace(groups=_groups(line, sources)) if match and sources else match

    def is_harmless(self, record: Record, *, only_by_a_users_rule: bool) -> bool:
        """Whether a rule says that it is no failure, though it has the level or form of one."""
        found = self._found(evolve(record, text=record.text[:_WINDOW]))
        rules = (rule for rule, _ in found if rule.is_users or not only_by_a_users_rule)
        return any(rule.is_harmless for rule in rules)

    def fields_in(self, line: str) -> dict[str, str]:
        """The named groups in a line that reports nothing itself, as one below a failure may be."""
        return _groups(line, _sources([], self._found(basis.record_of(line[:_WINDOW]))))

    def _rules_of(self, labels: Iterable[int]) -> list[tuple[Rule, int]]:
        return [self._patterns[label - _FIRST_RULE] for label in labels if label >= _FIRST_RULE]

    def _found(self, record: Record) -> _Found:
        return [
            (rule, words)
            for rule, index in self._rules_of(self._filter.labels(record.text, True))
            if (first := rule.search(index, record))
            for words in first.re.finditer(record.text, first.start())
        ]

    def _read(self, record: Record, labels: Sequence[int], probes: list[Probe]) -> _Reading:
        """Adds to `probes` what any line of this shape must be asked."""
        line = record.text
        probes += [each for rule, at in self._rules_of(labels) for each in rule.probes(at)]
        found = self._found(record)
        for rule, words in found:  # the first of a user's rules that matches decides
            if rule.is_users and not rule.gives_only_fields:
                match = None if rule.is_harmless else Match(rule.meaning, Sign.users_rule)
                return _Reading(match, _sources([words], found))
        if _OWN in labels:
            probes.append(own_messages.HEADLINE.findall)
            if own := own_messages.read_headline(line):
                return _Reading(basis.judged(own.match, record, own.start, own.end))
        clues = list(xid.find(line, probes)) if _XID in labels else []
        clues += [
            Clue(*words.span(), Match(rule.meaning, Sign.rule), words)
            for rule, words in found
            if rule.is_failure
        ]
        if _STATUS in labels:
            clues += statuses.find(line, self._names, probes)
        return _likeliest(record, clues, found)


def _likeliest(record: Record, clues: list[Clue], found: _Found) -> _Reading:
    line = record.text
    # A harmless rule covers only the words that it matches. Our own rows may quote other errors.
    silent = {at for rule, words in found if rule.is_harmless for at in range(*words.span())}
    row = ROW.search(line)
    silent.update(range(row.start(), len(line)) if row else ())
    clues = [clue for clue in clues if (clue.start if clue.groups else clue.end - 1) not in silent]
    if (match := best([clue.match for clue in clues])) is None:
        return _Reading()
    clues.sort(key=lambda clue: (clue.start, -clue.end))
    start, end = clues[0][:2]
    clues.sort(key=lambda clue: clue.match is not match)
    # Rules and NCCL's statuses serve both vendors, so the rest of the line tells which it is.
    if (match.sign is Sign.rule or is_collective(match.meaning.library)) and mentions_amd(line):
        match = as_on_amd(match)
    sources = _sources([clue.groups for clue in clues if clue.groups], found)
    return _Reading(basis.judged(match, record, start, end), sources)


def _sources(own: list[re.Match[str]], found: _Found) -> list[tuple[re.Pattern[str], int]]:
    # No line is shorter than its shape, but for a number that the match may have started inside.
    starts: dict[re.Pattern[str], int] = {}
    for words in (*own, *(words for rule, words in found if rule.gives_only_fields)):
        if words.re.groupindex and words.re not in starts:
            starts[words.re] = shape_of(words.string[: words.start()]).rfind(" ") + 1
    return list(starts.items())


def _groups(line: str, sources: Iterable[tuple[re.Pattern[str], int]]) -> dict[str, str]:
    groups: dict[str, str] = {}
    for pattern, start in sources:
        if words := pattern.search(line, start, _WINDOW):
            groups = {name: value for name, value in words.groupdict().items() if value} | groups
    return groups
