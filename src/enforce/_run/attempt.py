"""The folder that one wrapper leaves, as a later or a neighbouring wrapper finds it."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from enforce._run import core_dumps, system

RECORD = "run.json"
VERDICT = "verdict.json"
OUTPUT = "output.log"
KERNEL_LOG = "kernel.log"
WATCH = "watch.json"
FLIGHT = "flight"
WORKING = ".working"
RECORD_HEADER = {"format": 1, "record": "enforce run"}

# A wrapper that has not touched its working folder for this long was killed.
_STALE_SECONDS = 60
_OUR_FILES = (
    *(VERDICT, OUTPUT, KERNEL_LOG, WATCH, f"{FLIGHT}/rank_*", f"core.*{core_dumps.SUFFIX}"),
    *("**/.enforce-draft-*", RECORD),
)


class Attempt(NamedTuple):
    folder: Path
    record: dict[str, Any]

    def is_running(self, now: float) -> bool:
        """`now` is by the file server's clock."""
        try:
            is_fresh = now - (self.folder / WORKING).stat().st_mtime < _STALE_SECONDS
        except FileNotFoundError:
            return False
        if self.record["host"] != system.HOST:
            return is_fresh
        pid = self.record["pid"]
        return system.is_stopped(pid) or (is_fresh and system.status_of(pid) is not None)


def attempts_in(root: Path) -> Iterator[Attempt]:
    """Only folders that a wrapper made. A copy under another name is the user's."""
    for path in sorted(root.glob(f"*/{RECORD}")):
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(path.read_bytes())
            name = re.escape(f"{record['host']}-{record['pid']}")
            is_named_so = re.fullmatch(rf"(?:\d+\.\d{{6}}-)?{name}(?:\.\d+)?", path.parent.name)
            is_ours = record["record"] == RECORD_HEADER["record"] and not path.parent.is_symlink()
            if is_ours and is_named_so:
                yield Attempt(path.parent, record)


def remove_attempt(folder: Path) -> None:
    """A file that the user has put in the folder stays, and the folder with it."""
    shutil.rmtree(folder / WORKING, ignore_errors=True)
    for pattern in _OUR_FILES:
        for path in folder.glob(pattern):
            path.unlink(missing_ok=True)
    for emptied in (folder / FLIGHT, folder):
        with suppress(OSError):
            emptied.rmdir()


def has_same_verdict(root: Path, folder: Path) -> bool:
    """The root's verdict is ours to replace only while it is a copy of some wrapper's own."""
    try:
        copy = root / VERDICT
        return not copy.is_symlink() and (folder / VERDICT).read_bytes() == copy.read_bytes()
    except OSError:
        return False
