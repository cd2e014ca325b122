"""What psutil says of other processes. Import this late: most jobs never need it."""

from contextlib import suppress
from pathlib import Path

import psutil


def descendants() -> dict[int, int]:
    """The parent of each live process below this one."""
    found = {}
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error), child.oneshot():
            if child.status() != psutil.STATUS_ZOMBIE:
                found[child.pid] = child.ppid()
    return found


def is_below(pid: int, ancestor: int) -> bool:
    with suppress(psutil.Error):
        return pid == ancestor or any(
            ancestor == each.pid for each in psutil.Process(pid).parents()
        )
    return False


def working_folder_of(pid: int) -> Path | None:
    with suppress(psutil.Error):
        return Path(psutil.Process(pid).cwd())
    return None
