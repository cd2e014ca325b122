"""What a job's ordinary output shows: that it went on, had worked, or did not reach its end."""

import re
from collections import Counter
from functools import lru_cache

from enforce._diagnose import SIGNS
from enforce._logs.clock import Moment, moment_in
from enforce._logs.records import Level, Link, Record
from enforce._native import shape_of

_REACH = 400
_FEW_STEPS = 3
_A_LOOP = 20
_SHORTEST_QUOTE = 20
_BAR = re.compile(r"(\d+)%\|[^|]*\|[^|]*$")
_BLOCK_SIZE = 4096


def has_sign(name: str, record: Record) -> bool:
    return _has_sign(name, record.shape[:_REACH])


@lru_cache(maxsize=4096)
def _has_sign(name: str, shape: str) -> bool:
    return SIGNS[name].search(shape) is not None


def may_be_last_words(record: Record) -> bool:
    """Whether a process that is dying may have printed it."""
    if record.link is Link.below and record.linked:
        # A program that tells of an exception in its own words has caught it.
        message = record.linked.message.partition(": ")[2].strip()
        if len(message) > _SHORTEST_QUOTE and message in record.text:
            return False
        if has_sign("sentence", record):
            return True
    return has_sign("of_dying", record) or is_a_notice(record)


def is_a_notice(record: Record) -> bool:
    """Such lines come both while a process works and as it exits."""
    return record.level is Level.warning or "wandb: " in record.text


def lines_of(text: bytes) -> list[str]:
    return [line[:_REACH] for line in text.decode(errors="replace").splitlines() if line.strip()]


def shows_work(lines: list[str]) -> bool:
    """Whether the job was in the midst of its work: past its start, and not yet done."""
    shapes: Counter[str] = Counter()
    steps = 0
    for line in dict.fromkeys(reversed(lines)):
        shape = shape_of(line)
        if _has_sign("starting_up", shape) or _has_sign("stack_frame", shape) or " 0%|" in line:
            continue
        is_a_step = _has_sign("step", shape)
        shapes[shape] += 1
        steps += is_a_step
        if (
            steps >= _FEW_STEPS
            or shapes[shape] >= _A_LOOP
            or (is_a_step and SIGNS["late_step"].search(line))
        ):
            return True
    return False


def says_its_work_is_done(lines: list[str]) -> bool:
    return any(SIGNS["work_is_done"].search(line) for line in lines[-_FEW_STEPS:])


def last_time_in(lines: list[str]) -> Moment | None:
    return next(filter(None, map(moment_in, reversed(lines[-2 * _A_LOOP :]))), None)


def sign_of_a_cut(tail: bytes, lines: list[str], size: int) -> str | None:
    """Pasted text has no last line end either, so a line must show that it is cut."""
    last = lines[-1] if lines else ""
    if (bar := _BAR.search(last)) and bar[1] != "100":
        return "its last progress bar is left part way"
    if tail.endswith((b"\n", b"\r")) or not last:
        return None
    start, shapes = shape_of(last), set(map(shape_of, lines[:-1]))
    is_a_part = start not in shapes and any(shape.startswith(start) for shape in shapes)
    is_open = any(last.count(opening) > last.count(close) for opening, close in ("()", "[]", "{}"))
    is_cut = is_a_part or is_open or size % _BLOCK_SIZE == 0
    return "its last line is cut short" if is_cut else None
