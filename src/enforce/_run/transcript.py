"""The start and the end of the job's output, in bounded memory."""

import mmap
import threading
from collections.abc import Callable

HEAD_SIZE = 2**20
TAIL_SIZE = 8 * 2**20
_LONGEST_LINE = 2**16


class Transcript:
    """Both streams in the order that their lines came, so that one never cuts the other's line."""

    def __init__(self, on_lines: Callable[[bytes], None]) -> None:
        self._on_lines = on_lines
        self._lock = threading.Lock()
        self._unfinished: dict[int, bytearray] = {}
        self._head = bytearray()
        self._tail = mmap.mmap(-1, TAIL_SIZE, mmap.MAP_PRIVATE)  # a ring, in pages taken as needed
        self._past_head = 0
        self._is_closed = False

    def close(self) -> None:
        """What the job prints as we end it is our doing, and no evidence."""
        with self._lock:
            self._end_lines()
            self._is_closed = True

    def add(self, stream: int, chunk: bytes) -> None:
        with self._lock:
            unfinished = self._unfinished.setdefault(stream, bytearray())
            end = chunk.rfind(b"\n") + 1
            if not end and len(unfinished) + len(chunk) > _LONGEST_LINE:
                end = len(chunk)
            if end:
                self._keep(bytes(unfinished) + chunk[:end])
                unfinished.clear()
            unfinished += chunk[end:]

    def _keep(self, lines: bytes) -> None:
        self._on_lines(lines)
        if self._is_closed:
            return
        room = HEAD_SIZE - len(self._head)
        self._head += lines[:room]
        rest = memoryview(lines)[room:]
        while rest:
            place = self._past_head % TAIL_SIZE
            part, rest = rest[: TAIL_SIZE - place], rest[TAIL_SIZE - place :]
            self._tail[place : place + len(part)] = part
            self._past_head += len(part)

    def _end_lines(self) -> None:
        for line in filter(None, self._unfinished.values()):
            self._keep(bytes(line) + b"\n")
        self._unfinished.clear()

    def text(self) -> bytes:
        with self._lock:
            self._end_lines()
            if self._past_head <= TAIL_SIZE:
                return bytes(self._head) + self._tail[: self._past_head]
            gap = f"\n[{self._past_head - TAIL_SIZE:,} bytes left out]\n".encode()
            oldest = self._past_head % TAIL_SIZE
            return b"".join([self._head, gap, self._tail[oldest:], self._tail[:oldest]])
