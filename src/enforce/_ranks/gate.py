"""The short way through a round of many ranks: a TCPStore's own barrier, and one question.

Only healthy ranks go to the gate, so a round is healthy if all get there. Otherwise a rank opens
the gate, and those that wait at it go on to exchange reports. The barrier's answer does not say
which of the two has happened, so each rank asks. To go by how long it waited would save that
request, but a rank whose machine was paused would then take a failed round for a healthy one.
"""

import math
import sys
import time
import weakref
from contextlib import suppress
from datetime import timedelta
from typing import Any

# A smaller group saves a few milliseconds a step at most, which is not worth the host's farewell.
FEWEST_RANKS = 64
# How long the store's host stays for the others to read.
LONGEST_FAREWELL = 2.0

_OPENED = 1 << 32  # added to the count of arrivals, so that the barrier stops nobody


class Passage:
    """When this rank last passed a gate."""

    def __init__(self) -> None:
        self.time = -math.inf


class Gate:
    """One rank's part in one round's gate. A store's failure comes out as a RuntimeError."""

    def __init__(self, store: Any, prefix: str, number: int, size: int, last: Passage) -> None:
        self._store, self._size, self._last = store, size, last
        self._key, self._key_before = f"{prefix}/{number}", f"{prefix}/{number - 1}"
        self._is_full: bool | None = None

    def arrive(self, timeout: float) -> bool:
        """Wait for the others. Gives whether all came before the gate was opened."""
        with suppress(RuntimeError):  # a time-out; if the store is lost, `open` says so
            self._store.barrier(self._key, self._size, duration(timeout))
        if is_full := not self.open():
            self._last.time = time.monotonic()
        return is_full

    def open(self) -> bool:
        """Send the ranks on to their reports. Gives False if it is too late: all have passed."""
        if self._is_full is None:
            while (count := self._store.add(self._key, 0)) < self._size:
                self._store.compare_set(self._key, str(count), str(count + _OPENED))
            self._is_full = count == self._size
        return not self._is_full

    def arrivals(self) -> int:
        """How many ranks have come to the gate, once it is open."""
        return int(self._store.add(self._key, 0)) % _OPENED

    def remove_the_one_before(self) -> None:
        """Once every rank has come to this round, none will ask about the last."""
        self._store.delete_key(self._key_before)


def store_with_barrier(store: Any) -> Any:
    """The TCPStore under a group's store, or None. Any other's barrier takes two requests."""
    torch = sys.modules["torch.distributed"]
    while isinstance(store, torch.PrefixStore):
        store = store.underlying_store
    return store if isinstance(store, torch.TCPStore) and hasattr(store, "barrier") else None


def keep_for_questions(store: Any, last: Passage, owner: object) -> None:
    """The store's host cannot know who will still ask about the last gate, so it stays a while."""
    weakref.finalize(owner, _stay, store, last)


def _stay(_store: Any, last: Passage) -> None:
    time.sleep(max(last.time + LONGEST_FAREWELL - time.monotonic(), 0))


def duration(seconds: float) -> timedelta:
    # A store counts in milliseconds, and takes 0 to mean for ever.
    return timedelta(seconds=max(seconds, 0.001))
