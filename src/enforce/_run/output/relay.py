"""Passing on, byte for byte, what the job writes to a pipe or a socket."""

import os
import select
import threading
import time
from collections.abc import Callable, Iterator

from enforce._base.log import best_effort
from enforce._run.output.pacer import Pacer
from enforce._run.system import retire

_MOST_BUFFERED = 2**20  # no pipe or terminal holds more


class Relay:
    """One of our streams, and a pipe that stands for it in the job."""

    poll_milliseconds: int | None = None

    def __init__(self, stream: int, is_kept: bool = True) -> None:
        self._stream = os.dup(stream)
        self._source, self.job_end = self._open()
        os.set_blocking(self._source, False)
        self._is_kept = is_kept
        self._buffer = memoryview(bytearray(_MOST_BUFFERED))
        self._lock = threading.Lock()
        self._last_output = time.monotonic()
        self._is_writing = False
        self.descriptors = [self._source, self._stream]
        self.is_relaying = True
        self.has_lost_reader = False
        self.is_mid_line = False

    def _open(self) -> tuple[int, int]:
        return os.pipe()

    @property
    def last_output(self) -> float:
        """A job that waits for a slow reader is not silent."""
        return time.monotonic() if self._is_writing else self._last_output

    def connect(self, keep: Callable[[bytes], None], skip: Callable[[int], None]) -> None:
        self._keep = keep

    def run(self) -> None:
        """Until the last writer has closed its end, or our reader has."""
        poll, pacer = select.poll(), Pacer()
        poll.register(self._source, select.POLLIN)
        poll.register(self._stream, 0)  # wakes us only when its reader has gone
        while self.is_relaying:
            if self._stream in dict(poll.poll(self.poll_milliseconds)):
                self.has_lost_reader = True
            if chunk := self.catch_up():
                pacer.after(chunk)

    def catch_up(self) -> bytes:
        """Passes on all that has been written so far."""
        with self._lock:
            if not self.is_relaying:
                return b""
            chunk, has_ended = self._read()
            if chunk:
                self._pass_on(chunk)
            if has_ended or self.has_lost_reader:
                # Our reader now sees the end, and the job's next write fails as it would have.
                self.is_relaying = False
                retire(*self.descriptors)
            return chunk

    def _read(self) -> tuple[bytes, bool]:
        size, has_ended = 0, False
        try:
            while size < _MOST_BUFFERED and not has_ended:
                count = self._read_into(self._buffer[size:])
                size, has_ended = size + count, not count
        except BlockingIOError:
            pass
        return bytes(self._buffer[:size]), has_ended

    def _read_into(self, buffer: memoryview) -> int:
        return os.readv(self._source, [buffer])

    def _pass_on(self, chunk: bytes) -> None:
        self._is_writing = True
        self.is_mid_line = not chunk.endswith(b"\n")
        if self._is_kept:
            with best_effort("keeping the output"):
                self._keep(chunk)
        try:
            for piece in _atomic_pieces(chunk):
                self._write(piece)
        except OSError:
            self.has_lost_reader = True
        self._last_output = time.monotonic()
        self._is_writing = False

    def _write(self, rest: memoryview) -> None:
        while rest:
            try:
                rest = rest[os.write(self._stream, rest) :]
            except BlockingIOError:
                select.select([], [self._stream], [])


def _atomic_pieces(chunk: bytes) -> Iterator[memoryview]:
    """Whole lines, in writes that no other writer to the same pipe can cut."""
    start, view = 0, memoryview(chunk)
    while start < len(chunk):
        end = start + select.PIPE_BUF
        if end < len(chunk):
            end = chunk.rfind(b"\n", start, end) + 1 or end
        yield view[start:end]
        start = end
