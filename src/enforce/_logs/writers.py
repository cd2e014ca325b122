"""Which process wrote a line, from a launcher's prefix or the file's path."""

import re
from typing import NamedTuple

from enforce._logs.patterns import PATTERNS
from enforce._logs.ranks import as_rank
from enforce._logs.records import Writer

_REACH = 600
_MARKS = [
    [re.compile(each, re.ASCII) for each in PATTERNS.alternatives(name)]
    for name in ("rank", "host", "pid", "local_rank")
]
_NAMES_NO_NODE = re.compile(r"localhost|python|mlx|nvme|ext\d")
_RANK_IN_PATH = re.compile(
    r"(?<![a-z])rank[-_. ]?(\d+)|attempt_\d+/(\d+)/", re.IGNORECASE | re.ASCII
)
_LOCAL_IN_PATH = 2


class Marks(NamedTuple):
    """The patterns that find the writer in lines of one shape, so that a flood tries no others."""

    rank: re.Pattern[str] | None
    host: re.Pattern[str] | None
    pid: re.Pattern[str] | None
    local_rank: re.Pattern[str] | None

    def read(self, text: str, outer: Writer) -> Writer:
        if not any(self):
            return outer
        rank, host, pid, local_rank = outer
        if self.rank and (found := as_rank(_value(self.rank, text))) is not None:
            rank = found
        if self.host:
            host = _value(self.host, text) or host
        if self.pid and (digits := _value(self.pid, text)):
            pid = int(digits)
        if self.local_rank:
            local_rank = as_rank(_value(self.local_rank, text))
        return Writer(rank, host, pid, local_rank)


def _value(pattern: re.Pattern[str], text: str) -> str | None:
    match = pattern.search(text, 0, _REACH)
    return match[match.lastindex] if match and match.lastindex else None


def marks_in(text: str) -> Marks:
    rank, host, pid, local_rank = (
        next((pattern for pattern in patterns if pattern.search(text, 0, _REACH)), None)
        for patterns in _MARKS
    )
    if rank is None and (label := PATTERNS["label"].match(text)):
        # Before torchrun's own prefix, srun's label counts nodes.
        if local_rank is None:
            rank = PATTERNS["label"]
        elif int(label[label.lastindex or 0][:9]):
            local_rank = None
    if host and _NAMES_NO_NODE.match(_value(host, text) or ""):
        host = None
    return Marks(rank, host, pid, local_rank)


def writer_of_file(path: str) -> Writer:
    match = max(_RANK_IN_PATH.finditer(path), key=re.Match.start, default=None)
    if match is None or match.lastindex is None:
        return Writer()
    rank = as_rank(match[match.lastindex])
    return Writer(local_rank=rank) if match.lastindex == _LOCAL_IN_PATH else Writer(rank)
