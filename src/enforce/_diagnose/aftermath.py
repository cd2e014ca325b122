"""Whether a process outlived a failure, judged by the ordinary lines that follow it."""

from collections import Counter, deque

from attrs import define

from enforce._diagnose import output
from enforce._diagnose.findings import Finding
from enforce._logs.forms import says_it_goes_on
from enforce._logs.records import Level, Record
from enforce._match.causes import Ends
from enforce._native import shape_of

# How many new, ordinary lines show that a process went on from an error.
FEW_LINES = 3
# After an ending, the bytes that may be a flushed buffer or an epilogue. A whole job has many.
BUFFER = 2**14
BUFFERS_OF_A_JOB = 2**18

_SMALLEST_BUFFER = 2**12
_MANY_LINES = 20
_LONG_LINE = 400  # a longer one may be a dump, which dying processes print
_MOST_LINES_LOOKED_AT = 20_000


@define
class Since:
    """What has been printed since a failure was last seen."""

    is_an_ending: bool
    ends_the_job: bool
    burst: int  # failures with no sign of going on between them share this number
    lines: int = 0
    size: int = 0
    unbuffered_lines: int = 0
    has_begun_again: bool = False
    is_in_epilogue: bool = False

    @property
    def is_enough(self) -> bool:
        is_in_doubt = (self.is_an_ending or self.is_in_epilogue) and not self.has_begun_again
        is_much = self.size > (BUFFERS_OF_A_JOB if self.ends_the_job else BUFFER)
        is_much |= self.unbuffered_lines >= _MANY_LINES and not self.ends_the_job
        return is_much or (self.lines >= FEW_LINES and not is_in_doubt)


class Aftermath:
    """Of the failures that still stand in one log."""

    def __init__(self) -> None:
        self.standing: dict[Finding, Since] = {}
        self.lead = b""  # what the job had printed before them
        self._opening: list[str] = []
        self._latest: deque[str] = deque(maxlen=FEW_LINES)
        self._burst = self._looked_at = 0
        self._seen: set[int] = set()
        self._shapes: Counter[str] = Counter()

    @property
    def wants_every_line(self) -> bool:
        is_opening = len(self._opening) < FEW_LINES
        return (is_opening or bool(self.standing)) and self._looked_at < _MOST_LINES_LOOKED_AT

    def watch(self, finding: Finding, *, is_an_ending: bool = False) -> None:
        self._looked_at = 0
        if since := self.standing.get(finding):
            since.lines = since.size = 0
            since.is_an_ending |= is_an_ending
            return
        if not self.standing or len(self._seen) > _MOST_LINES_LOOKED_AT:
            self._seen.clear()
            self._shapes.clear()
        ends_the_job = finding.first.meaning.ends is Ends.job
        self.standing[finding] = Since(is_an_ending, ends_the_job, self._burst)

    def outlived_by(self, record: Record) -> dict[Finding, Since]:
        """Takes a record that is no failure, and gives the findings that no longer stand."""
        self._looked_at += 1
        if not self.wants_every_line or output.has_sign("stack_frame", record):
            return {}
        begins_again = self._begins_again(record)
        is_new = hash(record.text) not in self._seen
        if not (self.standing and (is_new or begins_again)):
            return {}
        self._seen.add(hash(record.text))
        self._shapes[record.shape] += 1
        is_ordinary = self._shapes[record.shape] >= FEW_LINES or not output.may_be_last_words(
            record
        )
        goes_on = record.level is Level.warning and says_it_goes_on(record.text)
        for finding, since in self.standing.items():
            since.size += min(len(record.text), _LONG_LINE) + 1
            since.has_begun_again |= begins_again
            since.is_in_epilogue |= output.has_sign("epilogue", record)
            if not record.writer.differs_from(finding.last.writer):
                is_routine = finding.first.is_in_unknown_words and output.is_a_notice(record)
                is_told = goes_on and not since.is_an_ending
                since.lines += FEW_LINES if is_told else is_ordinary or is_routine
                is_alone = finding.first.any_rank is None
                since.unbuffered_lines += is_ordinary and is_alone and self._is_unbuffered(record)
        fallen = {finding: since for finding, since in self.standing.items() if since.is_enough}
        for finding in fallen:
            del self.standing[finding]
        self._burst += bool(fallen)
        return fallen

    def _is_unbuffered(self, record: Record) -> bool:
        """A logger's line is, and so is one whose like came before a buffer could have filled."""
        is_short = len(self.lead) < _SMALLEST_BUFFER
        earlier = map(shape_of, output.lines_of(self.lead)) if is_short else ()
        return record.level is Level.info or record.shape in earlier

    def _begins_again(self, record: Record) -> bool:
        """Whether the log's first lines have come once more, or a job that had worked resumes."""
        self._latest.append(record.message)
        if len(self._opening) < FEW_LINES:
            self._opening.append(record.message)
            return False
        is_a_redraw = self._opening[0] == self._opening[-1] and "%|" in record.text
        if list(self._latest) == self._opening and len(set(self._opening)) > 1 and not is_a_redraw:
            return True
        # With no work before it, the word of resuming is only this start's, flushed late.
        return output.has_sign("resumes", record) and output.shows_work(output.lines_of(self.lead))
