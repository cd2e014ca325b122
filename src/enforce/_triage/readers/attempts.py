"""Telling one attempt at a job from the next, within a log."""

import re

from enforce._classify.causes import Cause, Standing
from enforce._triage.events import Event
from enforce._triage.evidence import Evidence
from enforce._triage.findings import Finding, Tally
from enforce._triage.readers import progress

RESTART = re.compile(r"will restart worker group|worker group successfully finished")

_LAUNCHER_PID = re.compile(r"\d\d:\d\d:\d\d\.\d+ +(\d+) \S*api\.py:\d+\] failed \(exitcode")
_MOST_SEARCHED = 2**22


class Attempts:
    """After a launcher reports an ending, what follows is kept apart until it shows its nature.

    It is a new attempt if the job makes progress again, or the same launcher reports another
    ending. Otherwise it is the rest of the same one.
    """

    def __init__(self) -> None:
        self.current = Evidence()
        self._earlier = Tally()
        self._ended: Evidence | None = None
        self._begin_watching(0)

    def _begin_watching(self, position: int) -> None:
        self._launchers: set[tuple[object, ...]] = set()
        self._steps: set[bytes] = set()
        self._ended_at = self._searched_to = position
        self._workers_are_gone = False

    @property
    def tallies(self) -> list[Tally]:
        return [each.tally for each in (self._ended, self.current) if each]

    @property
    def has_seen_an_ending(self) -> bool:
        return self._ended is not None

    @property
    def _has_progressed(self) -> bool:
        return len(self._steps) >= progress.FEW_STEPS

    def look_for_progress(self, block: bytes, position: int, until: int) -> None:
        if self._ended and not self._has_progressed:
            if self._searched_to - self._ended_at < _MOST_SEARCHED:
                text = block[max(self._searched_to - position, 0) : until - position]
                self._steps |= progress.steps_in(text, progress.FEW_STEPS)
            self._searched_to = until

    def add(self, event: Event, *, is_workers_ending: bool) -> Finding:
        failure = event.failure
        launcher = is_workers_ending and self._launcher_of(event)
        if self._ended:
            # A job that is told to stop works on for a while, and then loses its peers.
            is_new_failure = failure.standing >= Standing.CAUSE or (
                self._workers_are_gone and (is_workers_ending or failure.is_time_out)
            )
            if launcher in self._launchers or (self._has_progressed and is_new_failure):
                self._close_ended()
        finding = self.current.tally.add(event)
        is_stop = failure.cause is Cause.stopped and failure.standing is Standing.FATAL
        if not self._ended and (is_workers_ending or is_stop):
            self._ended, self.current = self.current, Evidence()
            self._begin_watching(event.line.position)
            self._workers_are_gone = is_workers_ending
        if launcher:
            self._launchers.add(launcher)
        return finding

    def withdraw(self, event: Event) -> None:
        is_ended = self._ended and event.line.position <= self._ended_at
        (self._ended if self._ended and is_ended else self.current).tally.withdraw(event)

    @staticmethod
    def _launcher_of(event: Event) -> tuple[object, ...] | None:
        pid = _LAUNCHER_PID.search(event.line.text)
        return (event.line.writer, pid[1]) if pid else None

    def _close_ended(self) -> None:
        if self._ended:
            self._earlier.absorb(self._ended.tally, as_recovered=True)
            self._ended = None

    def restart(self) -> None:
        self._close_ended()
        self._earlier.absorb(self.current.tally, as_recovered=True)
        self.current = Evidence()

    def finish(self) -> Evidence:
        gave_up = any(
            each.failure.only_says_that_it_failed and not each.was_recovered
            for each in self.current.tally
        )
        if self._workers_are_gone and self._has_progressed and not gave_up:
            self._close_ended()
        whole = Evidence()
        whole.tally.absorb(self._earlier)
        for part in filter(None, (self._ended, self.current)):
            whole.absorb(part)
        return whole
