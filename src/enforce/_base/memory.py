"""Who held a card's memory when an allocation failed. Stored pickles name these classes."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from enforce._base.message import UNIDENTIFIED_LINE

_SHOWN_PROCESSES = 3


class Process(NamedTuple):
    pid: int
    name: str | None
    size: int

    def __str__(self) -> str:
        name = f" ({self.name})" if self.name else ""
        return f"process {self.pid}{name} holds {format_size(self.size)}"


class Pool(NamedTuple):
    """What a framework's allocator has taken from the card."""

    framework: str
    in_use: int
    cached: int


class Line(NamedTuple):
    """A line of the program, and how much of what it allocated is still in use."""

    file: str
    line: int
    size: int


class Memory(NamedTuple):
    """Sizes are in bytes, and lists have the largest first."""

    total: int
    free: int
    own: int | None = None
    others: tuple[Process, ...] = ()
    # Where the driver numbers processes otherwise, as in a container: this one is among these.
    unidentified: tuple[Process, ...] = ()
    pools: tuple[Pool, ...] = ()
    lines: tuple[Line, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        lists = {name: [each._asdict() for each in getattr(self, name)] for name in _LISTS}
        return self._asdict() | lists

    def __str__(self) -> str:
        return "\n".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        yield f"{format_size(self.free)} of {format_size(self.total)} is free"
        if self.own is not None:
            yield f"this process holds {format_size(self.own)}"
        if self.unidentified:
            yield UNIDENTIFIED_LINE
        processes = self.others or self.unidentified
        yield from map(str, processes[:_SHOWN_PROCESSES])
        if len(processes) > _SHOWN_PROCESSES:
            yield f"and {len(processes) - _SHOWN_PROCESSES} more"
        for framework, in_use, cached in self.pools:
            yield f"{framework} has {format_size(in_use)} in use, and {format_size(cached)} cached"
        for file, line, size in self.lines:
            yield f"{file}:{line} holds {format_size(size)}"


_LISTS: dict[str, Any] = {"others": Process, "unidentified": Process, "pools": Pool, "lines": Line}


def memory_from(record: Mapping[str, Any] | None) -> Memory | None:
    if not record:
        return None
    lists = {
        name: tuple(
            cls._make(each[field] for field in cls._fields) for each in record.get(name, ())
        )
        for name, cls in _LISTS.items()
    }
    return Memory(record["total"], record["free"], record["own"], **lists)


def format_size(size: int) -> str:
    power = 3 if size >= 1 << 30 else 2 if size >= 1 << 20 else 1
    unit = 1 << 10 * power
    whole, tenth = divmod((size * 10 + unit // 2) // unit, 10)
    return f"{whole}.{tenth} {' KMG'[power]}iB" if size else "0 B"
