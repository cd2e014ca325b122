"""The engine: picking the lines that may report a failure, and reading one."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from attrs import evolve

from enforce._logs.forms import level_and_form
from enforce._logs.records import Record, Writer
from enforce._match import own_messages, xid
from enforce._match.basis import basis_of, is_data
from enforce._match.causes import Standing
from enforce._match.equivalents import with_platform
from enforce._match.keywords import Term, terms_of
from enforce._match.matches import Basis, Clue, Directness, Match, Probe, best
from enforce._match.mentions import Mentions
from enforce._match.rule_files import Rule
from enforce._native import LineFilter, shape_of

# A longer line is read in windows, which bounds what any pattern can cost.
_WINDOW = 4096
_OVERLAP = 512
_MOST_SHAPES = 2048
_MOST_READINGS_OF_A_SHAPE = 64


class _Reading(NamedTuple):
    report: Match | None
    # The patterns that give its groups, each with a place that its match cannot start before.
    group_sources: tuple[tuple[re.Pattern[str], int], ...] = ()


class _Shape(NamedTuple):
    probes: list[Probe]
    readings: dict[Hashable, _Reading]


class Matcher:
    """Reads lines by these rules, and by the statuses that are declared when it is made.

    `watch` holds patterns of the caller's own, whose lines `select` is to give as well.
    """

    def __init__(self, rules: Iterable[Rule], watch: Sequence[str | re.Pattern[str]] = ()) -> None:
        self._mentions = Mentions()
        watched = [terms_of(pattern) for pattern in watch]
        for pattern, terms in zip(watch, watched, strict=True):
            if not all(terms):
                raise ValueError(f"an alternative of {pattern!r} has no text to find its lines by")
        built_in = [own_messages.terms(), terms_of(xid.PATTERN), self._mentions.terms()]
        self._own, self._xid, self._mention = range(len(watch), len(watch) + len(built_in))
        labelled: list[tuple[bool, list[Term]]] = [(True, terms) for terms in watched + built_in]
        self._patterns: dict[int, tuple[Rule, int]] = {}
        for rule in rules:
            for index, terms in enumerate(rule.terms):
                self._patterns[len(labelled)] = rule, index
                labelled.append((rule.is_failure, terms))
        self._filter = LineFilter(
            [
                (label, picks, term)
                for label, (picks, terms) in enumerate(labelled)
                for term in terms
            ],
            len(watch),
        )
        self._shapes: dict[Hashable, _Shape] = {}

    def select(self, block: bytes) -> list[tuple[int, int, int]]:
        """(newlines before it, start, end) of each line that is worth reading."""
        return [each[:3] for each in self._filter.select(block)]

    def is_harmless(self, record: Record) -> bool:
        """Whether a rule says that it is no failure, though it has the level or form of one."""
        rules = self._rules_of(self._filter.labels(record.text[:_WINDOW], True))
        return any(rule.is_harmless and rule.search(at, record.text) for rule, at in rules)

    def read(self, line: str) -> Match | None:
        level, form, exception = level_and_form(line)
        return self.match(Record(line, Writer(), "", 0, 0, level, form, exception=exception))

    def match(self, record: Record) -> Match | None:
        line = record.text
        if len(line) > _WINDOW:
            starts = range(0, len(line) - _OVERLAP, _WINDOW - _OVERLAP)
            reports = (self.match(evolve(record, text=line[at : at + _WINDOW])) for at in starts)
            return best(list(filter(None, reports)))
        labels = self._filter.labels(line, False)
        if not labels:
            return None
        if self._own in labels and (own := own_messages.read_headline(line)):
            is_quoted = is_data(record, line.find(" ("))
            own = own._replace(basis=Basis.mention if is_quoted else Basis.status)
            return self._unless_overruled(own, line, labels)
        # Most repeats differ only in their numbers, and few of those matter.
        key = labels, shape_of(line), record.level, record.form
        shape = self._shapes.get(key)
        reading = shape and shape.readings.get(tuple([probe(line) for probe in shape.probes]))
        if reading is None:
            reading = self._remember(key, line, *self._read_anew(record, labels))
        report, group_sources = reading
        if report is None or not group_sources:
            return report
        return Match(report.meaning, report.directness, _groups(line, group_sources), report.basis)

    def fields_in(self, line: str) -> dict[str, str]:
        """The named groups in a line that reports nothing itself, as one below a failure may be."""
        line = line[:_WINDOW]
        rules = self._rules_of(self._filter.labels(line, True))
        matches = (rule.search(index, line) for rule, index in rules if rule.gives_only_fields)
        return _groups(line, [(match.re, match.start()) for match in matches if match])

    def _rules_of(self, labels: Iterable[int]) -> list[tuple[Rule, int]]:
        return [self._patterns[label] for label in labels if label in self._patterns]

    def _unless_overruled(self, own: Match, line: str, labels: Iterable[int]) -> Match | None:
        theirs = [each for each in self._rules_of(labels) if each[0].is_users]
        overruling = _by_users_rules(_matches(theirs, line)) if theirs else None
        if overruling is None:
            return own
        report, sources = overruling
        return report and report._replace(groups=_groups(line, sources))

    def _remember(
        self, key: Hashable, line: str, reading: _Reading, probes: list[Probe]
    ) -> _Reading:
        shape = self._shapes.get(key)
        if shape is None or len(shape.readings) >= _MOST_READINGS_OF_A_SHAPE:
            if len(self._shapes) >= _MOST_SHAPES:
                self._shapes.clear()
            shape = self._shapes[key] = _Shape(probes, {})
        shape.readings[tuple([probe(line) for probe in shape.probes])] = reading
        return reading

    def _read_anew(self, record: Record, labels: Sequence[int]) -> tuple[_Reading, list[Probe]]:
        """The reading, and the probes that any line of this shape needs."""
        line = record.text
        rules = self._rules_of(labels)
        failures = [each for each in rules if each[0].is_failure]
        probes = [probe for rule, index in failures for probe in rule.probes(index, line)]
        clues: list[Clue] = []
        if self._mention in labels:
            clues += self._mentions.find(line, probes)
        if self._xid in labels:
            clues += xid.find(line, probes)
        # What only qualifies a failure is not even compiled for a line that has none.
        if not (clues or probes or any(rule.search(index, line) for rule, index in failures)):
            return _Reading(None), probes
        probes += [
            probe
            for rule, index in rules
            if not rule.is_failure
            for probe in rule.probes(index, line)
        ]
        matches = _matches(rules, line)
        return _by_users_rules(matches) or _by_our_rules(record, matches, clues), probes


_Matches = list[tuple[Rule, re.Match[str]]]


def _matches(rules: list[tuple[Rule, int]], line: str) -> _Matches:
    return [
        (rule, match)
        for rule, index in rules
        if (first := rule.search(index, line))
        for match in first.re.finditer(line, first.start())
    ]


def _by_users_rules(matches: _Matches) -> _Reading | None:
    """The first of a user's rules that matches decides."""
    for rule, match in matches:
        if rule.is_users and rule.is_harmless:
            return _Reading(None)
        if rule.is_users and rule.is_failure:
            report = Match(rule.meaning, Directness.USERS_RULE)
            return _Reading(report, _group_sources([match, *_fields(matches)]))
    return None


def _by_our_rules(record: Record, matches: _Matches, clues: list[Clue]) -> _Reading:
    line = record.text
    harmless = [match.span() for rule, match in matches if rule.is_harmless]
    if row := own_messages.ROW.search(line):
        harmless.append((row.start(), len(line)))
    silenced = bytearray(len(line) + 1)
    for start, end in harmless:
        silenced[start:end] = b"\1" * (end - start)
    worded = [each for each in matches if each[0].is_failure and not silenced[each[1].start()]]
    reports = [report for position, report in clues if not silenced[position]]
    # Numbers have changed between releases, so one counts only where the line says no more.
    if any(
        each.directness >= Directness.DESCRIPTION and each.meaning.standing is not Standing.WRAPPER
        for each in reports
    ):
        reports = [each for each in reports if each.directness is not Directness.NUMBER]
    reports += [Match(rule.meaning, Directness.WORDING) for rule, _ in worded]
    chosen = best(reports)
    if chosen is None:
        return _Reading(None)
    spans = [match.span() for _, match in worded]
    spans += [(at, at) for at, _ in clues if not silenced[at]]
    chosen = chosen._replace(basis=basis_of(record, *min(spans), chosen.meaning))
    worded.sort(key=lambda each: each[0].id != chosen.meaning.rule)
    sources = [match for _, match in worded] + _fields(matches)
    if "xid" in chosen.groups and (of_xid := re.search(xid.PATTERN, line)):
        sources.insert(0, of_xid)
    return _Reading(with_platform(chosen, line), _group_sources(sources))


def _fields(matches: _Matches) -> list[re.Match[str]]:
    return [match for rule, match in matches if rule.gives_only_fields]


def _group_sources(matches: list[re.Match[str]]) -> tuple[tuple[re.Pattern[str], int], ...]:
    # No line is shorter than its shape, but for a number that the match may have started inside.
    starts: dict[re.Pattern[str], int] = {}
    for match in matches:
        if match.re.groupindex and match.re not in starts:
            starts[match.re] = shape_of(match.string[: match.start()]).rfind(" ") + 1
    return tuple(starts.items())


def _groups(line: str, sources: Iterable[tuple[re.Pattern[str], int]]) -> dict[str, str]:
    groups: dict[str, str] = {}
    for pattern, start in sources:
        if match := pattern.search(line, start):
            for name, value in match.groupdict().items():
                if value and name not in groups:
                    groups[name] = value
    return groups
