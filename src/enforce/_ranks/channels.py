"""The ways in which a rank can be left waiting for another: counting them, and ending them."""

import json
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any, Protocol

from enforce._base.log import best_effort
from enforce._ranks.verdict import Verdict

_LONGEST_ABORT = 5.0
_UNUSED_TAG = 2**31 - 1


class Channel(Protocol):
    """A sequence of operations that every member of a group must join, in the same order."""

    def launched(self) -> int: ...

    def may_be_waiting(self) -> bool: ...

    def abort(self, verdict: Verdict) -> None: ...


class _Backend:
    """NCCL or its like, which counts a collective as it queues it."""

    def __init__(self, backend: Any) -> None:
        self._backend = backend

    def launched(self) -> int:
        return int(self._backend._get_sequence_number_for_group())

    def may_be_waiting(self) -> bool:
        return True

    def abort(self, verdict: Verdict) -> None:
        self._backend.abort()


class _Gloo(_Backend):
    def may_be_waiting(self) -> bool:
        # Its count includes sends and receives, which differ between healthy ranks. The flight
        # recorder has the collectives alone, but does not say which group's.
        with best_effort("reading the flight recorder"):
            dump = sys.modules["torch"]._C._distributed_c10d._dump_fr_trace_json(False, False)
            groups = json.loads(dump)["pg_status"].values()
            return not groups or any(
                each["last_completed_collective"] != each["last_enqueued_collective"]
                for each in groups
            )
        return True

    def abort(self, verdict: Verdict) -> None:
        # Its own abort() does nothing, but any time-out closes all of a context's connections.
        # There is a context for each network device, and the tag chooses one.
        for context in range(len(self._backend.options._devices)):
            with suppress(RuntimeError):
                nothing = [sys.modules["torch"].empty(1, device="cpu")]
                receiving = self._backend.recv_anysource(nothing, _UNUSED_TAG - context)
                receiving.wait(timedelta(milliseconds=1))


def backends_of(group: Any) -> dict[str, Channel]:
    """By name, those of a process group's backends that keep a count. MPI's does not."""
    found: dict[str, Channel] = {}
    for device in group._device_types:
        with best_effort("counting a backend's collectives"):
            backend = group._get_backend(device)
            channel = (_Gloo if backend.name() == "gloo" else _Backend)(backend)
            channel.launched()
            found[backend.name()] = channel
    return found


def abort_all(channels: Iterable[Channel], verdict: Verdict) -> None:
    """Side by side, since one NCCL communicator's abort can wait for another's stuck kernel."""

    def abort(channel: Channel) -> None:
        with best_effort("aborting a collective"):
            channel.abort(verdict)

    with best_effort("aborting collectives"):
        threads = [threading.Thread(target=abort, args=[each], daemon=True) for each in channels]
        deadline = time.monotonic() + _LONGEST_ABORT
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))
