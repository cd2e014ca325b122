"""The NVIDIA driver's light core dump, which names the kernel that faulted."""

import os
import re
import time
from pathlib import Path

from enforce._base.log import best_effort
from enforce._run.system import ask_debugger

_LIGHT = (
    "skip_nonrelocated_elf_images,skip_global_memory,skip_shared_memory,skip_local_memory,"
    "skip_constbank_memory"
)
SUFFIX = ".nvcudmp"
# A dump that has printed nothing for this long has died.
_STALLED_SECONDS = 60
_DEBUGGER_SECONDS = 30
_MOST_ASKED = 2

_FRAME = re.compile(rb"coredump: +#\d+\s+0x\w+\s+[A-Za-z_]")
_FILE = re.compile(rb"coredump: Writing ELF file to ([^\r\n]+)")
# A device function may have faulted, and only the kernel's frame has a launch configuration.
_KERNEL_FRAME = re.compile(r"^#\d+ +(?:0x\w+ in )?(.+?)<<<", re.MULTILINE)
_FAULTING_FUNCTION = re.compile(
    r"triggered at PC 0x\w+:? +([^\s(].*?)(?: at \S+:\d+)?$", re.MULTILINE
)


def settings(folder: Path | None) -> dict[str, str]:
    """Defaults: what the user has set is kept."""
    chosen = {
        "CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "1",
        "CUDA_COREDUMP_SHOW_PROGRESS": "1",
        "CUDA_COREDUMP_GENERATION_FLAGS": _LIGHT,
    }
    if folder and "%" not in str(folder):  # which the driver would expand
        chosen["CUDA_COREDUMP_FILE"] = f"{folder}/core.%h.%p{SUFFIX}"
    return chosen


class DumpProgress:
    """Follows the dumps by the progress that the driver prints."""

    def __init__(self) -> None:
        self._unfinished = 0
        self._last_progress = 0.0

    def read(self, lines: bytes) -> float:
        """Gives the time until which a dump counts as under way."""
        if b"coredump: " in lines:
            self._last_progress = time.monotonic()
            started = lines.count(b"coredump: Starting GPU coredump")
            finished = lines.count(b"coredump: All done") + lines.count(b"coredump: ERROR")
            self._unfinished = max(0, self._unfinished + started - finished)
        return self._last_progress + _STALLED_SECONDS if self._unfinished else 0.0


def ask_for_kernels(output: bytes, folder: Path) -> list[dict[str, str]]:
    """The output has no name if the warp had exited, but the dump's file has."""
    if _FRAME.search(output):
        return []
    files = [Path(os.fsdecode(name)) for name in _FILE.findall(output)[:_MOST_ASKED]]
    files += sorted(folder.glob(f"*{SUFFIX}"))
    for path in [each for each in dict.fromkeys(files) if each.is_file()][:_MOST_ASKED]:
        with best_effort("asking cuda-gdb for the kernel"):
            if name := _kernel_in(path):
                return [{"name": name, "file": str(path)}]
    return []


def _kernel_in(path: Path) -> str | None:
    with path.open("rb") as file:
        # By its descriptor, so that no part of a name is read as gdb's syntax.
        commands = ["-ex", f"target cudacore /proc/self/fd/{file.fileno()}", "-ex", "bt"]
        printed = ask_debugger(
            "cuda-gdb", *commands, seconds=_DEBUGGER_SECONDS, files=(file.fileno(),)
        )
    found = _KERNEL_FRAME.search(printed) or _FAULTING_FUNCTION.search(printed)
    return found[1].strip() if found else None
