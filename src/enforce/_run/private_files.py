"""Writing files that only their owner can read, whatever the umask."""

import os
from pathlib import Path

from enforce._base.files import PRIVATE_MODE

FOLDER_MODE = 0o700


def append(path: Path, data: bytes) -> int:
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, PRIVATE_MODE)) as file:
        return file.write(data)
