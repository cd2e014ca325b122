"""Going through a log's text. Most lines of a large log are passed over, and never reach Python."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from enforce._logs import envelopes, forms, tracebacks
from enforce._logs.clock import Moment
from enforce._logs.records import Form, Level, Record, Writer
from enforce._logs.writers import Marks, marks_in
from enforce._native import count_newlines, plain_text, shape_of

# The lines that any `select` must give.
WATCHED = (forms.WATCH, envelopes.WATCH, tracebacks.WATCH)
# How much of a log's end is read line by line, for errors in words that nothing looks for.
READ_WHOLE = 2**14

# (newlines before it, start, end) of each line of a block that is worth reading.
Picked = Sequence[tuple[int, int, int]]

_BLOCKS_OF_A_LONG_LOG = 64
_BLOCKS_AHEAD = 8
_MOST_SHAPES = 4096
_LONGEST_SHAPE = 2000
_MOST_ENVELOPES_DEEP = 4
_KEPT_BEFORE = 2**15
_LINE = re.compile(rb"[^\r\n]+")
_STRUCTURE = re.compile(tracebacks.WATCH)


class _Shape(NamedTuple):
    """What holds for every line that differs from one only in its numbers."""

    key: str
    marks: Marks
    level: Level
    form: Form
    exception: str | None
    may_be_an_envelope: bool
    may_be_structure: bool


_shapes: dict[str, _Shape] = {}


def _shape_of(text: str) -> _Shape:
    key = shape_of(text)
    shape = _shapes.get(key)
    if shape is None:
        traits = envelopes.may_be_an_envelope(text), _STRUCTURE.search(text) is not None
        shape = _Shape(key, marks_in(text), *forms.level_and_form(text), *traits)
        if len(_shapes) >= _MOST_SHAPES:
            _shapes.clear()
        if len(key) <= _LONGEST_SHAPE:
            _shapes[key] = shape
    return shape


class LogReader:
    """Reads one log. While its user sets `wants_every_line`, it passes over none."""

    def __init__(
        self, select: Callable[[bytes], Picked], path: str, writer: Writer, position: int = 0
    ) -> None:
        self._select, self._path, self._writer = select, path, writer
        self._tracebacks = tracebacks.Tracebacks(self._line_before)
        self.wants_every_line = False
        self.position = position
        self._block = self._last_block = b""
        self._start = self._whole_from = 0
        self._first_number = 1
        self._damage: Exception | None = None
        self._inner_line: str | None = None

    def records(self, blocks: Iterable[bytes]) -> Iterator[Record]:
        """Each block must end where a line does."""
        for block, whole_from, picked in self._picked(self._joined(blocks)):
            self._last_block, self._block, self._whole_from = self._block, block, whole_from
            number, end = self._first_number, 0
            for newlines, start, next_end in picked:
                if start - end > 1:
                    yield from self._read_between(number, end, start)
                number, end = self._first_number + newlines, next_end
                yield from self._read_line(number, start, end)
            yield from self._read_between(number, end, len(block))
            self._first_number += count_newlines(block)
            self.position += len(block)
        self._start = len(self._block)
        yield from self._tracebacks.close()
        if self._damage:
            raise self._damage

    def _joined(self, blocks: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
        """Each with the place from which it may be of the log's end."""
        held = b""
        try:
            for block in map(plain_text, blocks):
                if len(block) < READ_WHOLE and len(held) < 16 * READ_WHOLE:
                    held += block
                    continue
                yield held, len(held) + len(block) - READ_WHOLE
                held = block
        except Exception as damage:  # the rest is unreadable, and what came before it still counts
            self._damage = damage
        yield held, len(held) - READ_WHOLE

    def _picked(self, blocks: Iterator[tuple[bytes, int]]) -> Iterator[tuple[bytes, int, Picked]]:
        """In a long log, two threads pick the lines of the next few blocks meanwhile."""
        for count, (block, whole_from) in enumerate(blocks):
            yield block, whole_from, self._select(block)
            if count == _BLOCKS_OF_A_LONG_LOG:
                from concurrent.futures import ThreadPoolExecutor

                with ThreadPoolExecutor(2) as pool:
                    begun = ((*each, pool.submit(self._select, each[0])) for each in blocks)
                    ahead = deque(islice(begun, _BLOCKS_AHEAD))
                    while ahead:
                        block, whole_from, picking = ahead.popleft()
                        ahead += islice(begun, 1)
                        yield block, whole_from, picking.result()

    def text_before(self) -> bytes:
        """What leads up to the line being read or, after the last, to the log's end."""
        lead = self._block[max(self._start - _KEPT_BEFORE, 0) : self._start]
        return (self._last_block[len(lead) - _KEPT_BEFORE - 1 :] + lead)[-_KEPT_BEFORE:]

    def _read_between(self, number: int, start: int, end: int) -> Iterator[Record]:
        block, at = self._block, start
        while True:
            is_needed = self.position + at < self._tracebacks.needs_every_line_until
            if not (is_needed or self.wants_every_line or at >= self._whole_from):
                if self._whole_from >= end:
                    return
                at = max(block.rfind(b"\n", at, self._whole_from), at)
                self._whole_from = at
            if (line := _LINE.search(block, at, end)) is None:
                return
            number += block.count(b"\n", start, line.start())
            start, at = line.span()
            yield from self._read_line(number, start, at)

    def _read_line(self, number: int, start: int, end: int) -> list[Record]:
        block, writer = self._block, self._writer
        self._start, self._inner_line = start, None
        if start and block[start - 1] == ord("\r"):
            # A launcher's prefix stands before the progress bar's redraws.
            head = block.rfind(b"\n", max(start - 2**16, 0), start) + 1
            prefix = block[head : min(head + 100, start)].decode(errors="replace")
            writer = _shape_of(prefix).marks.read(prefix, writer)
        return self._read_text(block[start:end].decode(errors="replace"), writer, number)

    def _read_text(
        self,
        text: str,
        writer: Writer,
        number: int,
        depth: int = 0,
        level: Level | None = None,
        time: Moment | str | None = None,
    ) -> list[Record]:
        key, marks, own_level, form, exception, may_open, may_be_structure = _shape_of(text)
        if (
            may_open
            and "\\n" in text
            and self._tracebacks.is_source(text, marks.read(text, writer))
        ):
            return []  # its line ends are in a string of the program's
        if may_open and depth < _MOST_ENVELOPES_DEEP and (envelope := envelopes.opened(text)):
            writer = envelope.writer(_shape_of(envelope.prefix).marks.read(envelope.prefix, writer))
            level, time, records = envelope.level or level, envelope.time or time, []
            for line in filter(None, envelope.lines):
                records += self._read_text(line, writer, number, depth + 1, level, time)
                self._inner_line = line
            return records
        if level and own_level is Level.none:
            own_level = level
        place = self._path, number, self.position + self._start
        record = Record(
            text, marks.read(text, writer), *place, own_level, form, key, exception, time
        )
        return self._tracebacks.read(record, may_be_structure=may_be_structure)

    def _line_before(self) -> str:
        if self._inner_line is not None:
            return self._inner_line
        return self.text_before()[-1000:].rstrip().rpartition(b"\n")[2].decode(errors="replace")
