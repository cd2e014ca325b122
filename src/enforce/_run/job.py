"""The job's first process: starting it, passing signals to it, and waiting."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from math import inf

from enforce._base.log import best_effort
from enforce._run import system
from enforce._run.relay import Relay
from enforce._run.signals import TAKEN, Inheritance, Witness, signal_name

_ENDING_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT}
_RECORDED_SIGNALS = {*_ENDING_SIGNALS, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU}
_MOST_RECORDED = 100
_POLL_SECONDS = 0.02


class Job:
    """Only the main thread calls the methods that wait, since they are what takes signals."""

    def __init__(
        self, inheritance: Inheritance, relays: Mapping[int, Relay], is_dumping: Callable[[], bool]
    ) -> None:
        self._inheritance = inheritance
        self._relays = relays
        self._is_dumping = is_dumping
        self._witness: Witness | None = None
        self._held: list[int] = []
        self._is_asked_to_pause = self._is_paused = False
        self.pid = 0
        self.status: int | None = None  # an exit code, or minus a signal
        self.start_error: str | None = None
        self.ended: float | None = None
        self.received: list[dict[str, object]] = []
        self.resumed = time.monotonic()
        self.is_told_to_end = False
        self.is_interrupted = False  # by Ctrl-C after the job had ended

    def start(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        def prepare() -> None:
            system.die_with_parent()  # the one signal that we cannot pass on
            self._inheritance.restore()

        ends = {stream: relay.job_end for stream, relay in self._relays.items()}
        try:
            # Other descriptors stay open: MPI's launchers talk to their ranks through one.
            self._process = subprocess.Popen(
                command,
                env=environment,
                stdout=ends.get(1),
                stderr=ends.get(2),
                close_fds=False,
                preexec_fn=prepare,
            )
        except OSError as failure:
            self.start_error = f"cannot run {command[0]}: {failure.strerror}"
            self.status, self.ended = code_for(failure), time.time()
        else:
            self.pid = self._process.pid
            self._witness = Witness()
        for end in set(ends.values()):
            os.close(end)

    def processes(self) -> dict[int, int]:
        """The parent of each of the job's live processes on this machine."""
        witness = self._witness and self._witness.pid
        return {pid: parent for pid, parent in system.descendants().items() if pid != witness}

    def wait(self, is_given_up: Callable[[], bool]) -> None:
        while self.status is None and not is_given_up():
            self._take_signal(1.0)
        if self._witness:
            self._witness.dismiss()

    def wait_until(self, is_done: Callable[[], bool], seconds: float = inf) -> bool:
        deadline, pause = time.monotonic() + seconds, 0.001
        while not is_done():
            if self.is_interrupted or time.monotonic() > deadline:
                return False
            self._take_signal(pause)
            pause = min(2 * pause, _POLL_SECONDS)
        return True

    def _take_signal(self, seconds: float) -> None:
        received = signal.sigtimedwait(TAKEN, seconds)
        with best_effort("passing a signal on"):
            if received and self._is_for_the_job(received):
                self._on_signal(received)
        self._reap()
        while self._held and self.status is None and not self._is_dumping():
            system.send(self.pid, self._held.pop(0))
        if self._is_paused and self._is_asked_to_pause:
            self._is_asked_to_pause = False
            os.kill(os.getpid(), signal.SIGSTOP)

    def _is_for_the_job(self, received: signal.struct_siginfo) -> bool:
        number, sender = received.si_signo, received.si_pid
        if number == signal.SIGCHLD or sender == os.getpid():  # our failed writes raise signals
            return False
        # A server tells its parent that it is ready by a signal, which it does not expect back.
        return number in _ENDING_SIGNALS or sender != self.pid

    def _on_signal(self, received: signal.struct_siginfo) -> None:
        number = received.si_signo
        self.is_told_to_end |= number in _ENDING_SIGNALS
        if self.status is not None or self._witness is None:
            self.is_interrupted |= number in (signal.SIGINT, signal.SIGQUIT)
            return
        if number in _RECORDED_SIGNALS:
            self.received.append({"signal": signal_name(number), "time": time.time()})
            del self.received[:-_MOST_RECORDED]
        if number == signal.SIGTSTP:
            self._is_asked_to_pause = True
        if number == signal.SIGWINCH:
            for relay in self._relays.values():
                relay.copy_size()
        elif number == signal.SIGCONT:
            self.resumed, self._is_paused = time.monotonic(), False
        elif self._witness.has_also_had(received) and os.getpgid(self.pid) == os.getpgrp():
            return
        if self._is_dumping() and number != signal.SIGINT:
            self._held.append(number)
        else:
            system.send(self.pid, number)

    def _reap(self) -> None:
        """Orphans too, which come to us under --hang-after and as a container's first process."""
        while self.status is None:
            pid, status = os.waitpid(-1, os.WNOHANG | os.WUNTRACED | os.WCONTINUED)
            if not pid:
                return
            if pid != self.pid:
                continue
            self._is_paused = os.WIFSTOPPED(status)
            if os.WIFEXITED(status) or os.WIFSIGNALED(status):
                self.ended = time.time()
                self.status = self._process.returncode = os.waitstatus_to_exitcode(status)


def code_for(failure: OSError) -> int:
    """What a shell gives for a command that it cannot start."""
    return 127 if isinstance(failure, FileNotFoundError) else 126


def in_background(doing: str, work: Callable[[], object]) -> threading.Thread:
    """For whatever touches the report folder, whose file system may fail or never answer."""

    def run() -> None:
        with best_effort(doing):
            work()

    thread = threading.Thread(target=run, daemon=True)
    with best_effort(doing):  # the job may have used up every thread that this user is allowed
        thread.start()
    return thread


def wait_for(thread: threading.Thread, seconds: float) -> None:
    if thread.is_alive():
        thread.join(seconds)
