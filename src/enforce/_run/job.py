"""The job's first process: starting it, passing signals to it, and waiting."""

import errno
import os
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from math import inf

from enforce._base.caller import cannot_run
from enforce._base.log import best_effort
from enforce._run import system
from enforce._run.companion import Companion, Reply
from enforce._run.signals import INTERRUPTS, TAKEN, Inheritance, Witness, signal_name, stop_with

_ENDING_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT}
_RECORDED_SIGNALS = {*_ENDING_SIGNALS, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU}
_MOST_RECORDED = 100
_POLL_SECONDS = 0.02
_CATCH_UP_SECONDS = 1.0


class Job:
    """Only the main thread calls the methods that wait, since they are what takes signals."""

    def __init__(self, inheritance: Inheritance, companion: Companion) -> None:
        self._inheritance = inheritance
        self._companion = companion
        self._witness: Witness | None = None
        self._held: list[int] = []
        self._stopped_by: int | None = None
        self._others: set[int] = set()
        self.pid = 0
        self.status: int | None = None  # an exit code, or minus a signal
        self.start_error: str | None = None
        self.ended: float | None = None
        self.received: list[dict[str, object]] = []
        self.resumed = time.monotonic()
        self.is_told_to_end = False
        self.is_interrupted = False  # by Ctrl-C after the job had ended

    def start(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        handed_on = filter(os.get_inheritable, system.descriptors() - {2})
        handed_on_and_ends = {*handed_on, *self._companion.job_ends.values()}
        try:
            self._process = self._spawn(command, environment)
        except OSError as failure:
            self.start_error, self.status = cannot_run(command, failure)
            self.ended = time.time()
        else:
            self.pid = self._companion.shared.job = self._process.pid
            self._witness = Witness()
        # When the job closes a pipe or lets a lock go, we must not be holding it still.
        system.retire(*handed_on_and_ends)

    def _spawn(
        self, command: Sequence[str], environment: Mapping[str, str]
    ) -> subprocess.Popen[bytes]:
        def prepare() -> None:
            system.die_with_parent()  # the one signal that we cannot pass on
            self._inheritance.restore()

        def spawn(words: Sequence[str]) -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                words,
                env=environment,
                stdout=self._companion.job_ends.get(1),
                stderr=self._companion.job_ends.get(2),
                close_fds=False,  # MPI's launchers talk to their ranks through one
                preexec_fn=prepare,
            )

        try:
            return spawn(command)
        except OSError as failure:
            script = shutil.which(command[0]) if failure.errno == errno.ENOEXEC else None
            if script is None or b"\0" in system.first_line_of(script):
                raise
            return spawn(["/bin/sh", script, *command[1:]])  # as shells and execvp do with no #!

    def disown_present_children(self) -> None:
        """In `(other & enforce run job)` the shell becomes us, and so leaves us its children."""
        self._others = set(self.processes())

    def processes(self) -> dict[int, int]:
        """The parent of each of the job's live processes on this machine."""
        from enforce._run.process_tree import descendants, is_below

        ours = (self._companion.pid, self._witness and self._witness.pid)
        return {
            pid: parent
            for pid, parent in descendants().items()
            if pid not in ours and not any(is_below(pid, each) for each in self._others)
        }

    def wait(self, is_given_up: Callable[[], bool]) -> None:
        while self.status is None and not is_given_up():
            self._take_signal(1.0)
        # The job may have signalled its parent with its last breath.
        for _ in signal.sigpending():
            self._take_signal(0)
        if self._witness:
            self._witness.dismiss()
            self._witness = None

    def wait_until(self, is_done: Callable[[], bool], seconds: float = inf) -> bool:
        deadline, pause = time.monotonic() + seconds, 0.001
        while not is_done():
            if self.is_interrupted or time.monotonic() > deadline:
                return False
            self._take_signal(pause)
            pause = min(2 * pause, _POLL_SECONDS)
        return True

    def wait_for_reply(self, reply: Reply, seconds: float = inf) -> None:
        self.wait_until(lambda: self._companion.has_answered(reply), seconds)

    def _take_signal(self, seconds: float) -> None:
        received = signal.sigtimedwait(TAKEN, seconds)
        with best_effort("passing a signal on"):
            if received and not self._is_our_own(received):
                self._on_signal(received)
        self._reap()
        while self._held and self.status is None and not self._companion.is_dumping():
            system.send(self.pid, self._held.pop(0))
        if self._stopped_by:
            self._follow_the_stop()

    def _is_our_own(self, received: signal.struct_siginfo) -> bool:
        if received.si_signo == signal.SIGCONT:
            self.resumed = time.monotonic()
        # Our own failed writes raise signals too.
        ours = (os.getpid(), self._companion.pid)
        return received.si_signo == signal.SIGCHLD or received.si_pid in ours

    def _on_signal(self, received: signal.struct_siginfo) -> None:
        number = received.si_signo
        if self._witness is None:
            self.is_told_to_end |= number in _ENDING_SIGNALS
            self.is_interrupted |= number in INTERRUPTS
            return
        when = time.time()
        is_harmless_twice = number in (signal.SIGCONT, signal.SIGWINCH)
        went_to_all = not is_harmless_twice and self._witness.has_also_had(received)
        if received.si_pid == self.pid and not went_to_all:
            # The job means its parent, as a server does that says it is ready.
            if parent := os.getppid():
                system.send(parent, number)
            return
        self.is_told_to_end |= number in _ENDING_SIGNALS
        if number in _RECORDED_SIGNALS:
            self.received.append({"signal": signal_name(number), "time": when})
            del self.received[:-_MOST_RECORDED]
        if self.status is not None or (went_to_all and os.getpgid(self.pid) == os.getpgrp()):
            return
        if self._companion.is_dumping() and number != signal.SIGINT:
            self._held.append(number)
        else:
            system.send(self.pid, number)

    def _follow_the_stop(self) -> None:
        """Our caller watches us, and so learns that the job has stopped."""
        number, self._stopped_by = self._stopped_by, None
        # Its last output, and the terminal's modes as it left them, come before the shell's prompt.
        self.wait_for_reply(self._companion.ask("catch_up"), _CATCH_UP_SECONDS)
        if number and system.is_stopped(self.pid) and signal.SIGCONT not in signal.sigpending():
            self._companion.shared.has_followed_a_stop = True
            stop_with(number)
            self._companion.shared.has_followed_a_stop = False

    def _reap(self) -> None:
        """Orphans too, which come to us under --hang-after and as a container's first process."""
        while self.status is None:
            pid, status = os.waitpid(-1, os.WNOHANG | os.WUNTRACED)
            if not pid:
                return
            if pid != self.pid:
                continue
            if os.WIFSTOPPED(status):
                self._stopped_by = os.WSTOPSIG(status)
            else:
                self.ended, self._companion.shared.job = time.time(), 0
                self.status = self._process.returncode = os.waitstatus_to_exitcode(status)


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
