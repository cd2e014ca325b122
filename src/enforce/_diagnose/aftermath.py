"""Whether a process outlived a failure, judged by the ordinary lines that follow it."""

from collections import Counter

from attrs import define

from enforce._diagnose import output
from enforce._diagnose.findings import Finding
from enforce._logs.forms import says_it_goes_on
from enforce._logs.records import Level, Record
from enforce._match.causes import Ends

# How many new, ordinary lines show that a process went on from an error.
FEW_LINES = 3
# After an ending, the bytes that may be a flushed buffer or an epilogue. A whole job has many.
BUFFER = 2**14
BUFFERS_OF_A_JOB = 2**18

_LINES_OF_AN_OPENING = 20
_SHORTEST_OPENING_LINE = 12
_MOST_LINES_LOOKED_AT = 20_000


@define
class _Since:
    """What has been printed since a failure was last seen."""

    is_an_ending: bool
    ends_the_job: bool
    burst: int
    lines: int = 0
    size: int = 0
    lines_of_the_opening: int = 0
    has_begun_again: bool = False
    is_in_epilogue: bool = False

    @property
    def is_enough(self) -> bool:
        if self.size > (BUFFERS_OF_A_JOB if self.ends_the_job else BUFFER):
            return True
        is_in_doubt = self.is_an_ending or self.is_in_epilogue
        return self.lines >= FEW_LINES and (self.has_begun_again or not is_in_doubt)


class Aftermath:
    """Of the failures that still stand in one log."""

    def __init__(self) -> None:
        self.standing: dict[Finding, _Since] = {}
        self.burst = 0  # failures with no sign of going on between them share this number
        self._opening: set[str] = set()
        self._looked_at = 0
        self._is_opening = True
        self._lead = b""
        self._seen: set[int] = set()
        self._shapes: Counter[str] = Counter()

    @property
    def wants_every_line(self) -> bool:
        if self._is_opening:
            return self._looked_at < 2 * _LINES_OF_AN_OPENING
        return bool(self.standing) and self._looked_at < _MOST_LINES_LOOKED_AT

    def watch(self, finding: Finding, lead: bytes, *, is_an_ending: bool) -> None:
        """`lead` is what the job had printed before."""
        if not self.standing:
            self._seen.clear()
            self._shapes.clear()
        earlier = self.standing.get(finding)
        is_an_ending |= earlier is not None and earlier.is_an_ending
        ends_the_job = finding.first.meaning.ends is Ends.job
        self.standing[finding] = _Since(is_an_ending, ends_the_job, self.burst)
        self._is_opening, self._looked_at, self._lead = False, 0, lead

    def see_again(self, finding: Finding) -> None:
        since = self.standing[finding]
        since.lines = since.size = self._looked_at = 0

    def count_a_line(self) -> None:
        for since in self.standing.values():
            since.lines += 1

    def note_that_workers_are_gone(self, are_gone: bool) -> None:
        """Ordinary output then comes from new ones, unless their launcher first gives up."""
        for since in self.standing.values():
            since.has_begun_again = are_gone

    def outlived_by(self, record: Record) -> list[tuple[Finding, int]]:
        """Takes a record that is no failure. Gives the findings that fall, each with its burst."""
        if self._is_opening:
            self._add_to_opening(record)
        self._looked_at += 1
        if not self.standing or output.is_a_stack_frame(record) or not self._is_new(record):
            return []
        self._shapes[record.shape] += 1
        is_in_a_loop = self._shapes[record.shape] >= FEW_LINES
        is_ordinary = is_in_a_loop or not output.may_be_last_words(record)
        goes_on = record.level is Level.warning and says_it_goes_on(record.text)
        is_of_the_opening = record.message in self._opening
        # With no work before it, the word of resuming is only this start's, flushed late.
        begins_again = output.is_a_full_bar(record) or (
            output.says_it_resumes(record) and output.shows_work(output.lines_of(self._lead))
        )
        fallen = []
        for finding, since in self.standing.items():
            if record.writer.differs_from(finding.last.writer):
                continue
            since.size += len(record.text) + 1
            since.lines += FEW_LINES if goes_on and not since.is_an_ending else is_ordinary
            since.lines_of_the_opening += is_of_the_opening
            since.has_begun_again |= begins_again or since.lines_of_the_opening > 1
            since.is_in_epilogue |= output.begins_an_epilogue(record)
            if since.is_enough:
                fallen.append((finding, since.burst))
        for finding, _ in fallen:
            del self.standing[finding]
        self.burst += bool(fallen)
        return fallen

    def _add_to_opening(self, record: Record) -> None:
        if len(self._opening) < _LINES_OF_AN_OPENING and not output.is_a_stack_frame(record):
            if len(message := record.message) >= _SHORTEST_OPENING_LINE:
                self._opening.add(message)

    def _is_new(self, record: Record) -> bool:
        before = len(self._seen)
        if before >= _MOST_LINES_LOOKED_AT:
            self._seen.clear()
            self._shapes.clear()
        self._seen.add(hash(record.text))
        return len(self._seen) != before
