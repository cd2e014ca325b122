"""All that one input, or a whole job, tells."""

from enum import StrEnum, auto
from typing import NamedTuple

from attrs import Factory, asdict, define

from enforce._diagnose.findings import Fate, Tally
from enforce._diagnose.sightings import Sighting
from enforce._diagnose.waits import Waits
from enforce._logs.clock import Moment
from enforce._logs.records import Record
from enforce._match.precedence import Precedence


class Outcome(StrEnum):
    failed = auto()
    finished = auto()
    cut_off = auto()  # there is a sign that it did not end
    unknown = auto()


class Kernel(NamedTuple):
    name: str
    device: int | None = None


@define
class Evidence:
    tally: Tally = Factory(Tally)
    waits: Waits = Factory(Waits)
    hosts: dict[int, str] = Factory(dict)  # by rank
    failed_hosts: set[str] = Factory(set)  # where a launcher saw a process fail by itself
    wrappers_hosts: set[str | None] = Factory(set)  # None if one may have started work elsewhere
    pids: set[int] = Factory(set)
    first_to_end: Sighting | None = None  # by its launcher's account
    kernel: Kernel | None = None
    recorded: set[Outcome] = Factory(set)  # by each wrapper of `enforce run`
    report_files: set[str] = Factory(set)  # those that a wrapper wrote
    shared_logs: dict[str, str] = Factory(dict)  # the sign that each has another job's lines
    outlived: set[object] = Factory(set)  # the identities of what a later program followed
    # The cause, kind and code of what ended the job before it was requeued.
    earlier_causes: set[tuple[object, ...]] = Factory(set)
    has_worked: bool = False
    has_lost_a_rank: bool = False  # which is gone, and left no record
    is_work_done: bool = False
    has_finished: bool = False  # by a launcher's word
    is_a_jobs: bool = False  # and not only the kernel's
    cut: str | None = None  # the sign that it did not end
    last_line: Record | None = None
    last_time: Moment | None = None

    def may_lack_the_cause_of(self, failure: Sighting) -> bool:
        """It may be among the lines of a shared log, which were set aside."""
        return bool(self.shared_logs) and failure.precedence < Precedence.CAUSE

    def absorb(self, other: "Evidence") -> None:
        for finding in other.tally:
            self.tally.merge(finding)
        self.waits.absorb(other.waits)
        for name, theirs in asdict(other, recurse=False).items():
            if isinstance(theirs, set | dict | bool):  # what either input tells holds for the job
                mine = getattr(self, name)
                mine |= theirs  # in place, since a job may have thousands of logs
                setattr(self, name, mine)
        self.kernel, self.cut = self.kernel or other.kernel, self.cut or other.cut
        self.last_line = other.last_line or self.last_line
        self.last_time = max(filter(None, (self.last_time, other.last_time)), default=None)
        if other.first_to_end:
            self.note_ending(other.first_to_end)

    def absorb_earlier_attempt(self, other: "Evidence") -> None:
        for finding in other.tally:
            if finding.fate is Fate.stands:
                finding.fate = Fate.earlier_attempt
            finding.may_yet_stand = False
            self.tally.merge(finding)

    def note_ending(self, ending: Sighting) -> None:
        if self.first_to_end is None or self.first_to_end.record.is_after(ending.record):
            self.first_to_end = ending
