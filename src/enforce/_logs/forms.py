"""A line's level and form: what its shape says, whatever its subject."""

import re

from enforce._base.message import format_rows
from enforce._logs.patterns import PATTERNS
from enforce._logs.records import Form, Level, message_in

_REACH = 400
_ROW_NAMES = (
    *("call", "at", "kernel", "on", "during", "memory"),
    *("attempts", "follows", "recovery", "hint", "stack"),
)
ROW = re.compile(
    "  ({}) ".format("|".join(row[2:-2] for row in format_rows((name, "_") for name in _ROW_NAMES)))
)
# The lines that are worth reading in any part of a log.
WATCH = (
    r"Error: |Exception: |AssertionError|NotImplementedError|KeyboardInterrupt"
    r"|  (?:call|at|kernel|on|recovery|hint): "
)


def says_it_goes_on(text: str) -> bool:
    return bool(PATTERNS["goes_on"].search(text)) and not PATTERNS["gives_up"].search(text)


def level_and_form(text: str) -> tuple[Level, Form, str | None]:
    """The third is the class of the exception that the message is, if it is one."""
    message = message_in(text)
    start, message = len(text) - len(message), message[:_REACH]
    level = _level(PATTERNS["level_in_prefix"].search(text, 0, start))
    if exception := PATTERNS["exception"].match(message):
        return level, Form.raised, exception[1]
    if PATTERNS["cpp_exception"].search(text, 0, start + _REACH):
        return level, Form.uncaught, None
    if level is Level.none:
        level = _level(PATTERNS["level_in_message"].match(message))
    if level > Level.warning and says_it_goes_on(text):
        level = Level.warning
    if PATTERNS["kernels_line"].search(text, 0, start + len("kernel: ")):
        return level, Form.kernels, None
    if ROW.search(text):
        return level, Form.row, None
    return level, Form.complaint if PATTERNS["complaint"].match(message) else Form.plain, None


def _level(mark: re.Match[str] | None) -> Level:
    return Level[mark.lastgroup.rstrip("23")] if mark and mark.lastgroup else Level.none
