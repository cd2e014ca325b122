"""How often the relay reads."""

import time

_PAUSE_SECONDS = 0.01
_WINDOW_SECONDS = 0.05
_FEWEST_IN_WINDOW = 10
_MOST_BYTES = 4000  # in a pause: a terminal gives no more at once


class Pacer:
    """Waking us for each line costs a job that prints many, so then we fetch a few at a time.

    It never holds up a job that writes in bulk, nor one that waits for an answer to each line.
    """

    def __init__(self) -> None:
        self._is_pausing = False
        self._since, self._chunks, self._bytes = time.monotonic(), 0, 0

    def after(self, chunk: bytes) -> None:
        now = time.monotonic()
        self._chunks, self._bytes = self._chunks + 1, self._bytes + len(chunk)
        if self._is_pausing:
            self._is_pausing = len(chunk) < _MOST_BYTES and chunk.count(b"\n") > 1
        elif (elapsed := now - self._since) < _WINDOW_SECONDS:
            return
        else:
            is_often = self._chunks * _WINDOW_SECONDS / elapsed >= _FEWEST_IN_WINDOW
            is_little = self._bytes * _PAUSE_SECONDS / elapsed < _MOST_BYTES
            self._is_pausing = is_often and is_little
        self._since, self._chunks, self._bytes = now, 0, 0
        if self._is_pausing:
            time.sleep(_PAUSE_SECONDS)
