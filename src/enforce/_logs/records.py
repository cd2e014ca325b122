"""What a log is read into."""

import re
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from attrs import define

from enforce._errors import Location
from enforce._logs.clock import Moment, moment_in
from enforce._logs.patterns import PATTERNS

_PREFIX = re.compile(f"(?:{PATTERNS.source('prefix_part')})*+", re.ASCII)
_LONGEST_PREFIX = 600


def message_in(line: str) -> str:
    """The line, less what launchers, loggers and progress bars have put before it."""
    prefix = _PREFIX.match(line, 0, _LONGEST_PREFIX)
    return line[prefix.end() if prefix else 0 :]


class Writer(NamedTuple):
    """The process that a line came from, as far as it is known."""

    rank: int | None = None
    host: str | None = None
    pid: int | None = None
    local_rank: int | None = None

    def differs_from(self, other: "Writer") -> bool:
        pairs = zip(self, other, strict=True)
        return any(mine != theirs for mine, theirs in pairs if None not in (mine, theirs))


class Level(IntEnum):
    """A line that says how the program goes on is a warning, whatever it calls itself."""

    info = auto()
    warning = auto()
    none = auto()
    error = auto()


class Form(Enum):
    plain = auto()
    complaint = auto()  # as in "solver: failed to allocate"
    row = auto()  # of one of our own messages
    kernels = auto()  # from the kernel's log, which tells of every job on the machine
    cut_traceback = auto()  # its exception is not in the log
    ignored = auto()  # an exception that Python printed and went on from
    in_thread = auto()  # one that ended a thread, and not its process
    caught = auto()  # its traceback starts below the program's entry
    raised = auto()  # the top of its traceback is not in the log
    uncaught = auto()


class Link(Enum):
    """How a record belongs to the one before it."""

    caused_by = auto()
    while_handling = auto()
    quoted_by = auto()  # as a pool quotes its worker's traceback
    below = auto()  # so it may be a later line of that one's message


@define(eq=False)
class Record:
    text: str  # the whole line
    writer: Writer
    file: str
    number: int
    position: int  # grows through all the inputs, in the order that they are read
    level: Level = Level.none
    form: Form = Form.plain
    shape: str = ""  # the same for lines that differ only in their numbers
    exception: str | None = None  # its class
    given_time: Moment | str | None = None  # by its envelope
    frames: tuple[Location, ...] = ()  # the outermost first
    link: Link | None = None
    linked: "Record | None" = None

    @property
    def message(self) -> str:
        return message_in(self.text)

    @property
    def time(self) -> Moment | None:
        given = self.given_time
        return (moment_in(given) if isinstance(given, str) else given) or moment_in(self.text)

    def seconds_after(self, other: "Record") -> float | None:
        mine, theirs = self.time, other.time
        if mine is None or theirs is None:
            return None
        same_clock = self.file == other.file and self.writer.host == other.writer.host
        return mine.seconds_after(theirs, same_clock=same_clock)

    def is_after(self, other: "Record") -> bool:
        """By their times or, where those do not tell, by the order of reading."""
        gap = self.seconds_after(other)
        # Many lines give whole seconds, so within one file its order is the finer clock.
        if gap is None or gap == 0 or (abs(gap) < 1 and self.file == other.file):
            return self.position > other.position
        return gap > 0

    def is_surely_after(self, other: "Record") -> bool:
        is_ordered = self.file == other.file or self.seconds_after(other) is not None
        return is_ordered and self.is_after(other)
