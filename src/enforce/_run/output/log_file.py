"""output.log, written as the job prints, so that it is there even if all of us are killed."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from enforce._base.files import write_whole
from enforce._base.log import best_effort
from enforce._run.output.transcript import HEAD_SIZE, TAIL_SIZE, Transcript
from enforce._run.private_files import append

MOST_BYTES_WHILE_RUNNING = 2 * (HEAD_SIZE + TAIL_SIZE)

_LEAST_PAUSE_SECONDS = 0.02
_PAUSE_FOR_EACH_SECOND_OF_WORK = 20


class LogFile:
    def __init__(self, transcript: Transcript, masked: Callable[[bytes], bytes]) -> None:
        self._transcript = transcript
        self._masked = masked
        self._lock = threading.Lock()
        self.is_stopped = False
        self._place = self._size = 0

    def keep_up(self, path: Path, heading: bytes) -> None:
        """A thread's life."""
        while self._transcript.has_grown.wait():
            self._transcript.has_grown.clear()
            started = time.thread_time()
            with self._lock, best_effort("adding to the log"):
                if self.is_stopped:
                    return
                self._add_to(path, heading)
            work = time.thread_time() - started
            time.sleep(max(_LEAST_PAUSE_SECONDS, work * _PAUSE_FOR_EACH_SECOND_OF_WORK))

    def _add_to(self, path: Path, heading: bytes) -> None:
        lines, self._place = self._transcript.since(self._place)
        if self._size and self._size + len(lines) <= MOST_BYTES_WHILE_RUNNING:
            self._size += append(path, self._masked(lines))
        else:
            del lines  # which may be a whole tail's worth
            self._place, self._size = self._write(path, heading)

    def stop(self) -> None:
        self.is_stopped = True
        with self._lock:  # lets a write that has begun end
            return

    def write_final(self, path: Path, heading: bytes) -> None:
        self._transcript.end_lines()
        self._write(path, heading)

    def _write(self, path: Path, heading: bytes) -> tuple[int, int]:
        text, place = self._transcript.since(0)
        text = heading + self._masked(text)
        write_whole(path, text)
        return place, len(text)
