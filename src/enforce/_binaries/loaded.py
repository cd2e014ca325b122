"""The programs and libraries that this process has loaded."""

import os
from pathlib import Path


def loaded_files() -> list[str]:
    """One that has been deleted or replaced since is left out, as its path no longer holds it."""
    rows = [line.split(maxsplit=5) for line in Path("/proc/self/maps").read_bytes().splitlines()]
    paths = (os.fsdecode(row[5]) for row in rows if len(row) == 6 and b"x" in row[1])
    return [
        path
        for path in dict.fromkeys(paths)
        if path.startswith("/") and not path.endswith(" (deleted)")
    ]
