"""Printing, in a terminal or a pipe. Whatever is printed is text, never markup or control."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from math import inf
from typing import Any, TextIO

from enforce._base.message import format_rows
from enforce._base.printable import counted as counted
from enforce._base.printable import inert as inert

JSON_FORMAT = 1
_NAME_WIDTH = 10
# With one of these, rich takes a pipe for a terminal.
_FORCING_VARIABLES = ("FORCE_COLOR", "TTY_COMPATIBLE")


class Exit(IntEnum):
    FINE = 0
    FOUND = 1  # a failure, or no match
    BAD_INPUT = 2
    CUT_OFF = 3


class UsageError(Exception):
    """Something that the user must put right before the command can run."""


@contextmanager
def reading(option: str) -> Iterator[None]:
    """A block in which a ValueError is the fault of this option."""
    try:
        yield
    except ValueError as problem:
        raise UsageError(f"{option}: {problem}") from None


def read_seconds(option: str, text: str) -> float:
    try:
        if 0 < float(text) < inf:
            return float(text)
    except ValueError:
        pass
    raise UsageError(f"{option} {text}: give a number of seconds above 0, as in 600")


def complain(message: str) -> None:
    print(f"enforce: {inert(message)}", file=sys.stderr)


def print_json(**fields: Any) -> None:
    print(json.dumps({"format": JSON_FORMAT, **fields}, indent=2))


class Page:
    """Blocks of a heading and rows. In a pipe no line is wrapped, so that grep finds it whole."""

    def __init__(self, file: TextIO | None = None) -> None:
        self._file = file or sys.stdout
        self._is_empty = True

    def block(self, heading: str, rows: Iterable[tuple[str, object]] = (), style: str = "") -> None:
        if not self._is_empty:
            print(file=self._file)
        self._is_empty = False
        shown = [(name, inert(str(value))) for name, value in rows if value not in (None, "")]
        is_forced = any(name in os.environ for name in _FORCING_VARIABLES)
        may_draw = self._file is not None and (self._file.isatty() or is_forced)
        if not (may_draw and self._draw(inert(heading), shown, style)):
            print(inert(heading), *format_rows(shown), sep="\n", file=self._file)

    def _draw(self, heading: str, rows: list[tuple[str, str]], style: str) -> bool:
        # rich takes 40 ms to import, which a pipe should not pay.
        from rich.console import Console
        from rich.padding import Padding
        from rich.table import Table
        from rich.text import Text

        console = Console(file=self._file)
        if not console.is_terminal:
            return False
        console.print(Text(heading, f"bold {style}"))
        table = Table.grid()
        table.add_column(style="dim", min_width=_NAME_WIDTH, no_wrap=True)
        table.add_column(overflow="fold")
        for name, value in rows:
            table.add_row(Text(f"{name}: "), Text(value))
        if rows:
            console.print(Padding(table, (0, 0, 0, 2), expand=False))
        return True
