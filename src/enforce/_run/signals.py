"""Taking every signal in one thread, and telling which of them the job has had already."""

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from enforce._base import caller
from enforce._base.log import best_effort

# The terminal stops a background reader's whole group with these, so they need no help.
TAKEN = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP, signal.SIGTTIN, signal.SIGTTOU}
INTERRUPTS = (signal.SIGINT, signal.SIGQUIT)

_FROM_KEYS = (*INTERRUPTS, signal.SIGTSTP)
_SI_KERNEL = 0x80
# A scheduler signals a job's processes one after another.
_SPREAD_SECONDS = 0.05


def signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"SIGRTMIN+{number - signal.SIGRTMIN}"


class Inheritance:
    """Blocks our signals, which leaves their dispositions as the job should find them."""

    def __init__(self) -> None:
        self._mask = signal.pthread_sigmask(signal.SIG_BLOCK, TAKEN)
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        # While this is ignored, the kernel throws exit statuses away.
        self._on_child = signal.signal(signal.SIGCHLD, signal.SIG_DFL)

    def restore(self) -> None:
        caller.restore_write_signals()
        signal.signal(signal.SIGCHLD, self._on_child)
        signal.pthread_sigmask(signal.SIG_SETMASK, self._mask)


class Witness:
    """An idle process beside the job, in which signals stay pending.

    A signal does not say whether it was sent to us alone, or to our process group or cgroup. If
    this process has it, so has the job, and a second one would cut short the job's clean-up.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._seen: set[int] = set()
        self._replace()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def has_also_had(self, received: signal.struct_siginfo) -> bool:
        number = received.si_signo
        time.sleep(_SPREAD_SECONDS)
        if self._pending():
            self._replace()
        if number not in self._seen:
            return number in _FROM_KEYS and received.si_code == _SI_KERNEL
        self._seen.remove(number)
        signal.sigtimedwait([number], 0)  # a repeat in that time, which the witness has merged
        return True

    def dismiss(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def _replace(self) -> None:
        successor = None
        with best_effort("starting the witness"):
            # It inherits our mask, and ends with its input, even if we are killed.
            null = subprocess.DEVNULL
            successor = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=null, stderr=null)
        self._seen |= self._pending() - {signal.SIGCONT, signal.SIGWINCH}
        self.dismiss()
        self._process = successor

    def _pending(self) -> set[int]:
        with best_effort("reading the witness's signals"):
            # psutil does not give pending signals.
            status = Path(f"/proc/{self.pid}/status").read_text()
            bits = int(status.partition("ShdPnd:")[2].split()[0], 16)
            return {number for number in TAKEN if bits >> (number - 1) & 1}
        return set()


def become(command: Sequence[str], inheritance: Inheritance) -> NoReturn:
    """For when we cannot even pass output on: the job runs without us."""
    inheritance.restore()
    os.execvpe(command[0], list(command), caller.environment_of(os.getpid()) or os.environ)


def stop_with(number: int) -> None:
    """Stops this process as the job was stopped. It returns once we are continued."""
    os.kill(os.getpid(), number)
    mask = signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def die_of(number: int) -> int:
    """Ends this process as the job ended. A container's first process cannot, and gets a code."""
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    os.kill(os.getpid(), number)
    return 128 + number
