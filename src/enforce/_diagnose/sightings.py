"""One record that reports a failure: what it means, how surely it ended a process, and whose."""

import builtins
import re
from enum import IntEnum, auto

from attrs import define, evolve

from enforce._base.taxonomy import Kind
from enforce._base.text import shorten
from enforce._diagnose import meanings
from enforce._errors import Location
from enforce._logs.ranks import as_rank
from enforce._logs.records import Form, Level, Link, Record
from enforce._match.causes import Cause, Ends, Standing
from enforce._match.matcher import Matcher
from enforce._match.matches import Basis, Match, Meaning
from enforce._match.precedence import Precedence, precedence

_INSTALLED = re.compile(r"-packages[/\\]|/lib(?:64)?/python\d|^<frozen ")


class Certainty(IntEnum):
    inferred = auto()  # it is the best of what there is
    stated = auto()  # the log shows that it ended a process
    recorded = auto()  # `enforce run` saw the process end by it


@define(eq=False)
class Sighting:
    record: Record
    meaning: Meaning
    match: Match | None = None
    certainty: Certainty = Certainty.inferred
    rank: int | None = None
    local_rank: int | None = None  # a launcher's count within one node
    host: str | None = None  # where it began, which is not always where it was printed
    is_agreed: bool = False  # by the ranks of a distributed guard
    location: Location | None = None
    rows: list[str] | None = None  # those under one of our own headlines

    @property
    def precedence(self) -> Precedence:
        usual = precedence(self.meaning)
        is_a_symptom = usual in (Precedence.VAGUE, Precedence.GPU_SYMPTOM)
        return Precedence.CAUSE if self.is_agreed and is_a_symptom else usual

    @property
    def any_rank(self) -> int | None:
        return self.local_rank if self.rank is None else self.rank

    @property
    def is_an_ending(self) -> bool:
        """No process goes on from one, so the lines after it are mostly buffered or another's."""
        return self.meaning.ends is not None or self.record.form is Form.uncaught

    @property
    def is_handled(self) -> bool:
        record, meaning = self.record, self.meaning
        if record.form is Form.ignored:
            return meaning.standing is not Standing.FATAL
        # A crash is never told at a logger's lowest levels, though an orderly stop is.
        is_only_talk = record.level is Level.info and meaning.cause is Cause.crash
        if record.level > Level.warning or (self.is_an_ending and not is_only_talk):
            return False
        # A job that hangs, or has lost its GPU context, may do no more than warn.
        is_beyond_repair = meaning.standing is Standing.FATAL or meaning.cause is Cause.hang
        return record.level is Level.info or not is_beyond_repair

    @property
    def is_in_unknown_words(self) -> bool:
        return self.meaning.hint == meanings.UNKNOWN_WORDS.hint

    @property
    def is_in_users_code(self) -> bool:
        return self.location is not None and not _INSTALLED.search(self.location.file)


def sighting_of(record: Record, match: Match | None, matcher: Matcher) -> Sighting | None:
    """The record must have a match that is more than a mention, or be an error by its form."""
    if match and match.meaning.kind is Kind.not_ready:
        return None
    meaning = meanings.of_match(match) if match else _by_form(record, matcher)
    if meaning is None:
        return None
    if meaning.summary is None:
        words = record.message.strip() or record.text
        meaning = meaning._replace(summary=shorten(words, meanings.LONGEST_SUMMARY))
    sighting = seen_in(record, meaning, match)
    if match and match.is_own_message:
        _read_own_message(sighting, match, matcher)
    elif match:
        _read_groups(sighting, match)
    return sighting


def seen_in(record: Record, meaning: Meaning, match: Match | None = None) -> Sighting:
    rank, host, _, local_rank = record.writer
    sighting = Sighting(record, meaning, match, rank=rank, local_rank=local_rank, host=host)
    has_a_code = match and not {"exit_code", "signal"}.isdisjoint(match.groups)
    is_vouched_for = (
        record.form is Form.raised or has_a_code or (match and match.is_by_a_users_rule)
    )
    if (sighting.is_an_ending or is_vouched_for) and record.form is not Form.kernels:
        sighting.certainty = Certainty.stated
    if meaning.ends is Ends.job:  # a launcher tells of other processes than its own
        sighting.host = sighting.rank = None
    users = [frame for frame in record.frames if not _INSTALLED.search(frame.file)]
    sighting.location = next(reversed(users or record.frames), None)
    return sighting


def _by_form(record: Record, matcher: Matcher) -> Meaning | None:
    if record.form is Form.cut_traceback:
        return meanings.CUT_TRACEBACK
    is_pythons = record.frames or hasattr(builtins, record.exception or "")
    if matcher.is_harmless(record, only_by_a_users_rule=bool(is_pythons)):
        return None
    if record.exception is None:
        return meanings.UNKNOWN_WORDS
    message = record.text.partition(record.exception)[2].removeprefix(":").strip()
    if record.exception == "SystemExit" and message in ("", "0", "None"):
        return None
    return meanings.of_exception(record.exception, message)


def is_an_error(record: Record) -> bool:
    if record.form is Form.complaint:
        return record.level > Level.warning and " WARN " not in record.text
    if record.form is Form.plain:
        return record.level is Level.error
    return record.exception is not None or record.form is Form.cut_traceback


def _read_own_message(sighting: Sighting, match: Match, matcher: Matcher) -> None:
    sighting.rows = []
    if sighting.meaning.kind is None:  # another rank's exception, which may be one that we know
        passed_on = evolve(sighting.record, text=match.groups["summary"], form=Form.raised)
        if (quoted := matcher.match(passed_on)) and quoted.basis is not Basis.mention:
            sighting.meaning, sighting.match = meanings.of_match(quoted), quoted
    if (origin := as_rank(match.rank)) is not None:
        sighting.host = sighting.host if origin == sighting.rank else None
        sighting.rank, sighting.is_agreed = origin, True


def _read_groups(sighting: Sighting, match: Match) -> None:
    groups = match.groups
    sighting.host = groups.get("host") or sighting.host
    if "rank" in groups:
        sighting.rank = as_rank(groups["rank"])
    elif within_node := groups.get("local_rank") or groups.get("task"):
        # Behind srun's label of another node, it says nothing of the rank in the job.
        sighting.rank = None
        sighting.local_rank = None if sighting.record.writer.rank else as_rank(within_node)


def most_telling(earlier: Sighting, later: Sighting) -> Sighting | None:
    """Of two linked records, the one that stands for both. None if they are two failures."""
    link = later.record.link
    before, now = _telling(earlier), _telling(later)
    if link is Link.below:
        is_a_cause = earlier.precedence >= Precedence.CAUSE
        says_all = is_a_cause and not earlier.record.text.rstrip().endswith(":")
        if says_all or later.is_an_ending or later.is_handled or now <= before:
            return None
    best = earlier if before > now or (before == now and link is Link.caused_by) else later
    # The last exception of a chain is the one that was caught or not, and so is a quoting one.
    outer = later if link in (Link.caused_by, Link.while_handling) else earlier
    record = evolve(best.record, form=outer.record.form, level=outer.record.level)
    record.frames = outer.record.frames or best.record.frames
    location = best.location or outer.location
    return evolve(best, record=record, certainty=outer.certainty, location=location)


def _telling(sighting: Sighting) -> tuple[bool, bool, bool, Precedence]:
    """An interruption, then a cause, then whatever a rule knows."""
    order = sighting.precedence
    is_known = sighting.meaning.cause not in (Cause.exception, Cause.unknown)
    return sighting.meaning.cause is Cause.stopped, order >= Precedence.CAUSE, is_known, order
