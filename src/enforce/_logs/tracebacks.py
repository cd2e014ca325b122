"""Python's tracebacks: chained, behind any prefix, interleaved, or drawn by rich or IPython."""

import re
from collections.abc import Callable
from functools import lru_cache

from attrs import Factory, define

from enforce._errors import Location
from enforce._logs.forms import level_and_form
from enforce._logs.patterns import PATTERNS
from enforce._logs.ranks import as_rank
from enforce._logs.records import Form, Level, Link, Record, Writer

WATCH = (
    r"Traceback \(most recent call last\)|File \".*\", line \d"
    r"|exception was the direct cause|During handling of the above"
)

_HEADER = "Traceback (most recent call last)"
_SURELY_A_CLASS = re.compile(r"\.|[a-z][A-Z]")
# What a traceback's outermost function says of it. Below any other, something caught it.
_FORMS_BY_ENTRY = {
    **dict.fromkeys(("<module>", "_run_module_as_main", "_bootstrap"), Form.uncaught),
    **dict.fromkeys(("__del__", "_run_finalizers", "_exitfunc", "emit"), Form.ignored),
    "_bootstrap_inner": Form.in_thread,
}
_TELLS_OF_A_FAILURE = re.compile(r"fail|error|exception|retry|unable|could not", re.IGNORECASE)
_DIGITS = re.compile(r" *\d+")
_LONGEST_PREFIX = 300
# How many of its writer's lines may part a traceback's frames, or go on with its message.
_PATIENCE = 8
_MOST_FRAMES = 200
_MOST_OPEN = 2**15
_OPEN_FOR_BYTES = 2**13
_BYTES_OF_A_LINE = 1000

_frame = lru_cache(maxsize=4096)(Location)  # thousands of ranks print the same ones


@lru_cache(maxsize=256)
def _pattern_for(prefix: str) -> re.Pattern[str]:
    return re.compile(r" *\d+".join(map(re.escape, prefix.split("0"))))


@define
class _Traceback:
    header: Record | None
    form: Form | None = None  # where the line before it settles that
    level: Level | None = None
    origin: Writer | None = None  # where another process has quoted it
    link: Link | None = None
    linked: Record | None = None
    prefix: str = ""
    frames: list[Location] = Factory(list)
    patience: int = _PATIENCE
    guess: Record | None = None  # its exception, unless a surer one follows
    exception: Record | None = None
    expires: int = 0  # the position past which no line goes on with its message
    next_link: Link | None = None
    next_origin: Writer | None = None

    def body_of(self, text: str) -> str | None:
        prefix = _pattern_for(_DIGITS.sub("0", self.prefix)).match(text)
        return text[prefix.end() :] if prefix else None

    def quotes(self, body: str) -> bool:
        return bool(self.frames) and body.startswith("    ")

    def complete(self, record: Record) -> Record:
        entry = self.frames[0].function if self.header and self.frames else None
        record.form = self.form or (
            _FORMS_BY_ENTRY.get(entry, Form.caught) if entry else Form.raised
        )
        if record.form is Form.caught and self.level:
            record.level = self.level
        record.frames, record.link, record.linked = tuple(self.frames), self.link, self.linked
        record.writer = self.origin or record.writer
        return record


class Tracebacks:
    """Turns the lines of each traceback into one record, which is that of its exception."""

    def __init__(self, line_before: Callable[[], str]) -> None:
        self._line_before = line_before
        self._open: dict[Writer, _Traceback] = {}
        # An exception of the user's own class has no word for the filter to find.
        self.needs_every_line_until = 0

    def read(self, record: Record, *, may_be_structure: bool) -> list[Record]:
        traceback = self._open.get(record.writer)
        if may_be_structure and (ended := self._read_structure(record, traceback)) is not None:
            return ended
        if traceback is None or (traceback.exception and record.exception):
            if record.exception:
                self._end(self._begin(record, _Traceback(None)), record)
            return [record]
        if traceback.exception:
            return self._read_below(record, traceback, traceback.exception)
        return self._read_within(record, traceback)

    def is_source(self, text: str, writer: Writer) -> bool:
        """Whether it is the code that a frame quotes."""
        last = self._open.get(writer)
        return last is not None and last.quotes(last.body_of(text) or "")

    def close(self) -> list[Record]:
        """At the end of a log."""
        return [record for writer in list(self._open) for record in self._abandon(writer)]

    def _read_structure(self, record: Record, last: _Traceback | None) -> list[Record] | None:
        text = record.text
        if _HEADER in text:
            is_chained = last is not None and last.next_link is not None
            # With no marks, a second header may be another process's, so only a guess is kept.
            ended = self._abandon(record.writer) if last and last.guess else []
            if last and ended:
                last.exception = ended[0]
            traceback = self._begin(record, _Traceback(record), last)
            if not is_chained:
                self._read_announcement(traceback, record)
            before = text.partition(_HEADER)[0].removesuffix("Original ")
            if "╭" not in before and not before.endswith("  "):
                traceback.prefix = before[:_LONGEST_PREFIX]
            return ended
        if frame := PATTERNS["frame"].search(text):
            if last is None or last.exception:  # the log starts here, or they are quoted
                last = self._begin(record, _Traceback(None), last)
            last.prefix = text[: frame.start()].removesuffix("  ")[:_LONGEST_PREFIX]
            self._enter(last, record, *frame.groups())
        elif last and ("direct cause of the" in text or "During handling of the" in text):
            last.next_link = Link.caused_by if "direct" in text else Link.while_handling
            self._prolong(last, record)
        else:
            return None
        return []

    def _begin(self, record: Record, new: _Traceback, last: _Traceback | None = None) -> _Traceback:
        if last and last.exception:
            is_near = record.position < last.expires
            is_quoted = new.header is None or last.next_origin or "Original " in record.text
            new.link = last.next_link or (Link.quoted_by if is_near and is_quoted else None)
            if new.link:
                new.linked, new.level = last.exception, last.level
                new.origin = last.origin if last.next_link else last.next_origin
                new.form = last.form if last.next_link else last.exception.form
        if len(self._open) >= _MOST_OPEN:
            self._open.clear()
        self._open[record.writer] = new
        self._prolong(new, record)
        return new

    def _read_announcement(self, traceback: _Traceback, header: Record) -> None:
        before = self._line_before()
        if (told := PATTERNS["announcement"].search(before)) and told.lastgroup:
            traceback.form = Form[told.lastgroup]
        if header.level is Level.warning or (
            _TELLS_OF_A_FAILURE.search(before) and level_and_form(before)[0] is Level.warning
        ):
            traceback.level = Level.warning

    def _prolong(self, traceback: _Traceback, record: Record) -> None:
        # Thousands of ranks may take turns, a line each.
        reach = _OPEN_FOR_BYTES + _BYTES_OF_A_LINE * len(self._open)
        traceback.patience = _PATIENCE
        traceback.expires = self.needs_every_line_until = record.position + reach

    def _enter(
        self, traceback: _Traceback, record: Record, file: str, line: str, function: str | None
    ) -> None:
        del traceback.frames[_MOST_FRAMES - 1 :]
        traceback.frames.append(_frame(file, int(line), function or "<module>"))
        self._prolong(traceback, record)

    def _read_within(self, record: Record, traceback: _Traceback) -> list[Record]:
        if frame := PATTERNS["drawn_frame"].search(record.text):
            self._enter(traceback, record, frame[1] or frame[4], frame[2] or frame[5], frame[3])
            return []
        body = traceback.body_of(record.text) or ""
        is_source = not record.exception and traceback.quotes(body)
        if is_source or (traceback.header and PATTERNS["drawn_source"].match(body)):
            return []
        is_whole = traceback.frames and (traceback.header or traceback.linked)
        named = PATTERNS["any_class"].match(body) if is_whole else None
        if record.exception or (named and _SURELY_A_CLASS.search(named[1])):
            record.exception = record.exception or (named and named[1])
            self._end(traceback, record)
            return [record]
        if named and traceback.guess is None:  # or it is another process's "Epoch: 3"
            traceback.guess, record.exception = record, named[1]
            return []
        traceback.patience -= 1
        return [record] if traceback.patience > 0 else [*self._abandon(record.writer), record]

    def _end(self, traceback: _Traceback, record: Record) -> None:
        traceback.exception, traceback.guess = record, None
        self._prolong(traceback, record)
        self._note_origin(traceback, record)
        traceback.complete(record)
        traceback.frames = []

    def _read_below(self, record: Record, traceback: _Traceback, exception: Record) -> list[Record]:
        traceback.patience -= 1
        if traceback.patience >= 0 and record.position < traceback.expires:
            record.link, record.linked = Link.below, exception
            self._note_origin(traceback, record)
        elif record.position >= traceback.expires:  # a long message may come before its chain
            del self._open[record.writer]
        return [record]

    @staticmethod
    def _note_origin(traceback: _Traceback, record: Record) -> None:
        if named := PATTERNS["quoted_writer"].search(record.text):
            pid, rank = named["pid"], as_rank(named["local_rank"])
            traceback.next_origin = Writer(None, named["host"], int(pid) if pid else None, rank)

    def _abandon(self, writer: Writer) -> list[Record]:
        traceback = self._open.pop(writer)
        if traceback.guess:
            return [traceback.complete(traceback.guess)]
        if traceback.exception or traceback.linked or traceback.header is None:
            return []
        header = traceback.complete(traceback.header)
        if header.form not in (Form.ignored, Form.in_thread):
            header.form = Form.cut_traceback
        return [header]
