"""A time-out on NCCL. PyTorch's watchdog raises nothing in Python: it prints a line, has every rank
write its flight record, and a minute later aborts the process."""

import os
import re
from contextlib import suppress
from pathlib import Path

from enforce._base.caller import environment_of
from enforce._run.process_files import Process

# The first is the line of a rank that has timed out, and the second of any that it has told.
_LINE = re.compile(rb"Watchdog caught collective operation timeout|Received a dump signal due to")
_LONGEST_LINE = 100
_PREFIX_VARIABLES = ("TORCH_FR_DUMP_TEMP_FILE", "TORCH_NCCL_DEBUG_INFO_TEMP_FILE")
# Jobs share the default name, so a record counts only if it was written about then.
_SECONDS_BEFORE, _SECONDS_AFTER = 15, 60


class WatchdogLines:
    def __init__(self, log: Path) -> None:
        self._log = log
        self._place = 0

    def have_come(self) -> bool:
        """Since it was last asked."""
        with suppress(FileNotFoundError), self._log.open("rb") as file:
            if os.fstat(file.fileno()).st_size < self._place:  # its middle has been left out
                self._place = 0
            start = file.seek(max(self._place - _LONGEST_LINE, 0))
            text, known = file.read(), self._place - start
            self._place = start + len(text)
            return any(line.end() > known for line in _LINE.finditer(text))
        return False


def flight_record_of(rank: Process) -> Path | None:
    """Where PyTorch writes it, unless the program has changed its environment."""
    from enforce._run.process_tree import working_folder_of

    environment = environment_of(rank.pid) if rank.is_alive_here() else {}
    if not environment or rank.rank is None or not (folder := working_folder_of(rank.pid)):
        return None
    cache = environment.get("XDG_CACHE_HOME") or f"{environment.get('HOME', '/')}/.cache"
    chosen = filter(None, map(environment.get, _PREFIX_VARIABLES))
    prefix = next(chosen, f"{cache}/torch/comm_lib_trace_rank_")
    return folder / f"{prefix}{rank.rank}"


def was_written_at(record: Path, timeout: float) -> bool:
    with suppress(OSError):
        found = record.stat()
        is_ours = found.st_uid == os.geteuid() and found.st_size > 0
        return is_ours and -_SECONDS_BEFORE < found.st_mtime - timeout < _SECONDS_AFTER
    return False
