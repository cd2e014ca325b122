"""Writing files that only their owner can read, whatever the umask."""

import os
from pathlib import Path

FOLDER_MODE = 0o700
_FILE_MODE = 0o600


def append(path: Path, data: bytes) -> int:
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, _FILE_MODE)) as file:
        return file.write(data)


def write_whole(path: Path, data: bytes) -> None:
    """A reader on another node sees the old file or the new one, and never a part."""
    draft = path.with_name(f".enforce-draft-{os.urandom(6).hex()}")
    try:
        append(draft, data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
