"""The short way through a round of many ranks: one request each, to a TCPStore's own barrier.

Only healthy ranks go to the gate, so a round is healthy if all get there. Otherwise a rank opens
the gate, and those that wait at it go on to exchange reports. The barrier's answer does not say
which of the two has happened, and to ask would double the cost. So the time tells:

- No rank opens a gate until `HOLD` seconds after it passed the one before.
- Every rank had arrived at that earlier gate before any passed it. So a rank that is let through
  within `HOLD` seconds of its own arrival there knows that nobody has opened this one.
- A rank that is let through later asks. A delay can only cost it that request, never mislead it.
"""

import math
import sys
import time
import weakref
from contextlib import suppress
from datetime import timedelta
from typing import Any

# A smaller group saves a few milliseconds a step at most, which is not worth a failure's delay.
FEWEST_RANKS = 64
# Well under the 10 seconds for which a rank outlives its kernel's fault.
HOLD = 5.0
# How long the store's host stays for the others to read.
LONGEST_FAREWELL = 2.0

_TRUSTED_SHARE = 0.9  # of the hold: two machines' clocks need not run at quite the same rate
_OPENED = 1 << 32  # added to the count of arrivals, so that the barrier stops nobody


class Passage:
    """When this rank last went through a gate at which every rank had arrived."""

    def __init__(self) -> None:
        self.number: int | None = None
        self.arrived = self.passed = -math.inf


class Gate:
    """One rank's part in one round's gate. A store's failure comes out as a RuntimeError."""

    def __init__(self, store: Any, prefix: str, number: int, size: int, last: Passage) -> None:
        self._store, self._number, self._size, self._last = store, number, size, last
        self._key, self._key_before = f"{prefix}/{number}", f"{prefix}/{number - 1}"
        is_held = last.number == number - 1
        self._trusted_until = last.arrived + HOLD * _TRUSTED_SHARE if is_held else -math.inf
        self._held_until = last.passed + HOLD if is_held else -math.inf
        self._is_full: bool | None = None

    def arrive(self, timeout: float) -> bool:
        """Wait for the others. Gives whether all came before the gate was opened."""
        arrived = time.monotonic()
        patience = duration(max(timeout, self._held_until - arrived))
        try:
            with suppress(RuntimeError):  # a time-out; if the store is lost, `open` says so
                self._store.barrier(self._key, self._size, patience)
                self._held_until = -math.inf  # it has let everyone through already
                if time.monotonic() < self._trusted_until:
                    self._is_full = True
        finally:  # even after Ctrl-C, or this rank might open the next gate too soon
            if is_full := not self.open():
                self._last.arrived, self._last.passed = arrived, time.monotonic()
                self._last.number = self._number
        return is_full

    def open(self) -> bool:
        """Send the ranks on to their reports. Gives False if it is too late: all have passed."""
        if self._is_full is None:
            time.sleep(max(self._held_until - time.monotonic(), 0))
            # Any `add` wakes the ranks at the barrier, so not even the count can be read sooner.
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
    time.sleep(max(last.passed + LONGEST_FAREWELL - time.monotonic(), 0))


def duration(seconds: float) -> timedelta:
    # A store counts in milliseconds, and takes 0 to mean for ever.
    return timedelta(seconds=max(seconds, 0.001))
