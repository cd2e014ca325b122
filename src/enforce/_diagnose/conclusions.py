"""One finding as the verdict tells it: its cause, what to do about it, and where it happened."""

from attrs import Factory, define

from enforce._base.mangling import demangled
from enforce._diagnose.actions import action_for, hint_for
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.findings import Fate, Finding
from enforce._diagnose.sightings import Sighting
from enforce._errors import Error, Location, headline
from enforce._logs.ranks import ranks_in, union
from enforce._match import own_messages
from enforce._match.causes import Action, Cause

_RANKS_OF_ONE_NODE = 8


@define
class Conclusion:
    finding: Finding
    error: Error | None  # where it is one of ours
    cause: Cause
    action: Action
    summary: str
    hint: str | None
    location: Location | None
    rank: int | None
    host: str | None
    device: int | None
    kernel: str | None
    hosts: list[str]
    suspects: list[int] = Factory(list)

    @property
    def headline(self) -> str:
        error = self.error
        return headline(error) if error and self.summary == error.summary else self.summary

    @property
    def ranks(self) -> list[int]:
        first, bits = self.finding.first, self.finding.rank_bits
        is_own = self.rank is not None and self.rank in (first.rank, first.local_rank)
        return [self.rank] if self.rank is not None and is_own and not bits else ranks_in(bits)

    @property
    def count(self) -> int:
        """A record repeats what its process printed, and a wrapper's what its command's says."""
        return self.finding.lines or max(len(self.ranks), 1)


def conclude(finding: Finding, job: Evidence) -> Conclusion:
    first, meaning = finding.first, finding.first.meaning
    error = first.match.error() if first.match and meaning.kind else None
    if error and first.rows:
        own_messages.read_rows(error, first.rows)
    rank = _rank_in_the_job(first, job)
    host = (error and error.host) or first.host or (None if rank is None else job.hosts.get(rank))
    summary = (error.summary if error else meaning.summary) or ""
    source = error or first.match
    return Conclusion(
        finding=finding,
        error=error,
        cause=meaning.cause,
        action=Action.unknown if finding.fate is Fate.another_jobs else action_for(first, job),
        summary=summary,
        hint=hint_for(first, job) or (error.hint if error else meaning.hint),
        location=(error and error.location) or first.location,
        rank=rank,
        host=host,
        device=source.device if source else None,
        kernel=demangled(source.kernel) if source and source.kernel else None,
        hosts=[host] if host and meaning.cause is Cause.hardware else [],
    )


def _rank_in_the_job(sighting: Sighting, job: Evidence) -> int | None:
    """A launcher's count of its own workers is the rank only in a job of one node."""
    if sighting.rank is not None or sighting.record.writer.local_rank is not None:
        return sighting.any_rank
    ranks = job.waits.known_ranks | union(finding.rank_bits for finding in job.tally)
    return None if ranks >> _RANKS_OF_ONE_NODE else sighting.local_rank
