"""Passing the job's output on, byte for byte."""

import errno
import os
import select
import termios
import threading
import time
from collections.abc import Callable

from enforce._base.log import best_effort
from enforce._run.pacer import Pacer

_CHUNK_SIZE = 2**18
# No pipe or terminal holds more, so whatever comes after this much was written by a daemon.
_MOST_BUFFERED = 2**20
_READER_IS_GONE = (errno.EPIPE, errno.ECONNRESET)


class Relay:
    """One of our streams, and a pipe or terminal that stands for it in the job."""

    def __init__(self, stream: int, on_output: Callable[[int, bytes], None]) -> None:
        self._stream = stream
        self._on_output = on_output
        self._is_terminal = os.isatty(stream)
        self._source, self.job_end = os.openpty() if self._is_terminal else os.pipe()
        os.set_blocking(self._source, False)
        if self._is_terminal:
            modes = termios.tcgetattr(stream)
            modes[1] &= ~termios.OPOST  # the real terminal turns line ends, once
            termios.tcsetattr(self.job_end, termios.TCSANOW, modes)
            self.copy_size()
        self._stop = os.eventfd(0)
        self._last_output = time.monotonic()
        self._is_writing = False
        self.has_lost_reader = False
        self.is_mid_line = False
        self.write_error: OSError | None = None
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    @property
    def last_output(self) -> float:
        """A job that waits for a slow reader is not silent."""
        return time.monotonic() if self._is_writing else self._last_output

    def stop(self) -> None:
        """The thread passes on what has been written so far, and ends."""
        os.eventfd_write(self._stop, 1)

    def copy_size(self) -> None:
        if self._is_terminal and self._source >= 0:
            with best_effort("copying the terminal's size"):
                termios.tcsetwinsize(self._source, termios.tcgetwinsize(self._stream))

    def _run(self) -> None:
        poll = select.poll()
        poll.register(self._source, select.POLLIN)
        poll.register(self._stop, select.POLLIN)
        poll.register(self._stream, 0)  # wakes us only when its reader has gone
        allowance, pacer = _MOST_BUFFERED, Pacer()
        try:
            while allowance > 0 and not self.has_lost_reader:
                ready = dict(poll.poll())
                self.has_lost_reader = self._stream in ready
                chunk = self._read()
                if chunk:
                    self._pass_on(chunk)
                    pacer.after(chunk)
                elif chunk is not None or self._stop in ready:
                    return
                if chunk and self._stop in ready:
                    allowance -= len(chunk)
        finally:
            # From here on a write gets the SIGPIPE that it would have got without us.
            source, self._source = self._source, -1
            os.close(source)

    def _read(self) -> bytes | None:
        try:
            return os.read(self._source, _CHUNK_SIZE)
        except BlockingIOError:
            return None
        except OSError:  # a terminal's end of file
            return b""

    def _pass_on(self, chunk: bytes) -> None:
        self._is_writing = True
        self.is_mid_line = not chunk.endswith(b"\n")
        with best_effort("keeping the output"):
            self._on_output(self._stream, chunk)
        rest = memoryview(chunk)
        while rest:
            try:
                rest = rest[os.write(self._stream, rest) :]
            except BlockingIOError:
                select.select([], [self._stream], [])
            except OSError as failure:
                if failure.errno in _READER_IS_GONE:
                    self.has_lost_reader = True
                else:
                    self.write_error = failure
                break
        self._last_output = time.monotonic()
        self._is_writing = False


def open_relays(on_output: Callable[[int, bytes], None]) -> dict[int, Relay]:
    """By stream. Streams that lead to one place share a relay, which keeps their order."""
    streams = []
    for stream in (0, 1, 2):
        try:
            os.fstat(stream)
            streams.append(stream)
        except OSError:
            # Keeps our own files off this number. The job finds it closed, as we did.
            os.open(os.devnull, os.O_RDWR)
    if {1, 2} <= set(streams) and os.path.sameopenfile(1, 2):
        return dict.fromkeys((1, 2), Relay(1, on_output))
    return {stream: Relay(stream, on_output) for stream in streams if stream}
