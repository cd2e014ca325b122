"""Reading the journal and the tally that the watcher keeps for each process. See record.hpp."""

import os
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_int
from pathlib import Path

from attrs import Factory, define, frozen

from enforce._watch.functions import call_name

MOST_PROCESSES = 1024
LOSSES = ("journal", "functions", "stacks", "failures", "allocations", "launches")

_WORD = 8
_MOST_PLACES = 16384
# The tally's arrays: how many rows each has, and how many words a row.
_SHAPES = {
    "losses": (1, len(LOSSES)),
    "failures": (1024, 4),
    "launches": (256, 6),
    "live": (_MOST_PLACES, 2),
    "live_when_out": (_MOST_PLACES, 2),
}


@frozen
class NativeFrame:
    path: str
    offset: int  # of the return address


@frozen
class PythonFrame:
    file: str
    line: int
    function: str


@define(eq=False)
class Place:
    call: str = ""
    fingerprint: int = 0
    is_allocation: bool = False
    native: list[NativeFrame] = Factory(list)  # each with the innermost first
    python: list[PythonFrame] = Factory(list)


@frozen(eq=False)
class FailedCall:
    call: str
    library: str
    code: int
    place: Place
    inside: str | None  # the call of another library that made it
    origin: "FailedCall | None"  # whose status it handed back as the last error
    is_stale: bool  # other calls had succeeded since that one
    is_injected: bool
    count: int
    retried: int
    first_time: float
    last_time: float


@frozen
class Launch:
    kernel: str | None
    stream: int
    place: Place


@frozen
class Holding:
    place: Place
    bytes: int
    count: int


@define(eq=False)
class Process:
    pid: int = 0
    host: str = ""
    variables: dict[str, str] = Factory(dict)  # those that tell its rank
    libraries: list[str] = Factory(list)
    driver_users: list[str] = Factory(list)  # the files that looked the driver's functions up
    has_unreadable_python: bool = False
    places: list[Place] = Factory(list)
    failures: list[FailedCall] = Factory(list)
    launches: list[Launch] = Factory(list)  # since the last wait, the oldest first
    live: list[Holding] = Factory(list)
    live_when_out: list[Holding] = Factory(list)
    injected: set[int] = Factory(set)
    losses: dict[str, int] = Factory(dict)


@frozen
class Recording:
    processes: list[Process]
    is_whole: bool  # no process was left without its files


def read_recording(folder: Path) -> Recording:
    tallies = list(folder.glob("*.tally"))
    processes = []
    for tally in tallies:
        with suppress(OSError, struct.error):
            journal = os.fsdecode(tally.with_suffix(".journal").read_bytes())
            processes.append(_Reader(tally.read_bytes()).read(journal))
    is_whole = len(processes) == len(tallies) and not os.path.lexists(folder / "unrecorded")
    return Recording(sorted(processes, key=lambda each: (each.host, each.pid)), is_whole)


class _Reader:
    def __init__(self, tally: bytes) -> None:
        self._tally = tally
        self._process = Process()
        self._texts: dict[str, str] = {}
        self._places: dict[int, Place] = defaultdict(Place)
        self._failures: dict[str, FailedCall] = {}

    def read(self, journal: str) -> Process:
        # A process that was killed may have left half a line.
        for line in journal.split("\n")[:-1]:
            with suppress(ValueError):
                self._read_line(line.split("\t"))
        process = self._process
        process.losses = dict(zip(LOSSES, self._row("losses", 0), strict=True))
        process.places = [each for each in self._places.values() if each.call]
        process.failures = [each for each in self._failures.values() if each.count]
        process.live, process.live_when_out = map(self._holdings, ("live", "live_when_out"))
        process.launches = [
            Launch(self._texts.get(str(kernel)), stream, self._places[place])
            for number, place, kernel, stream, *_ in sorted(self._rows("launches"))
            if number
        ]
        return process

    def _read_line(self, fields: list[str]) -> None:
        process, texts = self._process, self._texts
        match fields:
            case ["text", number, text]:
                texts[number] = text
            case ["n", place, path, offset]:
                self._places[int(place)].native.append(
                    NativeFrame(texts.get(path, "?"), int(offset))
                )
            case ["p", place, file, line, function]:
                frame = PythonFrame(texts.get(file, "?"), int(line), texts.get(function, "?"))
                self._places[int(place)].python.append(frame)
            case ["place", number, symbol, fingerprint, is_allocation]:
                found = self._places[int(number)]
                found.call, found.fingerprint = call_name(symbol), int(fingerprint)
                found.is_allocation = is_allocation == "1"
            case ["failure", number, symbol, library, code, place, inside, origin, stale, injected]:
                count, retried, first_time, last_time = self._row("failures", int(number))
                self._failures[number] = FailedCall(
                    call=call_name(symbol),
                    library=library,
                    code=c_int(int(code)).value,
                    place=self._places[int(place)],
                    inside=call_name(inside) or None,
                    origin=self._failures.get(origin),
                    is_stale=stale == "1",
                    is_injected=injected == "1",
                    count=count,
                    retried=retried,
                    first_time=first_time / 1e9,
                    last_time=last_time / 1e9,
                )
            case ["process", pid, host]:
                process.pid, process.host = int(pid), host
            case ["variable", name, value]:
                process.variables[name] = value
            case ["library", name]:
                process.libraries.append(name)
            case ["driver_user", path] if path in texts:
                process.driver_users.append(texts[path])
            case ["injected", number]:
                process.injected.add(int(number))
            case ["unreadable_python"]:
                process.has_unreadable_python = True

    def _row(self, array: str, number: int) -> tuple[int, ...]:
        start = 0
        for name, (rows, words) in _SHAPES.items():
            if name == array:
                break
            start += rows * words
        return struct.unpack_from(f"{words}Q", self._tally, (start + number * words) * _WORD)

    def _rows(self, array: str) -> Iterator[tuple[int, ...]]:
        return (self._row(array, number) for number in range(_SHAPES[array][0]))

    def _holdings(self, array: str) -> list[Holding]:
        rows = ((place, self._row(array, number)) for number, place in self._places.items())
        return [Holding(place, size, count) for place, (size, count) in rows if count]
