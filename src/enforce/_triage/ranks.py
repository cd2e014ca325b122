"""Which rank wrote a line."""

import re

MOST_RANKS = 2**17

_TIMESTAMP = r"(?:\[?\d[-\d/:.,TZ+ ]{6,34}\]?\s)?"
# Where a line has several marks, the first of these is believed.
_GLOBAL = re.compile(
    r"""\[rank[ _]?(\d+)\]: | \[[^\[\]]{0,80}\brank[ _:=]*(\d+)(?:/\d+)?\]
    | \[\d+,(\d+)\]<std(?:out|err|diag)>: | "(?:global_)?rank":\s*"?(\d+)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_LABEL = re.compile(rf"{_TIMESTAMP}\s*(?:(\d+):(?:\s|$)|\[(\d+)\]\s)", re.ASCII)
# These count within a node, so they are a last resort.
_LOCAL = re.compile(r"\[default(\d+)\]:|:\d+:\d+ \[(\d+)\] ", re.ASCII)
_IN_PATH = re.compile(r"(?<![a-z])rank[-_. ]?(\d+)|attempt_\d+/(\d+)/", re.IGNORECASE | re.ASCII)
PREFIX_LENGTH = 300


def _number(match: re.Match[str] | None) -> int | None:
    digits = match[match.lastindex] if match and match.lastindex else ""
    return int(digits) if 0 < len(digits) < 10 and int(digits) < MOST_RANKS else None


def rank_of_file(path: str) -> int | None:
    return _number(max(_IN_PATH.finditer(path), key=re.Match.start, default=None))


def rank_of_line(line: str, of_file: int | None = None) -> int | None:
    prefix = line[:PREFIX_LENGTH]
    for rank in (_number(_GLOBAL.search(prefix)), _number(_LABEL.match(prefix)), of_file):
        if rank is not None:
            return rank
    return _number(_LOCAL.search(prefix))


def spell_ranks(ranks: list[int], most_runs: int = 6) -> str:
    """Such as "0-2, 5"."""
    runs: list[list[int]] = []
    for rank in ranks:
        if runs and runs[-1][1] == rank - 1:
            runs[-1][1] = rank
        else:
            runs.append([rank, rank])
    shown = [str(first) if first == last else f"{first}-{last}" for first, last in runs[:most_runs]]
    return ", ".join(shown + ["..."] * (len(runs) > most_runs))
