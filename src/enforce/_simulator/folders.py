"""The folder that a simulation's processes share. The first of them to use the GPU makes it."""

import fcntl
import os
import stat
import time
from contextlib import suppress
from pathlib import Path


def choose_folder() -> Path:
    """The command takes our place and cannot tidy up, so this removes what earlier ones left."""
    home = Path(os.environ.get("TMPDIR") or "/tmp").absolute() / f"enforce-simulate-{os.geteuid()}"
    home.mkdir(mode=0o700, exist_ok=True)
    found = home.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o022:
        raise PermissionError(f"{home} is not a folder of this user's alone")
    for folder in home.iterdir():
        with suppress(OSError):
            _remove_if_ended(folder)
    return home / f"{os.getpid()}-{time.time_ns()}"


def _remove_if_ended(folder: Path) -> None:
    if Path("/proc", folder.name.partition("-")[0]).exists():
        return
    with (folder / "ledger").open("a") as ledger:
        # This fails while any process holds a part of a card.
        fcntl.lockf(ledger, fcntl.LOCK_EX | fcntl.LOCK_NB)
        for file in folder.iterdir():
            file.unlink()
        folder.rmdir()
