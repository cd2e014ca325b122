"""Saying what the watcher could not see, or had no room for."""

import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from enforce._watch.environment import LIBRARY
from enforce._watch.records import MOST_PROCESSES, Recording

# Every copy of CUDA's runtime holds its descriptions of statuses.
_IN_A_RUNTIME = b"CUDA driver version is insufficient for CUDA runtime version"
# What goes wrong inside one of these comes out as its own status.
_NVIDIAS_OWN = re.compile(
    r"lib(?:cu(?:dart|blas|dnn|dss|fft|file|pti|rand|solver|sparse|tensor)|nccl|npp|nvjpeg|nvshmem)"
)
_LOSSES = {
    "journal": "A process's record could not be written in full, so failures may be missing.",
    "functions": "A process looked up more functions than can be watched.",
    "stacks": "A process made calls from too many places, so some have no stack.",
    "failures": "A process failed at too many places, so the later ones are missing.",
    "allocations": "A process held more allocations than can be followed, so some are missing.",
}


def gaps_in(recording: Recording) -> Iterator[str]:
    processes = recording.processes
    if not LIBRARY.exists():
        yield "No call was watched, since the watcher is built only for x86-64."
        return
    if not recording.is_whole:
        yield (
            "Some processes left no record. They were killed as they began, had no room on the "
            f"disk, or came after the first {MOST_PROCESSES:,} to use a GPU."
        )
    elif not any(each.libraries for each in processes):
        yield (
            "No GPU call was seen. The job made none, or lost LD_PRELOAD, or has CUDA's runtime "
            "built in and found no driver."
        )
    users = {path for each in processes for path in each.driver_users}
    for path in sorted(filter(_has_a_built_in_runtime, map(Path, users))):
        yield (
            f"{path.name} has CUDA's runtime built in. Its calls to the driver were seen, and its "
            "calls to the runtime were not."
        )
    if any(each.has_unreadable_python for each in processes):
        yield (
            "Python's frames cannot be read, so stacks lack its lines. The watcher reads only "
            "CPython 3.7 to 3.14, and no free-threaded build."
        )
    yield from (text for loss, text in _LOSSES.items() if any(p.losses[loss] for p in processes))


def _has_a_built_in_runtime(path: Path) -> bool:
    if _NVIDIAS_OWN.match(path.name):
        return False
    with (
        suppress(OSError, ValueError),
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as image,
    ):
        return image.find(_IN_A_RUNTIME) >= 0
    return False
