"""What the readers make of their inputs: a failure, seen by some process, at some place."""

from enum import IntEnum
from typing import NamedTuple

from attrs import define

from enforce._base.taxonomy import Kind
from enforce._classify.causes import Action, Cause, Standing
from enforce._classify.reports import Report
from enforce._errors import Location
from enforce._triage.clock import Moment, moment_in


class Failure(NamedTuple):
    """What went wrong. All the repeats of one failure have the same `identity`."""

    identity: str
    cause: Cause
    standing: Standing
    summary: str
    hint: str | None = None
    action: Action | None = None
    kind: Kind | None = None  # only a GPU error has one
    signal: str | None = None
    exit_code: int | None = None

    @property
    def is_time_out(self) -> bool:
        return self.cause is Cause.hang

    @property
    def only_says_that_it_failed(self) -> bool:
        return self.cause is Cause.unknown


class Footing(IntEnum):
    """How surely the failure ended a process."""

    HANDLED = 0  # a warning, or its own line says that the process goes on
    PRINTED = 1
    CAUGHT = 2  # its traceback starts below the program's entry, so something caught it
    RAISED = 3  # an exception, the top of whose traceback is not in the log
    UNCAUGHT = 4
    RECORDED = 5  # by `enforce run`, as the process ended


class Attribution(IntEnum):
    """How the rank is known."""

    UNKNOWN = 0
    WITHIN_ITS_NODE = 1
    WROTE_THE_LINE = 2
    FIRST_TO_END = 3  # by its launcher's account
    NAMED_BY_A_PEER = 4  # the ranks agreed that it began there
    ITS_OWN_WORD = 5


class Writer(NamedTuple):
    """The process that a line came from, as far as it is known."""

    rank: int | None = None
    host: str | None = None
    pid: int | None = None
    local_rank: int | None = None


class Line(NamedTuple):
    text: str
    writer: Writer
    file: str
    number: int
    position: int  # grows through all the inputs, in the order that they are read
    time: Moment | str | None = None  # where its envelope or record gave one


@define(eq=False)
class Event:
    failure: Failure
    line: Line
    footing: Footing
    rank: int | None
    attribution: Attribution
    host: str | None
    report: Report | None = None
    location: Location | None = None
    rows: list[str] | None = None  # those under one of our own headlines

    @classmethod
    def of_writer(
        cls, failure: Failure, line: Line, footing: Footing, report: Report | None = None
    ) -> "Event":
        rank, host, _, local_rank = line.writer
        attribution = Attribution.WROTE_THE_LINE
        if rank is None:
            rank = local_rank
            attribution = Attribution.UNKNOWN if rank is None else Attribution.WITHIN_ITS_NODE
        return cls(failure, line, footing, rank, attribution, host, report)

    @property
    def moment(self) -> Moment | None:
        time = self.line.time
        return (moment_in(time) if isinstance(time, str) else time) or moment_in(self.line.text)

    def seconds_after(self, other: "Event") -> float | None:
        mine, theirs = self.moment, other.moment
        if mine is None or theirs is None:
            return None
        same_clock = self.line.file == other.line.file and self.host == other.host
        return mine.seconds_after(theirs, same_clock=same_clock)

    def is_after(self, other: "Event") -> bool:
        """By their times or, where those do not tell, by the order of reading."""
        gap = self.seconds_after(other)
        # Many lines give whole seconds, so within one file its order is the finer clock.
        if gap is None or gap == 0 or (abs(gap) < 1 and self.line.file == other.line.file):
            return self.line.position > other.line.position
        return gap > 0

    def is_surely_after(self, other: "Event") -> bool:
        is_ordered = self.line.file == other.line.file or self.seconds_after(other) is not None
        return is_ordered and self.is_after(other)
