"""What one line of a log says, be it plain text, JSON or very long."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from enforce._base.taxonomy import Kind
from enforce._classify.lines import FILTER, Report, as_plain, read_line
from enforce._triage.files import OVERLAP

_WINDOW = 2000
_LONGEST_JSON = 2**18
_RECOVERED = re.compile(
    r"attempt \d+ failed, (?:trying again|shrinking)|\bretrying\b|\bskipping (?:the |this )?batch",
    re.IGNORECASE,
)


class Message(NamedTuple):
    report: Report
    text: str
    was_recovered: bool
    below: list[str]  # the later lines of the same JSON record


def text_of_line(raw: bytes) -> str:
    return as_plain(raw.decode(errors="replace"))


def lines_in(text: str) -> list[str]:
    """The lines that a JSON record holds, or else the text itself."""
    if text.lstrip().startswith("{") and len(text) <= _LONGEST_JSON:
        with suppress(ValueError, RecursionError):
            strings = "\n".join(_strings(json.loads(text)))
            return as_plain(strings).splitlines()
    return [text]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        # The hint in one of our own records may name other errors.
        is_record = value.keys() >= {"format", "kind", "message"}
        value = [value["message"]] if is_record else list(value.values())
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def read_message(text: str) -> Message | None:
    lines = lines_in(text)
    found = [
        (report, window, index)
        for index, line in enumerate(lines)
        for window in _windows(line)
        if (report := read_line(window)) and report.error.kind is not Kind.not_ready
    ]
    if not found:
        return None
    report, window, index = max(found, key=lambda each: each[0].weight())
    was_recovered = not report.error.fatal and _RECOVERED.search(window) is not None
    return Message(report, window.strip(), was_recovered, lines[index + 1 :])


def _windows(line: str) -> Iterator[str]:
    if len(line) <= _WINDOW:
        yield line
        return
    for start in range(0, len(line) - OVERLAP, _WINDOW - OVERLAP):
        window = line[start : start + _WINDOW]
        if FILTER.select(window.encode(errors="replace")):
            yield window
