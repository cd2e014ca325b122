"""Repeats of one failure, counted together."""

from collections.abc import Hashable, Iterator

from attrs import Factory, define

from enforce._classify.causes import Cause, Standing
from enforce._triage.clock import Moment, moment_in
from enforce._triage.events import Attribution, Event, Failure, Footing
from enforce._triage.ranks import ranks_in

# Past this many, failures that differ only in their wording, host or an unknown number are merged.
MOST_FINDINGS = 200
MOST_HOSTS = 4096


@define(eq=False)
class Finding:
    first: Event  # the best witnessed of its events, and of equals the earliest
    was_recovered: bool
    last_position: int
    count: int = 0
    records: int = 0  # how many of `count` are records of `enforce run`, and not lines
    rank_bits: int = 0
    hosts: dict[str, None] = Factory(dict)
    steps_after: int = 0  # lines of progress that follow the last of its events
    last_time: Moment | None = None
    text_before: bytes = b""  # in its log

    @property
    def failure(self) -> Failure:
        return self.first.failure

    @property
    def ranks(self) -> list[int]:
        return ranks_in(self.rank_bits)

    @property
    def lines(self) -> int:
        return self.count - self.records

    @property
    def not_before(self) -> Moment | None:
        """Its own time or, as a traceback has none, the last that its log gave."""
        lines = reversed(self.text_before.decode(errors="replace").splitlines())
        return self.first.moment or next(filter(None, map(moment_in, lines)), None)

    def consider(self, event: Event, *, by_time: bool) -> None:
        first = self.first
        if (
            not by_time
            and event.footing is first.footing
            and event.attribution is first.attribution
        ):
            return
        ours, theirs = _credibility(first), _credibility(event)
        if theirs > ours or (theirs == ours and by_time and first.is_after(event)):
            self.first = event


def _credibility(event: Event) -> tuple[int, int, int]:
    agreement = event.attribution if event.attribution >= Attribution.NAMED_BY_A_PEER else 0
    # A fatal error ends a process however it was printed, and spreads, so the earliest counts.
    is_fatal = event.failure.standing is Standing.FATAL and event.footing < Footing.RECORDED
    return agreement, 0 if is_fatal else event.footing, event.attribution


class Tally:
    def __init__(self) -> None:
        self._findings: dict[Hashable, Finding] = {}

    def __iter__(self) -> Iterator[Finding]:
        return iter(self._findings.values())

    def _key(self, event: Event, was_recovered: bool) -> Hashable:
        failure = event.failure
        # Two nodes' bad cards are two faults.
        host = event.host if failure.cause is Cause.hardware else None
        key = failure.identity, host, was_recovered
        if key in self._findings or len(self._findings) < MOST_FINDINGS:
            return key
        return failure.cause, failure.kind, failure.standing, was_recovered

    def add(self, event: Event) -> Finding:
        was_recovered = event.footing is Footing.HANDLED
        key, position = self._key(event, was_recovered), event.line.position
        finding = self._findings.get(key)
        if finding is None:
            finding = self._findings[key] = Finding(event, was_recovered, position)
        finding.count += 1
        finding.last_position = position
        rank = event.rank
        if event.report and event.attribution is Attribution.WITHIN_ITS_NODE:
            rank = event.line.writer.local_rank  # and none for a launcher's count of its workers
        is_agreed = event.attribution >= Attribution.NAMED_BY_A_PEER
        # Every rank raises the agreed error, but a lost context is the one rank's alone.
        if is_agreed and event.failure.standing is not Standing.FATAL:
            rank = event.line.writer.rank
        is_new_rank = rank is not None and not finding.rank_bits >> rank & 1
        if is_new_rank and rank is not None:
            finding.rank_bits |= 1 << rank
        if event.host and len(finding.hosts) < MOST_HOSTS:
            finding.hosts[event.host] = None
        # A rank's own lines are in order, so only its first needs a look at the clock.
        finding.consider(event, by_time=is_new_rank)
        return finding

    def withdraw(self, event: Event) -> None:
        """Take back an event that later lines have told better."""
        key = self._key(event, event.footing is Footing.HANDLED)
        if finding := self._findings.get(key):
            finding.count -= 1
            if finding.count == 0:
                del self._findings[key]

    def outlive(self, retried: Event) -> bool:
        """The line that says a failure is retried also settles the earlier prints of it."""
        key = self._key(retried, was_recovered=False)
        finding = self._findings.get(key)
        if (
            finding
            and finding.first.footing <= Footing.CAUGHT
            and finding.first.rank == retried.rank
        ):
            finding.was_recovered = True
            self._merge(self._findings.pop(key))
        return finding is not None and finding.was_recovered

    def absorb(self, other: "Tally", *, as_recovered: bool = False) -> None:
        for theirs in other:
            theirs.was_recovered |= as_recovered
            self._merge(theirs)

    def _merge(self, theirs: Finding) -> None:
        key = self._key(theirs.first, theirs.was_recovered)
        ours = self._findings.setdefault(key, theirs)
        if ours is theirs:
            return
        ours.count += theirs.count
        ours.records += theirs.records
        ours.last_time = max(filter(None, (ours.last_time, theirs.last_time)), default=None)
        ours.rank_bits |= theirs.rank_bits
        ours.last_position = max(ours.last_position, theirs.last_position)
        ours.steps_after = min(ours.steps_after, theirs.steps_after)
        if len(ours.hosts) < MOST_HOSTS:
            ours.hosts |= theirs.hosts
        ours.consider(theirs.first, by_time=True)
