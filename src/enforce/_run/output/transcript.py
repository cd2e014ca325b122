"""The start and the end of the job's output, in bounded memory."""

import mmap
import threading
from collections.abc import Callable, Hashable

HEAD_SIZE = 2**20
TAIL_SIZE = 8 * 2**20
_LONGEST_LINE = 2**16


class Transcript:
    """Both streams in the order that their lines came, so that one never cuts the other's line."""

    def __init__(self, on_lines: Callable[[bytes], None], is_closed: Callable[[], bool]) -> None:
        self._on_lines = on_lines
        self._is_closed = is_closed
        self._lock = threading.Lock()
        self._unfinished: dict[Hashable, bytearray] = {}
        self._head = bytearray()
        self._tail = mmap.mmap(-1, TAIL_SIZE, mmap.MAP_PRIVATE)  # a ring, in pages taken as needed
        self._past_head = 0
        self._skipped = 0
        self.has_grown = threading.Event()

    def add(self, stream: Hashable, chunk: bytes) -> None:
        with self._lock:
            if self._is_closed():
                self._on_lines(chunk)
                return
            unfinished = self._unfinished.setdefault(stream, bytearray())
            end = chunk.rfind(b"\n") + 1
            if not end and len(unfinished) + len(chunk) > _LONGEST_LINE:
                end = len(chunk)
            if end:
                self._keep(bytes(unfinished) + chunk[:end])
                unfinished.clear()
            unfinished += chunk[end:]

    def skip(self, count: int) -> None:
        """For bytes that a whole tail's worth is about to follow."""
        with self._lock:
            self._skipped += count

    def _keep(self, lines: bytes) -> None:
        self._on_lines(lines)
        room = HEAD_SIZE - len(self._head)
        self._head += lines[:room]
        rest = memoryview(lines)[room:]
        while rest:
            place = self._past_head % TAIL_SIZE
            part, rest = rest[: TAIL_SIZE - place], rest[TAIL_SIZE - place :]
            self._tail[place : place + len(part)] = part
            self._past_head += len(part)
        self.has_grown.set()

    def end_lines(self) -> None:
        with self._lock:
            for line in filter(None, self._unfinished.values()):
                self._keep(bytes(line) + b"\n")
            self._unfinished.clear()

    def since(self, place: int) -> tuple[bytes, int]:
        """What has come after `place`, with a note of any gap, and the place that follows it."""
        with self._lock:
            end = len(self._head) + self._past_head
            head, wanted = bytes(self._head[place:]), end - max(place, len(self._head))
            size = min(wanted, TAIL_SIZE)
            start = (self._past_head - size) % TAIL_SIZE
            tail = self._tail[start : start + size]
            tail += self._tail[: size - len(tail)]
            left_out = wanted - size + (self._skipped if wanted >= TAIL_SIZE else 0)
        if not left_out:
            return head + tail, end
        # By whole lines, since the part of a secret would not be known for one.
        head_end = head.rfind(b"\n", -_LONGEST_LINE) + 1 or len(head)
        tail_start = tail.find(b"\n", 0, _LONGEST_LINE) + 1
        left_out += len(head) - head_end + tail_start
        gap = f"[{left_out:,} bytes left out]\n".encode()
        return b"".join([head[:head_end], gap, memoryview(tail)[tail_start:]]), end
