"""Replacing a file in one step."""

import os
from collections.abc import Callable
from pathlib import Path

PRIVATE_MODE = 0o600


def write_whole(
    path: Path,
    data: bytes,
    *,
    mode: int = PRIVATE_MODE,
    finish: Callable[[int], object] | None = None,
) -> None:
    """A reader, even on another node, sees the old file or the new one, and never a part.

    `finish` is given the new file's descriptor, before that file takes the old one's place.
    """
    draft = path.with_name(f".enforce-draft-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            if finish:
                finish(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
