"""The files that the job's Python processes write through the start-up hook."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from enforce._base.log import best_effort
from enforce._run.startup import _enforce_recorder as hook
from enforce._run.system import HOST

STARTUP_FOLDER = str(Path(hook.__file__).parent)
MOST_WORKING_BYTES = 48 * 2**20

_BLOCK_SIZE = 4096
_SUFFIXES = ("stacks", "exception", "answer", "flight", "nccl")


@dataclass
class Process:
    host: str
    pid: int
    parent: str = ""  # the `name` of the nearest Python process above it
    role: str = "main"
    rank: int | None = None
    attempt: int | None = None
    started: float = 0.0
    files: dict[str, Path] = field(default_factory=dict)  # by suffix

    @property
    def name(self) -> str:
        return f"{self.host}:{self.pid}"

    @property
    def key(self) -> tuple[str, float]:
        return self.name, self.started

    def is_alive_here(self) -> bool:
        """It still holds its file, which a stranger with the same number would not."""
        if self.host != HOST or "stacks" not in self.files:
            return False
        for descriptor in range(hook.LOWEST_DESCRIPTOR, hook.LOWEST_DESCRIPTOR + 4):
            try:
                if self.files["stacks"].samefile(f"/proc/{self.pid}/fd/{descriptor}"):
                    return True
            except OSError:
                continue
        return False

    def record(self, suffix: str) -> dict[str, Any]:
        if suffix in self.files:
            with best_effort("reading a process's record"):
                return dict(json.loads(self.files[suffix].read_bytes()))
        return {}

    def dump(self) -> tuple[str, float]:
        """What faulthandler has written, and when."""
        if "stacks" in self.files:
            with best_effort("reading a process's stacks"), self.files["stacks"].open("rb") as file:
                return file.read().decode(errors="replace"), os.fstat(file.fileno()).st_mtime
        return "", 0.0


def find_processes(folder: Path) -> list[Process]:
    found: dict[str, Process] = {}
    for path in folder.iterdir():
        stem, _, suffix = path.name.rpartition(".")
        if suffix in _SUFFIXES:
            with best_effort("reading a process's name"):
                found.setdefault(stem, _named(stem)).files[suffix] = path
    return sorted(found.values(), key=lambda process: process.started)


def _named(stem: str) -> Process:
    name, parent, role, rank, attempt, started = stem.split(",")
    host, _, pid = name.rpartition(":")
    numbers = [int(each) if each else None for each in (rank, attempt)]
    return Process(host, int(pid), parent, role, numbers[0], numbers[1], float(started))


def prune(folder: Path) -> None:
    """Holds the folder to its cap, however many processes come and go."""
    files = []
    for process in find_processes(folder):
        for suffix, path in process.files.items():
            with best_effort("measuring a process's file"):
                files.append((process, suffix, path, path.stat().st_size))
    excess = sum(max(size, _BLOCK_SIZE) for *_, size in files) - MOST_WORKING_BYTES
    if excess <= 0:
        return

    def worth(file: tuple[Process, str, Path, int]) -> tuple[bool, bool, bool, bool]:
        process, suffix, _, size = file
        is_bulk = suffix in ("flight", "nccl")
        return not is_bulk, process.is_alive_here(), process.role == "rank", size > 0

    for *_, path, size in sorted(files, key=worth):  # among equals, the oldest
        if excess > 0:
            path.unlink(missing_ok=True)
            excess -= max(size, _BLOCK_SIZE)
