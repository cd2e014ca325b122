"""What the ranks report of a block, and what follows from their reports."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Counts = Mapping[str, int]  # collectives launched in a block, by channel

_MOST_RANKS_NAMED = 16


class Failure(NamedTuple):
    record: dict[str, Any]
    weight: list[int]  # the heaviest failure of a round is its root cause
    in_collective: bool  # whether the ranks' collectives may no longer line up
    is_symptom: bool
    doubt: str | None = None  # why it is not known whether the block can be run again

    @property
    def is_lost_contact(self) -> bool:
        """Whether it says only that some other rank did not answer."""
        return self.in_collective and self.is_symptom

    @property
    def is_fatal(self) -> bool:
        """If so, the rank's GPU will not run even what it had queued."""
        return bool(self.record["fatal"])


class Report(NamedTuple):
    rank: int
    depth: int  # how many guards it is inside
    unfinished: Counts  # of the channels on which it may still be waiting for others
    stopped_at: Counts | None = None  # of all its channels, if it failed
    in_collective: bool = False


class Verdict(NamedTuple):
    """What every rank learns of a round. Its size does not depend on the number of ranks."""

    root: Failure | None = None
    is_in_step: bool = True  # whether the block can be run again
    stuck: int | None = None  # a rank in a collective that a failed one will never join
    silent: tuple[int, ...] = ()  # the first few that had not reported when one gave up waiting
    silent_count: int = 0
    waited: float = 0.0
    has_messages: bool = False  # whether a rank made a send or a receive in the block
    creating: tuple[str, ...] = ()  # the channels whose communicators stuck ranks are making


HEALTHY = Verdict()


def least(stops: Iterable[Counts]) -> Counts:
    """How far each channel can get, given where the failed ranks stopped."""
    limits: dict[str, int] = {}
    for counts in stops:
        for name, count in counts.items():
            limits[name] = min(count, limits.get(name, count))
    return limits


def is_ahead(unfinished: Counts, limits: Counts) -> bool:
    return any(count > limits.get(name, count) for name, count in unfinished.items())


def judge(root: Failure | None, reports: list[Report], ranks: list[int], waited: float) -> Verdict:
    silent = sorted(set(ranks) - {each.rank for each in reports})
    if root is None and not silent:  # even if the last report came as another's time ran out
        return HEALTHY
    limits = least(each.stopped_at for each in reports if each.stopped_at)
    # NCCL only queues a collective, so a rank can reach the end of the block and be stuck.
    stuck = next((each.rank for each in reports if is_ahead(each.unfinished, limits)), None)
    is_in_step = (
        not silent
        and stuck is None
        and len({each.depth for each in reports}) == 1
        and not any(each.in_collective for each in reports)
    )
    named = tuple(silent[:_MOST_RANKS_NAMED])
    return Verdict(root, is_in_step, stuck, named, len(silent), waited if silent else 0.0)
