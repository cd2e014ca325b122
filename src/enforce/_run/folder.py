"""The report folder, which the wrappers of many nodes and many attempts may share."""

import json
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from enforce._base.log import best_effort
from enforce._run.system import HOST

RECORD = "run.json"
VERDICT = "verdict.json"
RECORD_HEADER = {"format": 1, "record": "enforce run"}
MOST_EARLIER = 8

_WORKING = ".working"
_EARLIER = ".earlier"
# A wrapper that has not touched its working folder for this long was killed.
_STALE_SECONDS = 60
_MOST_LOGS_READ = 32


def write_whole(path: Path, data: bytes) -> None:
    """A reader on another node sees the old file or the new one, and never a part."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def launch_name() -> str | None:
    """What the wrappers that one `srun` started have in common."""
    if "SLURM_STEP_ID" not in os.environ:
        return None
    names = ("SLURM_JOB_ID", "SLURM_RESTART_COUNT", "SLURM_STEP_ID")
    return ".".join(os.environ.get(name, "0") for name in names)


class Folder:
    def __init__(self, root: Path | None) -> None:
        self._is_temporary = root is None
        self.root = (root or Path(tempfile.mkdtemp(prefix="enforce-run-"))).absolute()
        self.own = self.root / f"{HOST}-{os.getpid()}"
        if self.own.exists():  # a restarted container has the same name and number
            self._put_aside(self.own)
        self.working = self.own / _WORKING
        self.working.mkdir(parents=True)

    def read_mark(self, name: str) -> bytes:
        """By opening it, since a network file system may answer `stat` from its cache."""
        try:
            return (self.root / name).read_bytes()
        except OSError:
            return b""

    def peers(self) -> list[Path]:
        return [path.parent for path in self.root.glob(f"*/{RECORD}") if path.parent != self.own]

    def has_running_peer(self) -> bool:
        return any((peer / _WORKING).exists() for peer in self.peers())

    def put_earlier_attempts_aside(self, started: float) -> None:
        now = self.working.stat().st_mtime  # by the file server's clock
        for peer in self.peers():
            with best_effort("putting an earlier attempt aside"):
                if not _is_running(peer, now) and _is_earlier(_record_in(peer), started):
                    self._put_aside(peer)

    def _put_aside(self, attempt: Path) -> None:
        earlier = self.root / _EARLIER
        earlier.mkdir(exist_ok=True)
        attempt.rename(earlier / f"{time.time():.6f}-{attempt.name}")
        (self.root / VERDICT).unlink(missing_ok=True)
        for oldest in sorted(earlier.iterdir())[:-MOST_EARLIER]:
            shutil.rmtree(oldest, ignore_errors=True)

    def inputs(self) -> list[str]:
        """Every wrapper's records, and the output of this one and of the first to end."""
        peers = []
        for peer in self.peers():
            with best_effort("reading another wrapper's record"):
                peers.append((_record_in(peer)["ended"] or float("inf"), peer))
        folders = [self.own, *(peer for _, peer in sorted(peers))]
        paths = [each / name for each in folders for name in (RECORD, "kernel.log", "flight")]
        paths += [each / "output.log" for each in folders[:_MOST_LOGS_READ]]
        return [str(path) for path in paths if path.exists()]

    def close(self) -> None:
        shutil.rmtree(self.working, ignore_errors=True)

    def remove(self) -> None:
        shutil.rmtree(self.root if self._is_temporary else self.own, ignore_errors=True)
        if not self._is_temporary and not self.peers():
            for name in (".heard", ".timed-out"):
                (self.root / name).unlink(missing_ok=True)


def _record_in(folder: Path) -> dict[str, Any]:
    record: dict[str, Any] = json.loads((folder / RECORD).read_bytes())
    if record["record"] != RECORD_HEADER["record"]:
        raise ValueError(f"{folder} is not ours")
    return record


def _is_running(folder: Path, now: float) -> bool:
    try:
        touched = (folder / _WORKING).stat().st_mtime
    except FileNotFoundError:
        return False
    host, _, pid = folder.name.rpartition("-")
    return now - touched < _STALE_SECONDS and (host != HOST or Path("/proc", pid).exists())


def _is_earlier(record: dict[str, Any], started: float) -> bool:
    if record["launch"] and launch_name():
        return bool(record["launch"] != launch_name())
    return bool((record["ended"] or 0) < started)
