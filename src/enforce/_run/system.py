"""What Linux can say of, and do to, our processes."""

import ctypes
import os
import shutil
import signal
import subprocess
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE = 4
_PR_SET_CHILD_SUBREAPER = 36

_prctl = ctypes.CDLL(None).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

HOST = os.uname().nodename


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def adopt_orphans() -> None:
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def leave_no_core_file() -> None:
    _prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def descendants() -> dict[int, int]:
    """The parent of each live process below this one."""
    children: dict[int, list[int]] = {}
    for path in Path("/proc").iterdir():
        if path.name.isdecimal():
            try:
                state, parent, *_ = (path / "stat").read_bytes().rpartition(b")")[2].split()
            except (OSError, ValueError):
                continue
            if state != b"Z":
                children.setdefault(int(parent), []).append(int(path.name))
    found, waiting = {}, [os.getpid()]
    while waiting:
        pid = waiting.pop()
        for child in children.pop(pid, ()):
            found[child] = pid
            waiting.append(child)
    return found


def environment_of(pid: int) -> dict[str, str]:
    """As the process was given it. Empty if it cannot be read."""
    try:
        entries = os.fsdecode(Path(f"/proc/{pid}/environ").read_bytes()).split("\0")
    except OSError:
        return {}
    return dict(entry.split("=", 1) for entry in entries if "=" in entry)


def send(pid: int, number: int) -> None:
    try:
        os.kill(pid, number)
    except (ProcessLookupError, PermissionError):
        return


def ask_debugger(program: str, *arguments: str, seconds: float, files: tuple[int, ...] = ()) -> str:
    """What gdb or cuda-gdb prints, if it is installed. It loads no scripts and fetches nothing."""
    path = shutil.which(program)
    if path is None:
        return ""
    return subprocess.run(
        [path, "-batch", "-nx", "-iex", "set auto-load off", *arguments],
        env=os.environ | {"DEBUGINFOD_URLS": ""},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=seconds,
        pass_fds=files,
        preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_SETMASK, []),
        check=False,
    ).stdout
