"""The report folder, which the wrappers of many nodes, attempts and jobs may share."""

import json
import os
import shutil
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from enforce._base.files import write_whole
from enforce._base.log import best_effort
from enforce._run.attempt import (
    FLIGHT,
    KERNEL_LOG,
    OUTPUT,
    RECORD,
    VERDICT,
    WATCH,
    WORKING,
    Attempt,
    attempts_in,
    has_same_verdict,
    remove_attempt,
)
from enforce._run.membership import Groups, are_one_job, groups_of, is_another_attempt, launch_name
from enforce._run.private_files import FOLDER_MODE
from enforce._run.system import HOST

MOST_EARLIER = 8
MOST_TEMPORARY = 4
MARK_PREFIX = ".enforce-mark-"

_EARLIER = ".earlier"
_TEMPORARY_PREFIX = "enforce-run-"
_MOST_LOGS_READ = 32


class Folder:
    def __init__(self, root: Path | None, job_id: str | None = None) -> None:
        self._is_temporary = root is None
        self._job_id = job_id
        self._made = time.time()
        self._earlier: set[Path] = set()
        self.earlier_failure: dict[str, Any] | None = None  # of this job, before it was requeued
        self.seal = os.urandom(16).hex()
        self.root = (root or Path(tempfile.mkdtemp(prefix=_TEMPORARY_PREFIX))).absolute()
        self.root.mkdir(FOLDER_MODE, parents=True, exist_ok=True)
        # A restarted container has the same name and number as before.
        for number in count():
            self.own = self.root / f"{HOST}-{os.getpid()}{f'.{number}' * bool(number)}"
            with suppress(FileExistsError):
                self.own.mkdir(FOLDER_MODE)
                break
        self.working = self.own / WORKING
        self.working.mkdir(FOLDER_MODE)
        self.groups: Groups = {}
        self.look_for_groups()

    def look_for_groups(self) -> bool:
        """Gives whether they have changed. The ranks tell us of them as they start."""
        before, self.groups = self.groups, self.groups | groups_of(self._job_id, self.working)
        return self.groups != before

    def read_mark(self, name: str) -> bytes:
        """By opening it, since a network file system may answer `stat` from its cache."""
        try:
            return (self.root / f"{MARK_PREFIX}{name}").read_bytes()
        except OSError:
            return b""

    def write_mark(self, name: str, content: bytes) -> None:
        write_whole(self.root / f"{MARK_PREFIX}{name}", content)

    def others(self) -> list[Attempt]:
        passed_over = {self.own, *self._earlier}
        return [each for each in attempts_in(self.root) if each.folder not in passed_over]

    def peers(self) -> list[Attempt]:
        """The wrappers of this job's other nodes."""
        return [each for each in self.others() if self._is_peer(each)]

    def peers_here(self) -> list[int] | None:
        """The process numbers of those on this host. None if there are no peers anywhere."""
        records = [each.record for each in self.peers()]
        return [each["pid"] for each in records if each["host"] == HOST] if records else None

    def _is_peer(self, other: Attempt) -> bool:
        return are_one_job(self.groups, other.record.get("groups", {}))

    def has_running_peer(self) -> bool:
        return any(not each.record["ended"] for each in self.peers())

    def put_earlier_attempts_aside(self, started: float) -> None:
        os.utime(self.working)
        now = self.working.stat().st_mtime
        ended = (each for each in self.others() if not each.is_running(now))
        earlier = [each for each in ended if self._is_earlier(each, started)]
        self._earlier.update(each.folder for each in earlier)
        for folder, record in earlier:
            with best_effort("putting an earlier attempt aside"):
                if has_same_verdict(self.root, folder):
                    self._note_earlier_failure(folder, record)
                    (self.root / VERDICT).unlink()
                (self.root / _EARLIER).mkdir(FOLDER_MODE, exist_ok=True)
                folder.rename(self.root / _EARLIER / f"{time.time():.6f}-{folder.name}")
        for oldest in list(attempts_in(self.root / _EARLIER))[:-MOST_EARLIER]:
            remove_attempt(oldest.folder)

    def _note_earlier_failure(self, folder: Path, record: dict[str, Any]) -> None:
        with best_effort("reading the last attempt's verdict"):
            root = json.loads((folder / VERDICT).read_bytes())["root_cause"]
            if root and is_another_attempt(self._job_id, record):
                self.earlier_failure = {key: root[key] for key in ("cause", "kind", "code")}

    def _is_earlier(self, other: Attempt, started: float) -> bool:
        if other.record["launch"] and launch_name():
            # Another node of this launch may have failed before we started.
            return other.record["launch"] != launch_name() or not self._is_peer(other)
        return bool((other.record["ended"] or 0) < started)

    def inputs(self) -> list[str]:
        """The records of this job's wrappers, and the output of this one and the first to end."""
        peers = sorted(self.peers(), key=lambda each: each.record["ended"] or float("inf"))
        folders = [self.own, *(each.folder for each in peers)]
        paths = [each / name for each in folders for name in (RECORD, KERNEL_LOG, FLIGHT, WATCH)]
        paths += [each / OUTPUT for each in folders[:_MOST_LOGS_READ]]
        return [str(path) for path in paths if path.exists()]

    def write_verdict(self, verdict: bytes) -> Path:
        """Gives the folder to show the user: the root, unless that has more than this job in it."""
        write_whole(self.own / VERDICT, verdict)
        is_ours = any(has_same_verdict(self.root, each.folder) for each in attempts_in(self.root))
        if os.path.lexists(self.root / VERDICT) and not is_ours:
            return self.own
        write_whole(self.root / VERDICT, verdict)
        return self.root if all(map(self._is_peer, self.others())) else self.own

    def close(self) -> None:
        shutil.rmtree(self.working, ignore_errors=True)
        if not any((each.folder / WORKING).exists() for each in self.others()):
            _remove_marks(self.root)
        if self._is_temporary:
            _remove_old_temporary_folders(self.root.parent, self._made)

    def remove(self) -> None:
        remove_attempt(self.own)
        self.close()
        if self._is_temporary:
            self.root.rmdir()


def _remove_marks(root: Path) -> None:
    for mark in root.glob(f"{MARK_PREFIX}*"):
        mark.unlink(missing_ok=True)


def _remove_old_temporary_folders(parent: Path, our_start: float) -> None:
    """Never that of a job which ran beside ours, since its user has only just been told of it."""
    ended = []
    for root in parent.glob(f"{_TEMPORARY_PREFIX}{'?' * 8}"):  # as mkdtemp names them
        with suppress(OSError):
            if root.lstat().st_uid == os.getuid() and not root.is_symlink():
                ended += [each for each in attempts_in(root) if not each.is_running(time.time())]
    in_order = sorted((record["ended"] or record["started"], folder) for folder, record in ended)
    for folder in (folder for end, folder in in_order[:-MOST_TEMPORARY] if end < our_start):
        with suppress(OSError):
            if has_same_verdict(folder.parent, folder):
                (folder.parent / VERDICT).unlink()
            remove_attempt(folder)
            _remove_marks(folder.parent)
            folder.parent.rmdir()
