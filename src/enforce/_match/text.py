"""What a piece of text reports, over all its lines."""

import os
import re
from functools import lru_cache

from attrs import evolve

from enforce._base.log import log
from enforce._catalog.registry import table, user_declarations
from enforce._errors import compose
from enforce._logs.reader import WATCHED, LogReader
from enforce._logs.records import Record, Writer
from enforce._match.causes import Standing
from enforce._match.equivalents import as_on_amd, mentions_amd
from enforce._match.matcher import Matcher
from enforce._match.matches import Match, Sign, meaning_of
from enforce._match.precedence import best
from enforce._match.rule_files import VARIABLE, RuleError, load_rules, our_rules
from enforce._native import plain_text

# After a warning, NCCL logs the status that each of its functions passes up.
_NCCL_TRACE = r"NCCL INFO \S{1,200}:\d{1,6} -> (\d)\b"
_MOST_ROWS = 40
_LINES_WITH_FIELDS = 8


def read_text(text: str, exception: str | None = None) -> tuple[Match | None, list[str]]:
    """The GPU failure and the lines below it. `exception` is the class whose message it is."""
    matcher = _matcher(os.environ.get(VARIABLE), len(user_declarations))
    plain = plain_text(text.encode(errors="replace"))
    lines = plain.decode().split("\n")
    found: dict[object, tuple[Match, list[str]]] = {}
    for record in LogReader(matcher.select, "", Writer()).records([plain]):
        record.exception = record.exception or (exception if record.number == 1 else None)
        below = lines[record.number : record.number + _MOST_ROWS]
        match = _with_next_line(matcher, record, below)
        if match and match.meaning.kind and not match.is_talk:
            found.setdefault((match.meaning, match.sign, match.basis), (match, below))
    matches = [match for match, _ in found.values()]
    if (chosen := best([*matches, *_traced_by_nccl(text)])) is None:
        return None, []
    below = next((lines for match, lines in found.values() if match is chosen), [])
    # One line may give the status, and another the kernel or the device.
    groups = dict(chosen.groups)
    alike = [each.groups for each in matches if each.meaning.kind is chosen.meaning.kind]
    for more in (*alike, *map(matcher.fields_in, below[:_LINES_WITH_FIELDS])):
        groups = groups if chosen.is_own_message else {**more, **groups}
    # Builds for ROCm say "CUDA error" too, and then name HIP's status.
    is_on_amd = re.search(r"\bhipError[A-Z]", text) is not None
    return (as_on_amd(chosen) if is_on_amd else chosen)._replace(groups=groups), below


def _with_next_line(matcher: Matcher, record: Record, below: list[str]) -> Match | None:
    """Some programs say that a library failed, and how on the next line."""
    match = matcher.match(record)
    if match is None or match.meaning.standing is not Standing.WRAPPER:
        return match
    following = next(filter(None, map(str.strip, below)), "")
    joined = matcher.match(evolve(record, text=f"{record.text.rstrip(': ')}: {following[:300]}"))
    return joined if joined and joined.sign is Sign.description else match


@lru_cache(maxsize=1)
def _matcher(rule_files: str | None, declarations: int) -> Matcher:
    """The arguments are what it depends on. Threads that race here each build their own."""
    try:
        return Matcher(load_rules(), WATCHED)
    except RuleError as problem:
        # This is the error path, where a second error would hide the first.
        log("warning", "%s is ignored: %s", VARIABLE, problem)
        return Matcher(our_rules(), WATCHED)


def _traced_by_nccl(text: str) -> list[Match]:
    trace = re.search(_NCCL_TRACE, text) if "NCCL WARN" in text else None
    if trace is None or (cls := table("nccl").by_code.get(int(trace[1]))) is None:
        return []
    match = Match(meaning_of(compose(cls)), Sign.number)
    return [as_on_amd(match) if mentions_amd(text) else match]
