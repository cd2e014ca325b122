"""Reading back what the job writes to a file. The job has the file itself."""

import fcntl
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from enforce._run.output.transcript import HEAD_SIZE, TAIL_SIZE

_POLL_SECONDS = 0.1
_CHUNK_SIZE = 2**20


class FileReader:
    job_end = None
    is_relaying = has_lost_reader = False

    def __init__(self, stream: int) -> None:
        # A shell opens a file for writing alone, so we open it anew, if we may.
        path = f"/proc/self/fd/{stream}"
        try:
            self._file = os.open(path, os.O_RDONLY)
        except OSError:
            self._file = os.open(path, os.O_PATH)  # which still shows the file grow
        is_appending = fcntl.fcntl(stream, fcntl.F_GETFL) & os.O_APPEND
        size = os.fstat(stream).st_size
        self._is_overwritten = not is_appending and os.lseek(stream, 0, os.SEEK_CUR) < size
        self._start = self._place = size
        self._stream = os.dup(stream)
        if self._is_overwritten:
            self._start = self._place = self._end()
        self._lock = threading.Lock()
        self.descriptors = [self._file, self._stream]
        self.last_output = time.monotonic()
        self.is_mid_line = False

    def connect(self, keep: Callable[[bytes], None], skip: Callable[[int], None]) -> None:
        self._keep, self._skip = keep, skip

    def run(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            self.catch_up()

    def catch_up(self) -> None:
        with self._lock, suppress(OSError):
            end = self._end()
            if end != self._place:
                self.last_output = time.monotonic()
            if end < self._place:  # truncated, as logrotate does
                self._start = self._place = 0
            try:
                self._read_to(min(end, self._start + HEAD_SIZE))
                if end - self._place > TAIL_SIZE:
                    self._skip(end - TAIL_SIZE - self._place)
                    self._place = end - TAIL_SIZE
                self._read_to(end)
            finally:
                self._place = end

    def _end(self) -> int:
        if self._is_overwritten:  # past the job's offset lies older text
            return os.lseek(self._stream, 0, os.SEEK_CUR)
        return os.fstat(self._file).st_size

    def _read_to(self, end: int) -> None:
        while self._place < end:
            chunk = os.pread(self._file, min(end - self._place, _CHUNK_SIZE), self._place)
            if not chunk:
                return
            self._place += len(chunk)
            self.is_mid_line = not chunk.endswith(b"\n")
            self._keep(chunk)
