"""What Linux can say of, and do to, our processes."""

import ctypes
import os
import shutil
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

_PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE = 4
_PR_SET_CHILD_SUBREAPER = 36
_IN_CLOSE_WRITE = 0x8
_EVENTS_SIZE = 4096
_FIRST_WATCH = 1
_LONGEST_FIRST_LINE = 256  # that the kernel reads of a script

_libc = ctypes.CDLL(None)
_prctl = _libc.prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

HOST = os.uname().nodename


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def adopt_orphans() -> None:
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def leave_no_core_file() -> None:
    _prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def watch_for_closing_writers(file: int) -> int | None:
    """A descriptor that is readable once anyone has closed the file after opening it to write."""
    events: int = _libc.inotify_init1(os.O_CLOEXEC | os.O_NONBLOCK)
    if events < 0:
        return None
    _libc.inotify_add_watch(events, b"/proc/self/fd/%d" % file, _IN_CLOSE_WRITE)
    return events


def has_news(events: int) -> bool:
    """Since it was last asked."""
    try:
        return bool(os.read(events, _EVENTS_SIZE))
    except BlockingIOError:
        return False


def stop_watching(events: int) -> None:
    """The kernel takes some milliseconds over this, and would otherwise make our exit wait."""
    _libc.inotify_rm_watch(events, _FIRST_WATCH)


class Status(NamedTuple):
    state: bytes
    parent: int
    group: int
    foreground_group: int  # of its terminal, or -1


def status_of(pid: int) -> Status | None:
    # Not by psutil, which has no foreground group. Every job also asks this ten times a second,
    # and importing psutil would add to the wrapper's start and memory: see benchmarks/run_costs.py.
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        return Status(fields[0], int(fields[1]), int(fields[2]), int(fields[5]))
    except (OSError, IndexError):
        return None


def is_stopped(pid: int) -> bool:
    status = status_of(pid)
    return status is not None and status.state == b"T"


def descriptors() -> set[int]:
    # psutil lists only regular files. The listing's own descriptor is here too, and is closed.
    return {int(each.name) for each in Path("/proc/self/fd").iterdir() if each.is_symlink()}


def retire(*numbers: int) -> None:
    """Closes files but keeps their numbers taken, so that a late use reaches no other file."""
    null = os.open(os.devnull, os.O_RDWR)
    for number in numbers:
        os.dup2(null, number, inheritable=number <= 2)
    os.close(null)


def has_ended(child: int) -> bool:
    try:
        return os.waitpid(child, os.WNOHANG)[0] == child
    except ChildProcessError:
        return True


def first_line_of(program: str) -> bytes:
    with Path(program).open("rb") as file:
        return file.readline(_LONGEST_FIRST_LINE)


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
