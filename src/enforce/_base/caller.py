"""What our caller gave us, for a command that is to start as if the caller had started it.

Python changes some of it as it starts, and cpp/run/command.c keeps that for us.
"""

import os
import signal
from collections.abc import Sequence
from pathlib import Path

_HIDDEN = "ENFORCE_RUN_HIDES_"
_IGNORED = "ENFORCE_RUN_IGNORES_"


def environment_of(pid: int) -> dict[str, str]:
    """As the process was given it, with no LC_CTYPE of Python's. Empty if it cannot be read."""
    try:
        entries = os.fsdecode(Path(f"/proc/{pid}/environ").read_bytes()).split("\0")
    except OSError:
        return {}
    ours = (each for each in entries if "=" in each and not each.startswith(_IGNORED))
    return dict(each.removeprefix(_HIDDEN).split("=", 1) for each in ours)


def cannot_run(command: Sequence[str], failure: OSError) -> tuple[str, int]:
    """What a shell says of a command that it cannot start, and the code that it gives."""
    code = 127 if isinstance(failure, FileNotFoundError) else 126
    message = f"cannot run {command[0]}: {failure.strerror}"
    if code == 127 and "/" not in command[0] and os.path.isfile(command[0]):  # noqa: PTH113 (raises)
        message += ". It is not on PATH: put ./ or an interpreter, such as python, before its name"
    return message, code


def restore_write_signals() -> None:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        was_ignored = _IGNORED + number.name in os.environ
        signal.signal(number, signal.SIG_IGN if was_ignored else signal.SIG_DFL)
