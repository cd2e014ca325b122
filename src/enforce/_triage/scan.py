"""Going through a log's blocks, and collecting its findings."""

from collections.abc import Hashable, Iterable

from enforce._base.text import shorten
from enforce._classify import own_messages
from enforce._classify.lines import FILTER, Directness, may_turn_on_a_number
from enforce._native import count_newlines, plain_text
from enforce._triage.findings import Finding, Sighting, group_of
from enforce._triage.messages import Message, lines_in, read_message, text_of_line
from enforce._triage.ranks import PREFIX_LENGTH, rank_of_file, rank_of_line

_LONGEST_QUOTE = 400
_MOST_SHAPES = 4096
_ROWS_REACH = 8192
_WITHOUT_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)


class Scan:
    def __init__(self) -> None:
        self.findings: dict[Hashable, Finding] = {}
        # Most repeats differ only in their digits, and need not be read again.
        self._shapes: dict[int, Finding | None] = {}

    def read(self, path: str, blocks: Iterable[bytes]) -> None:
        self._path, self._file_rank = path, rank_of_file(path)
        self._counted: tuple[int, Finding] | None = None
        first_line = 1
        for self._block in map(plain_text, blocks):
            for newlines, start, end in FILTER.select(self._block):
                self._take(first_line + newlines, start, end)
            first_line += count_newlines(self._block)

    def _take(self, line: int, start: int, end: int) -> None:
        raw = self._block[start:end]
        shape = hash(raw.translate(_WITHOUT_DIGITS))
        if shape in self._shapes:
            finding = self._shapes[shape]
            if finding is None:
                return
            text = text_of_line(raw)
            if finding.certainty == 2 or "[rank " not in text:
                self._count(finding, line, self._rank(text, start))
                return
        text = text_of_line(raw)
        message, finding = read_message(text), None
        if message is not None:
            rank = self._rank(text, start)
            finding = self._file(message, line, rank, end)
            self._count(finding, line, rank)
        if not may_turn_on_a_number(text, message and message.report):
            if len(self._shapes) >= _MOST_SHAPES:
                self._shapes.clear()
            self._shapes[shape] = finding

    def _rank(self, text: str, start: int) -> int | None:
        # The rank that ends one of our headlines is the one that failed, not the one that writes.
        rank = rank_of_line(own_messages.without_origin(text), self._file_rank)
        if rank is None and self._block[start - 1 : start] == b"\r":
            # A launcher's prefix stands before the progress bar's redraws.
            head = self._block.rfind(b"\n", 0, start) + 1
            return rank_of_line(text_of_line(self._block[head : head + PREFIX_LENGTH]))
        return rank

    def _count(self, finding: Finding, line: int, rank: int | None) -> None:
        # A line counts once, though it be redrawn or cut in two.
        if self._counted is None or self._counted[0] != line or self._counted[1] is not finding:
            finding.count += 1
        self._counted = line, finding
        if rank is not None:
            finding.rank_bits |= 1 << rank

    def _file(self, message: Message, line: int, rank: int | None, end: int) -> Finding:
        error, group = message.report.error, group_of(message, self.findings)
        origin = error.rank
        certainty = 0 if origin is None else 2 if origin == rank else 1
        finding = self.findings.get(group)
        if finding is not None and finding.certainty >= certainty:
            return finding
        if message.report.directness is Directness.OWN_MESSAGE:
            own_messages.read_rows(error, message.below or self._lines_below(end, rank))
        quote = shorten(message.text, _LONGEST_QUOTE)
        first = Sighting(error, self._path, line, rank if origin is None else origin, quote)
        if finding is None:
            return self.findings.setdefault(group, Finding(first, message.was_recovered, certainty))
        finding.first, finding.certainty = first, certainty
        return finding

    def _lines_below(self, end: int, rank: int | None) -> list[str]:
        texts = text_of_line(self._block[end : end + _ROWS_REACH]).split("\n")[1:-1]
        own = [text for text in texts if rank_of_line(text, self._file_rank) == rank]
        return [line for text in own for line in lines_in(text)]
