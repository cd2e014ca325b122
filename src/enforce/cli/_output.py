"""Printing, in a terminal or a pipe. Whatever is printed is text, never markup or control."""

import json
import sys
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from enforce._base.message import format_rows

JSON_FORMAT = 1
_NAME_WIDTH = 10


class Exit(IntEnum):
    FINE = 0
    FOUND = 1  # a failure, or no match
    BAD_INPUT = 2


class UsageError(Exception):
    """Something that the user must put right before the command can run."""


def inert(text: str) -> str:
    """The text with what a terminal would act on spelled out."""
    return "".join(
        each if each.isprintable() or each == "\n" else ascii(each)[1:-1]
        for each in text.expandtabs(4)
    )


def complain(message: str) -> None:
    print(f"enforce: {inert(message)}", file=sys.stderr)


def print_json(**fields: Any) -> None:
    print(json.dumps({"format": JSON_FORMAT, **fields}, indent=2))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class Page:
    """Blocks of a heading and rows. In a pipe no line is wrapped, so that grep finds it whole."""

    def __init__(self) -> None:
        self._console = Console()
        self._is_empty = True

    def block(self, heading: str, rows: Iterable[tuple[str, object]] = (), style: str = "") -> None:
        if not self._is_empty:
            print()
        self._is_empty = False
        shown = [(name, inert(str(value))) for name, value in rows if value not in (None, "")]
        if not self._console.is_terminal:
            print(inert(heading), *format_rows(shown), sep="\n")
            return
        self._console.print(Text(inert(heading), f"bold {style}"))
        table = Table.grid()
        table.add_column(style="dim", min_width=_NAME_WIDTH, no_wrap=True)
        table.add_column(overflow="fold")
        for name, value in shown:
            table.add_row(Text(f"{name}: "), Text(value))
        if shown:
            self._console.print(Padding(table, (0, 0, 0, 2), expand=False))
