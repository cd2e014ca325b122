"""Which process wrote a line, from a launcher's prefix or the file's path."""

import re
from typing import NamedTuple

from enforce._logs.ranks import as_rank
from enforce._logs.records import Writer

_REACH = 600
_TIMESTAMP = r"(?:\[?\d[-\d/:.,TZ+ ]{6,34}\]?\s(?:std(?:out|err) [FP] )?)?"
_HOST = r"([A-Za-z\d][\w.-]{0,100})"


def _patterns(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern, re.ASCII) for pattern in patterns)


# Where a line has several marks, the first of these is believed.
_RANK = _patterns(
    r"\[rank ?(\d+)\]:",
    r"\[\d+,(?:mpirank:)?(\d+)(?:,[\w.-]{1,100})?\]<std(?:out|err|diag)>:|^\[\S{1,100}@\d+,(\d+)\]",
    r'"(?:global_)?rank":\s*"?(\d+)',
    # One that ends a line is in our own headline, and names the rank that failed.
    r'(?i)\[[^\[\]]{0,80}(?<![a-z_])(?<!local )rank[ _:=]*(\d+)(?:/\d+)?\](?!\s*$|\\n|")',
    r"\(\w{1,40} rank=(\d+) pid=",
)
# A shell's "[1]  4100 killed" counts its jobs.
_LABEL = re.compile(rf"^{_TIMESTAMP}\s*(?:(\d+):(?:\s|$)|\[(\d+)\]\s(?!\s+\d))", re.ASCII)
_LOCAL_RANK = _patterns(r"\[default(\d+)\]:")
_HOSTS = _patterns(
    rf"(?<![\w.-]){_HOST}:\d+:\d+ \[\d+\] ",  # NCCL
    rf"\d\d:\d\d:\d\d\S{{0,16}} {_HOST} (?:kernel|[\w.-]{{1,40}}\[\d+\]): ",  # syslog, journalctl
    r"^(?:[^():]|:\d){0,60}\([^()]{0,100}\bip=(\d[\d.]{6,14})[,)]",  # Ray
    rf"^\[{_HOST}:\d{{3,8}}(?::\d+:\d+)?\] ",  # Open MPI, UCX
    r"^(\d{1,3}(?:\.\d{1,3}){3}|[a-z][a-z.-]{0,40}\d[a-z\d.-]{0,60}): ",  # pdsh
)
_PID = _patterns(r"^(?:[^():]|:\d){0,60}\([^()]{0,80}\bpid=(\d{1,9})\b")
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
        for patterns in (_RANK, _HOSTS, _PID, _LOCAL_RANK)
    )
    if rank is None and (label := _LABEL.match(text)):
        # Before torchrun's own prefix, srun's label counts nodes.
        if local_rank is None:
            rank = _LABEL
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
