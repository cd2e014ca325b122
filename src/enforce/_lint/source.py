"""A file's bytes, and places in them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

_LINE_END = re.compile(rb"\r\n?|\n")
_INDENT = re.compile(rb"[ \t]*")
_IGNORE = re.compile(rb"enforce\s*:\s*ignore\b(?:\s*\[([^\]]*)\])?", re.IGNORECASE)

EVERY_RULE = "*"


class UnreadableError(Exception):
    """Its text says why a file cannot be linted."""


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes


def rule_names(text: str) -> list[str]:
    """As a user may type them: in any letter case, with underscores, and with commas between."""
    return text.lower().replace("_", "-").replace(",", " ").split()


def insertion(offset: int, text: bytes) -> Edit:
    return Edit(offset, offset, text)


def first_in(places: list[int], start: int, end: int) -> int | None:
    """Of offsets that are in order."""
    index = bisect_left(places, start)
    return places[index] if index < len(places) and places[index] < end else None


def any_in(places: list[int], start: int, end: int) -> bool:
    return first_in(places, start, end) is not None


class Source:
    """Every offset in `_lint` counts these bytes."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._is_ascii = data.isascii()
        self.start = 3 if data.startswith(b"\xef\xbb\xbf") else 0  # past a byte order mark

    @cached_property
    def line_starts(self) -> list[int]:
        return [self.start, *(each.end() for each in _LINE_END.finditer(self.data))]

    @cached_property
    def newline(self) -> bytes:
        first = _LINE_END.search(self.data)
        return first[0] if first else b"\n"

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_start(self, offset: int) -> int:
        return self.line_starts[self.line_of(offset) - 1]

    def line_end(self, offset: int) -> int:
        line = self.line_of(offset)
        if line == len(self.line_starts):
            return len(self.data)
        start = self.line_starts[line]
        return start - (2 if self.data.endswith(b"\r\n", 0, start) else 1)

    def column_of(self, offset: int) -> int:
        """In characters, from 1."""
        start = self.line_start(offset)
        return 1 + (offset - start if self._is_ascii else len(self.text(start, offset)))

    def indent_at(self, offset: int) -> bytes:
        indent = _INDENT.match(self.data, self.line_start(offset))
        return indent[0] if indent else b""

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def ignored(self, comments: Iterable[tuple[int, int]]) -> set[tuple[int, str]]:
        """Each line and rule of an `enforce: ignore`. Alone on a line, it speaks for the next."""
        found = set()
        for start, end in comments:
            for mark in _IGNORE.finditer(self.data, start, end):
                before = self.data[self.line_start(start) : start]
                after = self.data[end : self.line_end(end)].strip(b" \t\\")
                is_alone = not before.strip() and not after
                line = self.line_of(end - 1) + 1 if is_alone else self.line_of(start)
                rules = rule_names((mark[1] or b"").decode(errors="replace")) or [EVERY_RULE]
                found |= {(line, rule) for rule in rules}
        return found

    def edited(self, edits: Iterable[Edit]) -> bytes:
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.data[done : edit.start], edit.text]
            done = edit.end
        return b"".join([*pieces, self.data[done:]])
