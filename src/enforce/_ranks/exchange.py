"""Rounds of reports over a torch.distributed store. A finished round leaves no key behind."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from enforce._ranks.verdict import HEALTHY, Counts, Failure, Report, Verdict, judge, least

# How long the store's host stays for the others to read, should one die just after reporting.
_LONGEST_FAREWELL = 2.0
# Every watcher reads the list of stops, so it is kept short.
_MOST_STOPS = 256

# One number in the store holds a round's three counts and a flag, so one request tells them all.
_FIELD = 1 << 20
_REPORTED, _FAILED, _LEFT, _HOST_WAITS = 1, _FIELD, _FIELD**2, _FIELD**3

_ABSENT = b"?"
_HEALTHY_TEXT = json.dumps(HEALTHY).encode()


class Round:
    """One rank's part in one round. A store's failure comes out as a RuntimeError."""

    def __init__(self, store: Any, key: str, rank: int, ranks: list[int]) -> None:
        self._store, self._key, self._rank, self._ranks = store, key, rank, ranks

    def post(self, failure: Failure, stopped_at: Counts | None = None) -> None:
        """Offer a root cause. The store keeps only the heaviest, and the first of equals."""
        if _count(self._add(_FAILED), _FAILED) <= _MOST_STOPS and stopped_at:
            self._store.append(f"{self._key}/stops", json.dumps(stopped_at) + "\n")
        ours = json.dumps(failure)
        held = self._store.compare_set(f"{self._key}/root", "", ours)
        while Failure(*json.loads(held)).weight < failure.weight:
            held = self._store.compare_set(f"{self._key}/root", held, ours)

    def posted_root(self) -> Failure | None:
        text = self._peek("root")
        return Failure(*json.loads(text)) if text else None

    def limits(self) -> Counts:
        return least(map(json.loads, self._peek("stops").splitlines()))

    def post_creating(self, channels: Iterable[str]) -> None:
        self._store.append(f"{self._key}/creating", "".join(f"{each}\n" for each in channels))

    def creating(self) -> tuple[str, ...]:
        return tuple(sorted(set(self._peek("creating").decode().splitlines())))

    def verdict(self) -> Verdict | None:
        # The libuv store wakes a key's waiters for any compare_set, even one that finds nothing.
        is_there = self._store.check([f"{self._key}/verdict"])
        return _read_verdict(text) if is_there and (text := self._peek("verdict")) else None

    def report(self, report: Report) -> Verdict | None:
        """Gives the verdict, if this was the last report."""
        self._store.append(f"{self._key}/reports", json.dumps(report) + "\n")
        tally = self._add(_REPORTED)
        if _count(tally, _REPORTED) < len(self._ranks):
            return None
        return self.decide(self._judge(0.0) if _count(tally, _FAILED) else HEALTHY)

    def wait(self, timeout: float) -> Verdict:
        try:
            self._store.wait([f"{self._key}/verdict"], _duration(timeout))
        except RuntimeError:  # a time-out; if the store is lost, the next request says so
            return self.decide(self._judge(timeout))
        return _read_verdict(self._peek("verdict"))

    def decide(self, verdict: Verdict) -> Verdict:
        """Gives the verdict that stands. It is written once, so no two ranks can disagree."""
        ours = _HEALTHY_TEXT if verdict is HEALTHY else json.dumps(verdict)
        text = self._store.compare_set(f"{self._key}/verdict", "", ours)
        # The store of USE_LIBUV=0 wakes nobody for a compare_set.
        self._store.set(f"{self._key}/verdict", text)
        return _read_verdict(text)

    def leave(self, *, absent: int = 0, patience: float = 0.0) -> None:
        """The last to leave clears the round. `absent` ranks are not worth waiting for."""
        # The first rank may host the store, which would go if it exited before the others read.
        stays = bool(patience) and self._rank == self._ranks[0]
        tally = self._add(_LEFT + stays * _HOST_WAITS)
        expected = len(self._ranks) - absent
        if stays and _count(tally, _LEFT) < len(self._ranks):
            tally = self._stay(tally, expected, min(patience, _LONGEST_FAREWELL))
        elif not stays and _count(tally, _HOST_WAITS):
            if _count(tally, _LEFT) == expected:
                self._store.set(f"{self._key}/read", "1")
            return
        if _count(tally, _LEFT) == len(self._ranks):
            of_failures = ("root", "stops", "creating") if _count(tally, _FAILED) else ()
            for name in ("reports", "verdict", "tally", *of_failures):
                self._store.delete_key(f"{self._key}/{name}")

    def _stay(self, tally: int, expected: int, patience: float) -> int:
        """Wait for `expected` ranks to leave. Gives the tally."""
        left = _count(tally, _LEFT)
        if left < expected:
            with suppress(RuntimeError):
                self._store.wait([f"{self._key}/read"], _duration(patience))
                self._store.delete_key(f"{self._key}/read")
                if expected == len(self._ranks):
                    return tally + (expected - left) * _LEFT
        return self._add(-_HOST_WAITS)

    def _judge(self, waited: float) -> Verdict:
        # A rank posts before it reports, so the root is read second.
        reports = [Report(*json.loads(line)) for line in self._peek("reports").splitlines()]
        return judge(self.posted_root(), reports, self._ranks, waited)

    def _add(self, amount: int) -> int:
        return int(self._store.add(f"{self._key}/tally", amount))

    def _peek(self, name: str) -> bytes:
        # `get` would wait for a missing key, and takes two round trips. This changes nothing.
        text = bytes(self._store.compare_set(f"{self._key}/{name}", _ABSENT, _ABSENT))
        return b"" if text == _ABSENT else text


class Exchange:
    """The numbered rounds of one group."""

    def __init__(self, store: Any, rank: int, ranks: list[int]) -> None:
        self.store, self.rank, self._ranks = store, rank, ranks
        self._prefix: str | None = None
        self._second_connection: Any = None

    def join(self) -> None:
        """Learn the group's keys, which the watcher needs before the first round."""
        # torchrun's store outlives a restart and a new process group, with any unfinished round.
        if self._prefix is None:
            attempt = f"enforce/{os.environ.get('TORCHELASTIC_RESTART_COUNT', 0)}"
            earlier_groups = (self.store.add(f"{attempt}/joined", 1) - 1) // len(self._ranks)
            self._prefix = f"{attempt}/{earlier_groups}"

    def round(self, number: int) -> Round:
        self.join()
        return Round(self.store, f"{self._prefix}/{number}", self.rank, self._ranks)

    def second_round(self, number: int) -> Round:
        return Round(self.store, f"{self._prefix}/{number}/second", self.rank, self._ranks)

    def round_from_aside(self, number: int) -> Round:
        """For another thread: a connection serves one request at a time, even a long wait."""
        if self._second_connection is None:
            can_clone = hasattr(self.store, "clone")
            self._second_connection = self.store.clone() if can_clone else self.store
        return Round(self._second_connection, f"{self._prefix}/{number}", self.rank, self._ranks)


def _count(tally: int, unit: int) -> int:
    return tally // unit % _FIELD


def _read_verdict(text: bytes) -> Verdict:
    if text == _HEALTHY_TEXT:
        return HEALTHY
    root, is_in_step, stuck, silent, *rest, creating = json.loads(text)
    verdict = Verdict(root and Failure(*root), is_in_step, stuck, tuple(silent), *rest)
    return verdict._replace(creating=tuple(creating))


def _duration(seconds: float) -> timedelta:
    # A store counts in milliseconds, and takes 0 to mean for ever.
    return timedelta(seconds=max(seconds, 0.001))
