"""Rounds of reports over a torch.distributed store, which does not grow with their number."""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from enforce._ranks import gate
from enforce._ranks.gate import Gate, Passage, duration
from enforce._ranks.verdict import HEALTHY, Counts, Failure, Report, Verdict, judge, least

# How long the ranks at a gate have to report once it is open, should one have died there. A live
# one may be slow too: after its time-out, PyTorch can wait half a minute for DNS.
_LONGEST_ROLL_CALL = 60.0
_PAUSE = 0.25
# Every watcher reads the list of stops, so it is kept short.
_MOST_STOPS = 256

# One number in the store holds a round's three counts and a flag, so one request tells them all.
_FIELD = 1 << 20
_REPORTED, _FAILED, _LEFT, _HOST_WAITS = 1, _FIELD, _FIELD**2, _FIELD**3

_ABSENT = b"?"
_HEALTHY_TEXT = json.dumps(HEALTHY).encode()


class Round:
    """One rank's part in one round. A store's failure comes out as a RuntimeError."""

    def __init__(
        self, store: Any, key: str, rank: int, ranks: list[int], its_gate: Gate | None = None
    ) -> None:
        self._store, self._key, self._rank, self._ranks = store, key, rank, ranks
        self._gate = its_gate
        self._began = time.monotonic()

    def pass_gate(self, timeout: float) -> bool:
        """For a healthy rank. Gives whether all were, in which case the round is over."""
        if self._gate is None or not self._gate.arrive(timeout):
            return False
        if self._rank == self._ranks[-1]:
            with suppress(RuntimeError):
                self._gate.remove_the_one_before()
        return True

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
        if self._gate is not None:
            self._gate.open()
        self._store.append(f"{self._key}/reports", json.dumps(report) + "\n")
        tally = self._add(_REPORTED)
        if _count(tally, _REPORTED) < len(self._ranks):
            return None
        return self.decide(self._judge(0.0) if _count(tally, _FAILED) else HEALTHY)

    def wait(self, timeout: float) -> Verdict:
        spent = 0.0 if self._gate is None else time.monotonic() - self._began
        # Over each time-out PyTorch warns and asks DNS, which may stall, so provoke no second one.
        if spent < timeout and self._comes("verdict", timeout - spent):
            return _read_verdict(self._peek("verdict"))
        self._call_the_roll()
        return self.decide(self._judge(timeout))

    def decide(self, verdict: Verdict) -> Verdict:
        """Gives the verdict that stands. It is written once, so no two ranks can disagree."""
        if self._gate is not None and not self._gate.open():
            return HEALTHY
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
            tally = self._stay(tally, expected, min(patience, gate.LONGEST_FAREWELL))
        elif not stays and _count(tally, _HOST_WAITS):
            if _count(tally, _LEFT) == expected:
                self._store.set(f"{self._key}/read", "1")
            return
        if _count(tally, _LEFT) == len(self._ranks):
            of_failures = ("root", "stops", "creating") if _count(tally, _FAILED) else ()
            for name in ("reports", "verdict", "tally", *of_failures):
                self._store.delete_key(f"{self._key}/{name}")
            if self._gate is not None:
                self._gate.remove_the_one_before()

    def _comes(self, name: str, within: float) -> bool:
        try:
            self._store.wait([f"{self._key}/{name}"], duration(within))
        except RuntimeError:  # a time-out; if the store is lost, the next request says so
            return False
        return True

    def _call_the_roll(self) -> None:
        """A gate counts ranks without their names, so those that came in time must say who."""
        if self._gate is None:
            return
        deadline = time.monotonic() + _LONGEST_ROLL_CALL
        while time.monotonic() < deadline and self.verdict() is None:
            tally = self._add(0)
            # Arrivals are read second, or a latecomer's report could stand in for a slow rank's.
            if _count(tally, _REPORTED) >= self._gate.arrivals() + _count(tally, _FAILED):
                return
            time.sleep(_PAUSE)

    def _stay(self, tally: int, expected: int, patience: float) -> int:
        """Wait for `expected` ranks to leave. Gives the tally."""
        left = _count(tally, _LEFT)
        if left < expected and self._comes("read", patience):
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
        is_large = len(ranks) >= gate.FEWEST_RANKS
        self._gates_store = gate.store_with_barrier(store) if is_large else None
        self._gates_prefix = ""
        self._passage = Passage()
        if self._gates_store is not None and rank == ranks[0]:
            gate.keep_for_questions(store, self._passage, self)

    @property
    def has_gates(self) -> bool:
        return self._gates_store is not None

    def join(self) -> None:
        """Learn the group's keys, which the watcher needs before the first round."""
        # torchrun's store outlives a restart and a new process group, with any unfinished round.
        if self._prefix is None:
            attempt = f"enforce/{os.environ.get('TORCHELASTIC_RESTART_COUNT', 0)}"
            earlier_groups = (self.store.add(f"{attempt}/joined", 1) - 1) // len(self._ranks)
            prefix = f"{attempt}/{earlier_groups}"
            if self._gates_store is not None:
                # Gates are outside the group's own prefix, which PyTorch does not tell.
                name = self.store.compare_set(f"{prefix}/name", "", os.urandom(8).hex())
                self._gates_prefix = f"enforce/{name.decode()}"
            self._prefix = prefix

    def round(self, number: int) -> Round:
        self.join()
        return self._round(number, self.store, self._gates_store)

    def second_round(self, number: int) -> Round:
        return Round(self.store, f"{self._prefix}/{number}/second", self.rank, self._ranks)

    def round_from_aside(self, number: int) -> Round:
        """For another thread: a connection serves one request at a time, even a long wait."""
        if self._second_connection is None:
            can_clone = hasattr(self.store, "clone")
            self._second_connection = self.store.clone() if can_clone else self.store
        store = self._second_connection
        gates_store = None if self._gates_store is None else gate.store_with_barrier(store)
        return self._round(number, store, gates_store)

    def _round(self, number: int, store: Any, gates_store: Any) -> Round:
        its_gate = None
        if gates_store is not None:
            size = len(self._ranks)
            its_gate = Gate(gates_store, self._gates_prefix, number, size, self._passage)
        return Round(store, f"{self._prefix}/{number}", self.rank, self._ranks, its_gate)


def _count(tally: int, unit: int) -> int:
    return tally // unit % _FIELD


def _read_verdict(text: bytes) -> Verdict:
    if text == _HEALTHY_TEXT:
        return HEALTHY
    root, is_in_step, stuck, silent, *rest, creating = json.loads(text)
    verdict = Verdict(root and Failure(*root), is_in_step, stuck, tuple(silent), *rest)
    return verdict._replace(creating=tuple(creating))
