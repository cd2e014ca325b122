"""The ways in which a rank can be left waiting for another: counting them, and ending them."""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, Protocol

from enforce._base.log import best_effort
from enforce._ranks.verdict import Verdict

_LONGEST_ABORT = 5.0
_UNUSED_TAG = 2**31 - 1


class Channel(Protocol):
    """A sequence of operations that every member of a group must join, in the same order."""

    # Whether a wait that is aborted ends with no error, as if the data had come.
    aborts_quietly: bool

    def launched(self) -> int: ...

    def may_be_waiting(self) -> bool: ...

    def has_messages_since(self, count: int, when: int) -> bool:
        """Whether it has sent or received since `launched()` and `time_ns()` gave these."""

    def abort(self, verdict: Verdict) -> None: ...


class Backend:
    """One that counts a collective as it queues it."""

    aborts_quietly = True

    def __init__(self, backend: Any) -> None:
        self._backend = backend

    def launched(self) -> int:
        return int(self._backend._get_sequence_number_for_group())

    def may_be_waiting(self) -> bool:
        return True

    def has_messages_since(self, count: int, when: int) -> bool:
        return False  # it does not count them

    def abort(self, verdict: Verdict) -> None:
        self._backend.abort()


class Gloo(Backend):
    aborts_quietly = False

    def __init__(self, backend: Any, group_name: str) -> None:
        super().__init__(backend)
        self._group_name = group_name

    def may_be_waiting(self) -> bool:
        # Its count includes sends and receives, which differ between healthy ranks. The flight
        # recorder has the collectives alone, but does not say which group's.
        with best_effort("reading the flight recorder"):
            groups = _flight_record(with_entries=False)["pg_status"].values()
            return not groups or any(
                each["last_completed_collective"] != each["last_enqueued_collective"]
                for each in groups
            )
        return True

    def has_messages_since(self, count: int, when: int) -> bool:
        # Whatever the flight recorder does not show as a collective may have been one.
        unexplained = set(range(count + 1, self.launched() + 1))
        with best_effort("reading the flight recorder"):
            for entry in _flight_record(with_entries=True)["entries"] if unexplained else ():
                if entry["process_group"][0] == self._group_name and not entry["is_p2p"]:
                    unexplained.discard(entry["op_id"])
        return bool(unexplained)

    def abort(self, verdict: Verdict) -> None:
        # Its own abort() does nothing, but any time-out closes all of a context's connections.
        # There is a context for each network device, and the tag chooses one.
        for context in range(len(self._backend.options._devices)):
            with suppress(RuntimeError):
                nothing = [sys.modules["torch"].empty(1, device="cpu")]
                receiving = self._backend.recv_anysource(nothing, _UNUSED_TAG - context)
                receiving.wait(timedelta(milliseconds=1))


def _flight_record(*, with_entries: bool) -> Any:
    dump = sys.modules["torch"]._C._distributed_c10d._dump_fr_trace_json
    return json.loads(dump(with_entries, False))


def abort_all(channels: Iterable[Channel], verdict: Verdict) -> None:
    """Side by side, since one NCCL communicator's abort can wait for another's stuck kernel."""
    aborts = [partial(each.abort, verdict) for each in channels]
    side_by_side("aborting a collective", aborts, _LONGEST_ABORT)


def side_by_side(doing: str, actions: Iterable[Callable[[], object]], patience: float) -> bool:
    """For calls that may never return. Gives whether all have ended in time."""

    def act(action: Callable[[], object]) -> None:
        with best_effort(doing):
            action()

    with best_effort(doing):
        threads = [threading.Thread(target=act, args=[each], daemon=True) for each in actions]
        deadline = time.monotonic() + patience
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))
        return not any(thread.is_alive() for thread in threads)
    return False
