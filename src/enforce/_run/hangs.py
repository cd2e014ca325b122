"""Noticing that the job is silent, taking its stacks, and ending it."""

import signal
import threading
import time
from collections.abc import Callable
from importlib import import_module

from enforce._run import system
from enforce._run.evidence import Evidence
from enforce._run.job import Job, in_background, wait_for

COMMAND_GRACE_SECONDS = 10.0
OTHERS_GRACE_SECONDS = 5.0

_ANSWER_SECONDS = 0.5
_STACKS_SECONDS = 60.0
_POLL_SECONDS = 0.05


def period_for(hang_after: float) -> float:
    """How often ranks and wrappers look at the shared folder. Thousands of them may."""
    return min(max(hang_after / 20, 0.1), 10.0)


class HangWatch:
    def __init__(
        self,
        job: Job,
        limit: float,
        evidence: Evidence | None,
        last_sound: Callable[[], float],
        is_dumping: Callable[[], bool],
        on_hang: Callable[[], None],
    ) -> None:
        import_module("enforce._run.process_tree")  # now, as a lost file system may cause the hang
        self._job = job
        self._limit = limit
        self._evidence = evidence
        self._last_sound = last_sound
        self._is_dumping = is_dumping
        self._on_hang = on_hang
        self.hang: dict[str, float] | None = None
        self.is_over = threading.Event()  # we have done all that can be done to end it

    def run(self) -> None:
        period = period_for(self._limit)
        while self._job.status is None:
            time.sleep(min(period, 1.0))
            if not self._is_silent():
                continue
            if self._evidence:
                in_background("requesting stacks", self._evidence.request_answers)
            # For the ranks to answer, and the other nodes' too, before any of them loses a peer.
            time.sleep(4 * period + _ANSWER_SECONDS)
            if self._is_silent():
                self.hang = {"time": time.time(), "silent_for": round(self._silence(), 1)}
                try:
                    self._on_hang()
                    wait_for(in_background("taking stacks", self._take_stacks), _STACKS_SECONDS)
                    self._end_job()
                finally:
                    self.is_over.set()
                return

    def _silence(self) -> float:
        return time.monotonic() - max(self._last_sound(), self._job.resumed)

    def _is_silent(self) -> bool:
        is_running = self._job.status is None and not self._is_dumping()
        return is_running and self._silence() >= self._limit

    def _take_stacks(self) -> None:
        if self._evidence:
            self._evidence.take_stacks("hang", lambda process: True)
            self._evidence.take_native_stacks(self._job.processes())

    def _end_job(self) -> None:
        """The command first, so that a launcher can end its ranks in its own way."""
        job = self._job
        self._signal(lambda: [job.pid] * (job.status is None), COMMAND_GRACE_SECONDS)
        self._signal(lambda: list(job.processes()), OTHERS_GRACE_SECONDS)
        deadline = time.monotonic() + OTHERS_GRACE_SECONDS
        while (left := job.processes()) and time.monotonic() < deadline:
            for pid in left:
                system.send(pid, signal.SIGKILL)
            time.sleep(_POLL_SECONDS)

    def _signal(self, find: Callable[[], list[int]], grace: float) -> None:
        for pid in find():
            system.send(pid, signal.SIGTERM)
            system.send(pid, signal.SIGCONT)
        deadline = time.monotonic() + grace
        while find() and (time.monotonic() < deadline or self._is_dumping()):
            time.sleep(_POLL_SECONDS)
