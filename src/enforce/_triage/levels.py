"""How much a failure explains, taken alone."""

from enum import IntEnum, auto
from typing import NamedTuple

from enforce._classify.causes import Cause, Standing
from enforce._triage.events import Attribution, Footing
from enforce._triage.findings import Finding


class Level(IntEnum):
    """How much a failure explains. The highest is the cause, unless it followed from another."""

    ENDING = auto()  # says only that the job failed
    LOST_PEER = auto()
    SIGNALLED = auto()  # told to stop, with no reason given
    STOPPED = auto()
    WAITING = auto()  # a time-out, or a failed transfer
    KILLED = auto()
    ABORTED = auto()
    CRASHED = auto()
    VAGUE_EXCEPTION = auto()  # says that something else failed, and not what
    GPU_SYMPTOM = auto()
    PRINTED_CAUSE = auto()
    CAUSE = auto()
    LOST_CONTEXT = auto()
    HARDWARE = auto()


def level_of(finding: Finding) -> Level:
    event, failure = finding.first, finding.failure
    cause, standing = failure.cause, failure.standing
    if cause is Cause.hardware:
        return Level.HARDWARE
    if cause is Cause.unknown:
        return Level.ENDING
    if cause is Cause.stopped:
        levels = {Standing.WRAPPER: Level.ENDING, Standing.SYMPTOM: Level.SIGNALLED}
        return levels.get(standing, Level.STOPPED)
    if cause is Cause.killed:
        return Level.KILLED
    if cause is Cause.crash and standing < Standing.CAUSE:
        is_abort = failure.signal == "SIGABRT" or standing is Standing.WRAPPER
        return Level.ABORTED if is_abort else Level.CRASHED
    if cause in (Cause.hang, Cause.network):
        status = event.report and event.report.meaning.status_name
        is_peers = cause is Cause.network and (failure.kind is None or status == "ncclRemoteError")
        return Level.LOST_PEER if is_peers and standing < Standing.CAUSE else Level.WAITING
    if standing is Standing.FATAL:
        return Level.LOST_CONTEXT if failure.kind else Level.CAUSE
    if event.attribution >= Attribution.NAMED_BY_A_PEER:
        return Level.CAUSE
    if standing is Standing.CAUSE:
        return Level.CAUSE if event.footing > Footing.PRINTED else Level.PRINTED_CAUSE
    return Level.GPU_SYMPTOM if failure.kind else Level.VAGUE_EXCEPTION


class Ranked(NamedTuple):
    finding: Finding
    level: Level

    @property
    def footing(self) -> Footing:
        return self.finding.first.footing

    def is_after(self, other: "Ranked") -> bool:
        return self.finding.first.is_after(other.finding.first)

    def is_surely_after(self, other: "Ranked") -> bool:
        return self.finding.first.is_surely_after(other.finding.first)

    def seconds_after(self, other: "Ranked") -> float:
        return self.finding.first.seconds_after(other.finding.first) or 0

    def may_share_a_rank(self, other: "Ranked") -> bool:
        rank, theirs = self.finding.first.rank, other.finding.rank_bits
        return rank is None or not theirs or bool(theirs >> rank & 1)
