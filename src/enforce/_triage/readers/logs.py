"""Going through a log's text. Only the lines that pass the rules' filter reach Python."""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from enforce._base.secrets import Masker
from enforce._base.taxonomy import Kind
from enforce._classify import own_messages
from enforce._classify.causes import Cause, Standing
from enforce._classify.reader import Reader
from enforce._classify.reports import Report
from enforce._classify.rule_files import Rule
from enforce._native import count_newlines, plain_text, shape_of
from enforce._triage import failures
from enforce._triage.events import Event, Failure, Footing, Line, Writer
from enforce._triage.evidence import Collective, Evidence
from enforce._triage.findings import Finding
from enforce._triage.readers import attempts, collectives, envelopes, kernels, torchrun, tracebacks
from enforce._triage.readers.aftermath import Aftermath
from enforce._triage.readers.reports import event_of
from enforce._triage.readers.wording import Wording, message_of, wording_of
from enforce._triage.readers.writers import Marks, marks_in

_EXCEPTIONS = (
    r"Error: |Exception: |AssertionError|NotImplementedError|  (?:call|at|kernel|on|recovery): "
)
_WATCHED = (
    _EXCEPTIONS,
    attempts.RESTART.pattern,
    envelopes.WATCH,
    kernels.WATCH,
    torchrun.WATCH,
    tracebacks.WATCH,
    collectives.WATCH,
)
_MOST_SHAPES = 4096
_LONGEST_SHAPE = 2000
_MOST_ENVELOPES_DEEP = 4
_MOST_ROWS = 8
_LONGEST_ENDING = 2**14
_LINE = re.compile(rb"[^\r\n]+")


class _Shape(NamedTuple):
    """What holds for every line that differs from one only in its numbers."""

    key: str
    marks: Marks
    wording: Wording
    may_be_an_envelope: bool
    is_only_a_report: bool  # none of what follows, nor a part of a traceback's frame
    is_row: bool
    is_restart: bool
    names_a_kernel: bool
    is_torchruns: bool
    names_a_collective: bool


def _shape(key: str, text: str) -> _Shape:
    marks, wording = marks_in(own_messages.without_origin(text)), wording_of(text)
    patterns = (
        own_messages.ROW,
        attempts.RESTART,
        kernels.WATCH,
        torchrun.WATCH,
        collectives.WATCH,
    )
    parts = [re.search(pattern, text) is not None for pattern in patterns]
    is_only_a_report = not (any(parts) or re.search(tracebacks.WATCH, text))
    return _Shape(key, marks, wording, envelopes.may_be_an_envelope(text), is_only_a_report, *parts)


def _is_handled(failure: Failure, wording: Wording, is_warning: bool) -> bool:
    if failure.standing is Standing.FATAL:
        return False
    # A launcher only warns of a signal, and a job that hangs can do no more than warn.
    is_only_ever_a_warning = failure.cause in (Cause.stopped, Cause.hang)
    return wording.says_it_goes_on or (is_warning and not is_only_ever_a_warning)


class LogReader:
    """One for all the logs of a job, since a traceback may go on in the next file."""

    def __init__(self, rules: list[Rule]) -> None:
        self._rules = Reader(rules, watch=_WATCHED)
        self._shapes: dict[str, _Shape] = {}
        self._tracebacks = tracebacks.Tracebacks(self._add, self._withdraw, self._note_waiting)
        self._summary = torchrun.Summary()
        self._kernels = kernels.KernelNames()
        self.masker = Masker()
        self.position = 0

    def begin(self, path: str, writer: Writer) -> None:
        self._path, self._file_writer = path, writer
        self._attempts, self._aftermath = attempts.Attempts(), Aftermath()
        self._own_messages: dict[Writer, Event] = {}
        self._last_counted: tuple[int, Finding] | None = None
        self._repeats: dict[Hashable, Finding] = {}
        self._block, self._start = b"", 0
        self._line_before: str | None = None  # within an envelope
        self._first_number = 1

    def read(self, blocks: Iterable[bytes]) -> None:
        for block in filter(None, map(plain_text, blocks)):
            self._block, number, end = block, self._first_number, 0
            for newlines, start, next_end, _ in self._rules.select(block):
                if start - end > 1:
                    self._read_between(number, end, start)
                number, end = self._first_number + newlines, next_end
                self._read_raw(number, start, end)
            self._read_between(number, end, len(block))
            self._attempts.look_for_progress(block, self.position, self.position + len(block))
            self._aftermath.keep(self._attempts.tallies, block, self.position)
            self._first_number += count_newlines(block)
            self.position += len(block)

    def finish(self) -> Evidence:
        self._aftermath.judge(self._block)
        return self._attempts.finish()

    def last_lines(self, count: int) -> list[Line]:
        """Of the log just read, leaving out empty ones."""
        lines: list[Line] = []
        pieces = self._block[-_LONGEST_ENDING:].split(b"\n")
        for back, piece in enumerate(reversed(pieces)):
            text = piece.rstrip().rpartition(b"\r")[2].decode(errors="replace")
            text = self.masker.in_text(text)
            writer = self._shape_of(text).marks.read(text, self._file_writer)
            if text:
                lines.append(
                    Line(text, writer, self._path, self._first_number - back, self.position)
                )
            if len(lines) == count:
                break
        return lines[::-1]

    def _read_between(self, number: int, start: int, end: int) -> None:
        if self.position + start >= self._tracebacks.needs_every_line_until:
            return
        for match in _LINE.finditer(self._block, start, end):
            if self.position + start >= self._tracebacks.needs_every_line_until:
                return
            number += self._block.count(b"\n", start, match.start())
            start = match.start()
            self._read_raw(number, start, match.end())

    def _read_raw(self, number: int, start: int, end: int) -> None:
        block, writer = self._block, self._file_writer
        self._start, self._line_before = start, None
        if start and block[start - 1] == ord("\r"):
            # A launcher's prefix stands before the progress bar's redraws.
            head = block.rfind(b"\n", max(start - 2**16, 0), start) + 1
            prefix = block[head : min(head + 100, start)].decode(errors="replace")
            writer = self._shape_of(prefix).marks.read(prefix, writer)
        text = block[start:end].decode(errors="replace")
        self._read_text(Line(text, writer, self._path, number, self.position + start), 0, False)

    def _shape_of(self, text: str) -> _Shape:
        key = shape_of(text)
        shape = self._shapes.get(key)
        if shape is None:
            if len(self._shapes) >= _MOST_SHAPES:
                self._shapes.clear()
            shape = _shape(key, text)
            if len(key) <= _LONGEST_SHAPE:
                self._shapes[key] = shape
        return shape

    def _read_text(self, line: Line, depth: int, is_warning: bool) -> None:
        text = line.text
        shape = self._shape_of(text)
        may_open = shape.may_be_an_envelope and depth < _MOST_ENVELOPES_DEEP
        if may_open and (envelope := envelopes.opened(text)):
            self._read_envelope(line, envelope, depth, is_warning)
            return
        writer = shape.marks.read(text, line.writer)
        report = self._rules.read(text)
        likeness = None
        if report and shape.is_only_a_report and not self._tracebacks.is_reading(writer):
            groups = report.groups
            told = groups.get("rank") if "summary" in groups else tuple(groups.values())
            likeness = shape.key, writer, is_warning, report.meaning, told
            if self._counts_as_a_repeat(likeness, line):
                return
        # Here, before any part of the line is cut out to be quoted.
        if (masked := self.masker.in_text(text)) != text:
            line = line._replace(text=masked)
            text, report = masked, report and self._rules.read(masked)
        if writer != line.writer:
            line = Line(text, writer, *line[2:])
        if self._tracebacks.read_structure(line, self._text_before):
            return
        if shape.is_row:
            event = self._own_messages.get(writer)
            if event and event.rows is not None and len(event.rows) < _MOST_ROWS:
                event.rows.append(text)
            return
        if shape.is_restart:
            self._attempts.restart()
            self._repeats.clear()
        if shape.names_a_kernel:
            self._kernels.read(text, self._attempts.current)
        if shape.names_a_collective:
            collectives.read(line, self._attempts.current)
        if shape.is_torchruns and (ending := self._summary.read(line, self._attempts.current)):
            self._add(ending)
            return
        finding = self._read_failure(line, report, shape.wording, is_warning)
        # A line that says it retries has more to do than be counted.
        if (
            likeness
            and finding
            and not shape.wording.says_it_goes_on
            and len(self._repeats) < _MOST_SHAPES
        ):
            self._repeats[likeness] = finding

    def _counts_as_a_repeat(self, likeness: Hashable, line: Line) -> bool:
        """The short way for a flood, whose lines would each come to the same finding."""
        finding = self._repeats.get(likeness)
        if finding is None or self._attempts.has_seen_an_ending:
            return False
        finding.count += self._last_counted != (line.number, finding)
        finding.last_position, self._last_counted = line.position, (line.number, finding)
        return True

    def _read_envelope(
        self, line: Line, envelope: envelopes.Envelope, depth: int, is_warning: bool
    ) -> None:
        writer, prefix = line.writer, envelope.prefix
        if prefix:
            writer = self._shape_of(prefix).marks.read(prefix, writer)
        if envelope.rank is not None or envelope.host:
            rank = writer.rank if envelope.rank is None else envelope.rank
            writer = writer._replace(rank=rank, host=envelope.host or writer.host)
        time = envelope.time or line.time
        for text in envelope.lines:
            inner = Line(text, writer, line.file, line.number, line.position, time)
            self._read_text(inner, depth + 1, is_warning or envelope.is_warning)
            self._line_before = text

    def _text_before(self) -> str:
        if self._line_before is not None:
            return self._line_before
        before = self._block[max(self._start - 1000, 0) : self._start].rstrip()
        return before.rpartition(b"\n")[2].decode(errors="replace")

    def _read_failure(
        self, line: Line, report: Report | None, wording: Wording, is_warning: bool
    ) -> Finding | None:
        exception = wording.exception
        is_in_doubt = exception and not wording.begins_with_exception
        if exception and is_in_doubt and not self._tracebacks.expects_an_exception(line, exception):
            exception = None
        footing = Footing.RAISED if exception else Footing.PRINTED
        footing = Footing.UNCAUGHT if wording.is_uncaught_in_cpp else footing
        event = None
        if report and report.meaning.kind is not Kind.not_ready:
            event = event_of(report, line, footing, self._rules, self._attempts.current)
            if event.rows is not None:
                self._own_messages[line.writer] = event
        elif exception:
            failure = failures.of_exception(exception, message_of(line.text, exception))
            event = Event.of_writer(failure, line, footing)
        if event and _is_handled(event.failure, wording, is_warning or wording.is_warning):
            event.footing = Footing.HANDLED
            if wording.says_it_goes_on and self._attempts.current.tally.outlive(event):
                self._repeats.clear()
        event = self._tracebacks.read(line, event, exception)
        return self._add(event) if event else None

    def _add(self, event: Event) -> Finding:
        line, attempts = event.line, self._attempts
        attempts.look_for_progress(self._block, self.position, line.position)
        is_ending = bool(event.report and event.report.groups.get("local_rank"))
        if attempts.has_seen_an_ending:
            self._repeats.clear()
        finding = attempts.add(event, is_workers_ending=is_ending)
        # A line counts once, though it be redrawn or cut in two.
        finding.count -= self._last_counted == (line.number, finding)
        self._last_counted = line.number, finding
        return finding

    def _withdraw(self, event: Event) -> None:
        self._last_counted = None
        self._repeats.clear()
        self._attempts.withdraw(event)

    def _note_waiting(self, line: Line, operation: str) -> None:
        rank = line.writer.local_rank if line.writer.rank is None else line.writer.rank
        if rank is not None:
            self._attempts.current.note_waiting(Collective(operation), 1 << rank)
