"""What /proc shows of the processes that have a file open for writing.

Not by psutil, which every job that has a log file would then have to import.
"""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from enforce._run.system import status_of

STREAMS = (1, 2)

_DESCRIPTOR = re.compile(r"pos:\s*(\d+)\nflags:\s*(\d+)")
_WRITTEN = re.compile(r"wchar: (\d+)")
_DEEPEST_TREE = 64


class Hold(NamedTuple):
    pid: int
    descriptor: int
    offset: int


def holds_on(paths: Collection[str], *, only_streams: bool = False) -> Iterator[Hold]:
    """By path, since to ask another process's file for its identity may wait for a lost server."""
    for pid in _numbers_in("/proc"):
        for descriptor in STREAMS if only_streams else _numbers_in(f"/proc/{pid}/fd"):
            if target_of(pid, descriptor) in paths:
                found = _DESCRIPTOR.match(_read(pid, f"fdinfo/{descriptor}"))
                if found and int(found[2], 8) & os.O_ACCMODE != os.O_RDONLY:
                    yield Hold(pid, descriptor, int(found[1]))


def target_of(pid: int, descriptor: int) -> str:
    """A path, or such as "pipe:[7]". Empty if it is closed, or is not ours to see."""
    try:
        return os.readlink(f"/proc/{pid}/fd/{descriptor}")  # noqa: PTH115
    except OSError:
        return ""


def bytes_written_by(pid: int) -> int | None:
    """To any file or pipe, by it and by the children that it has waited for."""
    found = _WRITTEN.search(_read(pid, "io"))
    return int(found[1]) if found else None


def bytes_put_elsewhere_by(pid: int) -> int:
    """How far its stdout has got, if that is some other file than ours, as in `> gpu.csv`."""
    is_ours = target_of(pid, 1) in (target_of(os.getpid(), each) for each in STREAMS)
    found = None if is_ours else _DESCRIPTOR.match(_read(pid, "fdinfo/1"))
    return int(found[1]) if found else 0


def name_of(pid: int) -> str:
    return _read(pid, "comm").strip()


def is_fresh_fork(pid: int) -> bool:
    """Whether it is as just before an exec: busy, silent so far, and named as its parent is."""
    status = status_of(pid)
    if status is None or status.state not in (b"R", b"D") or bytes_written_by(pid) != 0:
        return False
    return name_of(pid) == name_of(status.parent)


def arguments_of(pid: int) -> list[str]:
    return _read(pid, "cmdline").split("\0")


def lineage_of(pid: int) -> list[int]:
    """It, its parent, and so on."""
    lineage: list[int] = []
    while pid and len(lineage) < _DEEPEST_TREE:
        lineage.append(pid)
        pid = status.parent if (status := status_of(pid)) else 0
    return lineage


def pipes_of(pid: int, *descriptors: int) -> set[str]:
    return {end for each in descriptors if (end := target_of(pid, each)).startswith("pipe:")}


def pipeline_around(inputs: set[str], outputs: set[str]) -> set[int]:
    """The processes before and after one that has these pipes, as in `zcat | job | ts | tee`."""
    members: set[int] = set()
    for ends, near, far in ((outputs, 0, 1), (inputs, 1, 0)):
        pipes = ends
        while pipes:
            found = {pid for pid in _numbers_in("/proc") if pipes_of(pid, near) & pipes} - members
            members |= found
            pipes = {end for pid in found for end in pipes_of(pid, far)}
    return members


def _numbers_in(folder: str) -> list[int]:
    with suppress(OSError):
        return [int(name) for name in os.listdir(folder) if name.isdecimal()]  # noqa: PTH208
    return []


def _read(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""
