"""The files that the job's Python processes write through the start-up hook."""

import os
from ast import literal_eval
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from enforce._base.log import best_effort
from enforce._run.system import HOST

MOST_WORKING_BYTES = 48 * 2**20

_BLOCK_SIZE = 4096
_LIBRARY = b"/enforce_stacks.so"
_SUFFIXES = ("started", "rank", "exception", "answer", "flight", "nccl")


@dataclass
class Process:
    host: str
    pid: int
    parent: str = ""  # the `name` of the nearest Python process above it
    role: str = "main"
    rank: int | None = None
    attempt: int | None = None
    started: float = 0.0
    has_only_an_index: bool = False  # for a rank, from `torch.multiprocessing.spawn`
    files: dict[str, Path] = field(default_factory=dict)  # by suffix
    stacks_file: Path | None = None

    @property
    def name(self) -> str:
        return f"{self.host}:{self.pid}"

    @property
    def key(self) -> tuple[str, float]:
        return self.name, self.started

    def is_alive_here(self) -> bool:
        """And able to write its stack, which a stranger with the same number would not be."""
        # psutil reads smaps for this, which walks all the pages of a large process.
        with suppress(OSError):
            return self.host == HOST and _LIBRARY in Path(f"/proc/{self.pid}/maps").read_bytes()
        return False

    def record(self, suffix: str) -> dict[str, Any]:
        if suffix in self.files:
            with best_effort("reading a process's record"):
                return dict(literal_eval(self.files[suffix].read_text()))
        return {}

    def dump(self) -> tuple[str, float]:
        """What its signal handlers have written, and when."""
        if self.stacks_file:
            with suppress(OSError), self.stacks_file.open("rb") as file:
                return file.read().decode(errors="replace"), os.fstat(file.fileno()).st_mtime
        return "", 0.0


def find_processes(folder: Path) -> list[Process]:
    found: dict[str, Process] = {}
    for path in folder.iterdir():
        stem, _, suffix = path.name.rpartition(".")
        if suffix in _SUFFIXES:
            with best_effort("reading a process's name"):
                found.setdefault(stem, _named(stem)).files[suffix] = path
    processes = sorted(found.values(), key=lambda process: process.started)
    for process in processes:
        # Its thread may have written the rank just after the process had tidied up.
        if "started" in process.files and (told := process.record("rank")):
            process.role, process.rank = "rank", told["rank"]
            process.has_only_an_index = told["source"] == "index"
    # A handler knows only its host and number, which the last program of that process has.
    for process in {each.name: each for each in processes}.values():
        process.stacks_file = folder / f"{process.name}.stacks"
    return processes


def _named(stem: str) -> Process:
    name, parent, role, rank, attempt, started = stem.split(",")
    host, _, pid = name.rpartition(":")
    numbers = [int(each) if each else None for each in (rank, attempt)]
    return Process(host, int(pid), parent, role, numbers[0], numbers[1], float(started))


def prune(folder: Path) -> None:
    """Holds the folder to its cap, however many processes come and go."""
    files = []
    processes = find_processes(folder)
    for process in processes:
        for suffix, path in process.files.items():
            with best_effort("measuring a process's file"):
                files.append((process, suffix, path, path.stat().st_size))
    owners = {process.stacks_file: process for process in processes}
    for path in folder.glob("*.stacks"):
        with best_effort("measuring a process's stacks"):
            files.append((owners.get(path, Process("", 0)), "stacks", path, path.stat().st_size))
    excess = sum(max(size, _BLOCK_SIZE) for *_, size in files) - MOST_WORKING_BYTES
    if excess <= 0:
        return

    def worth(file: tuple[Process, str, Path, int]) -> tuple[bool, bool, bool, bool]:
        process, suffix, _, size = file
        has_words = size > 0 or bool(process.dump()[0])
        is_bulk = suffix in ("flight", "nccl")
        return not is_bulk, process.is_alive_here(), process.role == "rank", has_words

    for *_, path, size in sorted(files, key=worth):  # among equals, the oldest
        if excess > 0:
            path.unlink(missing_ok=True)
            excess -= max(size, _BLOCK_SIZE)
