"""Repeats of one failure, counted together."""

from collections.abc import Hashable, Iterator
from enum import Enum, auto

from attrs import define

from enforce._diagnose.sightings import Certainty, Sighting
from enforce._logs.records import Form, Record
from enforce._match.causes import Cause, Standing
from enforce._native import shape_of

# Past this many, failures that differ only in their wording, host or an unknown number are merged.
MOST_FINDINGS = 200
_LONGEST_IDENTITY = 100


class Fate(Enum):
    stands = auto()
    outlived = auto()  # its process went on
    earlier_attempt = auto()
    another_jobs = auto()


def identity_of(sighting: Sighting) -> Hashable:
    """What all repeats of its failure share."""
    meaning = sighting.meaning
    # A status is one failure however it is worded, and so is a kind that can be recovered from.
    is_named = meaning.code is not None or (
        meaning.kind and not meaning.fatal and meaning.cause is not Cause.exception
    )
    words = (
        None if is_named else meaning.rule or shape_of(meaning.summary or "")[:_LONGEST_IDENTITY]
    )
    if meaning.rule == "xid":
        words = meaning.summary
    return meaning.cause, meaning.kind, meaning.library, meaning.code, meaning.standing, words


@define(eq=False)
class Finding:
    first: Sighting  # the best witnessed, and of equals the earliest
    last: Record
    fate: Fate
    lines: int = 0
    rank_bits: int = 0
    # Whether it was the last error of its log, so that what followed may be buffered output.
    may_yet_stand: bool = False

    def consider(self, sighting: Sighting, *, by_time: bool) -> None:
        ours, theirs = _credibility(self.first), _credibility(sighting)
        if theirs > ours or (
            theirs == ours and by_time and self.first.record.is_after(sighting.record)
        ):
            self.first = sighting


def _credibility(sighting: Sighting) -> tuple[bool, bool, Certainty, bool, bool, bool]:
    is_own_word = sighting.is_agreed and sighting.rank == sighting.record.writer.rank
    has_rank, has_local_rank = sighting.rank is not None, sighting.local_rank is not None
    certainty, is_an_ending = sighting.certainty, sighting.is_an_ending
    return sighting.is_agreed, is_own_word, certainty, has_rank, is_an_ending, has_local_rank


class Tally:
    def __init__(self) -> None:
        self._findings: dict[Hashable, Finding] = {}

    def __iter__(self) -> Iterator[Finding]:
        return iter(list(self._findings.values()))

    def _key(self, sighting: Sighting, fate: Fate) -> Hashable:
        meaning, is_kernels = sighting.meaning, sighting.record.form is Form.kernels
        # Two nodes' bad cards are two faults.
        host = sighting.host if meaning.cause is Cause.hardware or is_kernels else None
        key = identity_of(sighting), host, is_kernels, fate
        if key in self._findings or len(self._findings) < MOST_FINDINGS:
            return key
        return meaning.cause, meaning.kind, meaning.standing, fate

    def add(self, sighting: Sighting, fate: Fate = Fate.stands) -> Finding:
        record = sighting.record
        new = Finding(sighting, record, fate)
        finding = self._findings.setdefault(self._key(sighting, fate), new)
        # A line counts once, though it be redrawn or cut in two. A run's record has no number.
        is_counted = finding.lines and finding.last.number == record.number
        finding.lines += bool(record.number) and not is_counted
        finding.last = record
        # Every rank raises the agreed error, but a lost context is the one rank's alone.
        is_shared = sighting.is_agreed and sighting.meaning.standing is not Standing.FATAL
        rank = record.writer.rank if is_shared else sighting.rank
        rank = record.writer.local_rank if rank is None else rank
        bit = 0 if rank is None else 1 << rank
        # A rank's own lines are in order, so only its first needs a look at the clock.
        finding.consider(sighting, by_time=bool(bit & ~finding.rank_bits))
        finding.rank_bits |= bit
        return finding

    def settle(self, finding: Finding, fate: Fate) -> Finding:
        self.remove(finding)
        finding.fate = fate
        return self.merge(finding)

    def remove(self, finding: Finding) -> None:
        self._findings = {key: each for key, each in self._findings.items() if each is not finding}

    def merge(self, theirs: Finding) -> Finding:
        ours = self._findings.setdefault(self._key(theirs.first, theirs.fate), theirs)
        if ours is not theirs:
            ours.lines += theirs.lines
            ours.rank_bits |= theirs.rank_bits
            ours.may_yet_stand |= theirs.may_yet_stand
            # A line of a log tells what came before and after it, and a run's record does not.
            if theirs.last.number and (not ours.last.number or theirs.last.is_after(ours.last)):
                ours.last = theirs.last
            ours.consider(theirs.first, by_time=True)
        return ours
