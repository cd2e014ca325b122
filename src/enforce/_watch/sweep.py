"""Failing each of a program's calls in turn, and seeing how the program ends."""

import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from attrs import frozen

from enforce._watch.environment import watched_environment
from enforce._watch.functions import Function, call_name, find_function
from enforce._watch.plan import NEVER, Injection, write_plan
from enforce._watch.records import Place, Recording, read_recording

_CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)
_KEPT_OUTPUT = 4096
_POLL_SECONDS = 0.01
_GRACE_SECONDS = 5.0


class Outcome(StrEnum):
    reported = "reported"
    went_on = "went_on"
    crashed = "crashed"
    hung = "hung"
    not_reached = "not_reached"  # this run never made the call, as the first one did


@frozen
class Trial:
    """One run of the command."""

    status: int | None  # an exit code, minus a signal, or None if it had to be ended
    seconds: float
    output: str  # its end
    recording: Recording
    crash: int | None  # the signal of any process that was made to fail, behind a launcher too

    @property
    def live_bytes(self) -> int:
        return sum(each.bytes for process in self.recording.processes for each in process.live)

    @property
    def fatal_signal(self) -> int | None:
        if self.crash:
            return self.crash
        if self.status is not None and self.status - 128 in _CRASHES:  # as a shell reports it
            return self.status - 128
        return -self.status if self.status is not None and self.status < 0 else None

    @property
    def last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2]

    def outcome_beside(self, plain: "Trial") -> Outcome:
        if not any(each.injected for each in self.recording.processes):
            return Outcome.not_reached
        if self.fatal_signal:  # first, since other ranks may wait for one that has crashed
            return Outcome.crashed
        if self.status is None:
            return Outcome.hung
        ends_as_usual = (self.status, self.last_line) == (plain.status, plain.last_line)
        return Outcome.went_on if self.status == 0 or ends_as_usual else Outcome.reported

    def leaked_over(self, plain: "Trial") -> int:
        is_comparable = self.status == 0 and self.outcome_beside(plain) is Outcome.went_on
        return max(0, self.live_bytes - plain.live_bytes) if is_comparable else 0


@frozen
class Sweep:
    command: Sequence[str]
    environment: Mapping[str, str]
    functions: Sequence[Function]  # none stands for the allocations

    def run_plainly(self, seconds: float | None) -> Trial:
        return self._run([Injection(each, NEVER, 0) for each in self.functions], seconds)

    def places_in(self, plain: Trial) -> list[Place]:
        """In the order in which the program came to them."""
        names = {call_name(symbol) for each in self.functions for symbol in each.symbols}
        places: dict[int, Place] = {}
        for process in plain.recording.processes:
            for place in process.places:
                if place.call in names if names else place.is_allocation:
                    places.setdefault(place.fingerprint, place)
        return list(places.values())

    def fail(self, place: Place, code: int, seconds: float) -> Trial:
        return self._run(
            [Injection(find_function(place.call), 1, code, place.fingerprint)], seconds
        )

    def _run(self, injections: list[Injection], seconds: float | None) -> Trial:
        """Raises OSError if the command cannot be started."""
        with tempfile.TemporaryDirectory(
            prefix="enforce-sweep-", ignore_cleanup_errors=True
        ) as name:
            folder = Path(name)
            write_plan(folder, injections)
            started = time.monotonic()
            with ExitStack() as running:
                with _stops_put_off():
                    job = subprocess.Popen(
                        self.command,
                        env=watched_environment(folder, self.environment),
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.STDOUT,
                        start_new_session=True,
                    )
                    running.callback(_end, running.enter_context(job))
                status, output = _follow(job, None if seconds is None else started + seconds)
                crash = _crash_in(folder)  # before ending the run can cause one
            return Trial(status, time.monotonic() - started, output, read_recording(folder), crash)


@contextmanager
def _stops_put_off() -> Iterator[None]:
    """A handler that raised while a run was starting would leave it with nobody to end it."""
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        if callable(signal.getsignal(number))
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for each in received:
            signal.raise_signal(each)


def _crash_in(folder: Path) -> int | None:
    return next((each for each in _CRASHES if (folder / f"signal-{each:d}").is_symlink()), None)


def _follow(job: subprocess.Popen[bytes], deadline: float | None) -> tuple[int | None, str]:
    """Until the command ends, though a child of it may still hold the pipe."""
    assert job.stdout
    pipes, output = [job.stdout.fileno()], b""
    while deadline is None or time.monotonic() < deadline:
        has_ended = job.poll() is not None
        if select.select(pipes, [], [], 0 if has_ended else _POLL_SECONDS)[0]:
            more = os.read(pipes[0], 1 << 20)
            output = (output + more)[-_KEPT_OUTPUT:]
            pipes = pipes if more else []
        if has_ended:
            break
    return job.poll(), output.decode(errors="replace")


def _end(job: subprocess.Popen[bytes]) -> None:
    """What is left of one run must not hold the GPU during the next."""
    # A launcher such as torchrun puts its ranks in sessions of their own, and ends them if asked.
    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(job.pid, signal.SIGTERM)
        job.wait(_GRACE_SECONDS)
    with suppress(ProcessLookupError):
        os.killpg(job.pid, signal.SIGKILL)
