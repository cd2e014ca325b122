"""PyTorch's NCCL backend, which only queues its work, and counts only a part of it."""

import ctypes
import json
import os
import sys
import time
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from enforce._base.log import best_effort
from enforce._base.paths import beside_native_module
from enforce._ranks.channels import Backend, side_by_side
from enforce._ranks.graphs import graphs
from enforce._ranks.verdict import Verdict

_LONGEST_ANSWER = 2.0
_LONGEST_CREATION = 20.0
_LONGEST_DRAIN = 20.0
_PAUSE = 0.05
_SIZE_VARIABLES = ("TORCH_FR_BUFFER_SIZE", "TORCH_NCCL_TRACE_BUFFER_SIZE")  # the first one wins

_UNREADABLE = "PyTorch's flight recorder cannot be read, and only it shows sends."
_RECORDER_OFF = (
    "PyTorch's flight recorder is off, and only it shows sends. Set TORCH_FR_BUFFER_SIZE to 2000."
)
_FORGOTTEN = (
    "PyTorch's flight recorder has forgotten a part of the block. Raise TORCH_FR_BUFFER_SIZE."
)
_UNSEEN_GRAPH = (
    "The block may have replayed a CUDA graph that holds a send or a broadcast. To let the guard "
    "see into graphs, use PyTorch 2.14 or later, and import enforce.distributed after torch and "
    "before the capture."
)


class _Operation(NamedTuple):
    began: int
    is_message: bool
    has_finished: bool


class Nccl(Backend):
    def __init__(self, backend: Any, group_name: str) -> None:
        super().__init__(getattr(backend, "wrapped_pg", backend))
        self._group_name = group_name
        ctypes.CDLL(beside_native_module("lib/enforce_watchdog.so")).delay_watchdogs_abort()
        graphs.watch()

    def launched(self) -> int:
        return super().launched() + graphs.uncounted[self._group_name]

    def has_communicator(self) -> bool:
        """The first collective makes it, and waits for every rank as it does."""
        return self._ask_for_communicator() is True

    def _may_have_a_communicator(self) -> bool:
        return self._ask_for_communicator() is not False

    def _ask_for_communicator(self) -> bool | None:
        # The question waits for as long as a creation that does not block is in progress.
        answers: list[bool] = []
        ask = self._backend._is_initialized
        side_by_side("asking for a communicator", [lambda: answers.append(ask())], _LONGEST_ANSWER)
        return answers[0] if answers else None

    def join_creation(self, device: Any) -> None:
        self._backend.eager_connect_single_device(device)

    def abort(self, verdict: Verdict) -> None:
        # PyTorch cannot abort a communicator until its creation has returned.
        deadline = time.monotonic() + _LONGEST_CREATION
        while verdict.creating and not self.has_communicator() and time.monotonic() < deadline:
            time.sleep(_PAUSE)
        super().abort(verdict)

    def has_messages_since(self, count: int, when: int) -> bool:
        if graphs.last_message.get(self._group_name, 0) >= when:
            return True
        with best_effort("reading the flight recorder"):
            operations = self._operations(_entries())
            return any(each.is_message and each.began >= when for each in operations)
        return False  # and `doubt_since` says so

    def doubt_since(self, when: int) -> str | None:
        """Why it cannot be known what was sent since this `time_ns()`. The GPU must be idle.

        NCCL can finish a small send or broadcast before its receiver has joined.
        """
        with best_effort("reading the flight recorder"):
            entries = _entries()
            if not entries and (super().launched() or _is_recorder_off()):
                return _RECORDER_OFF if self._may_have_a_communicator() else None
            if entries and entries[0]["record_id"] and entries[0]["time_created_ns"] >= when:
                return _FORGOTTEN
            if self._may_have_been_captured(entries) and graphs.may_have_replayed_unseen(when):
                return _UNSEEN_GRAPH
            return None
        return _UNREADABLE

    def _may_have_been_captured(self, entries: list[Any]) -> bool:
        """A captured collective is counted and not recorded, and a captured batch never ends."""
        if entries and entries[0]["record_id"]:
            return self._may_have_a_communicator()
        operations = list(self._operations(entries))
        return len(operations) != super().launched() or any(
            each.is_message or not each.has_finished for each in operations
        )

    def awaits(self, *, only_messages_since: int | None) -> bool:
        with best_effort("reading the flight recorder"):
            waiting = [each for each in self._operations(_entries()) if not each.has_finished]
            if only_messages_since is None:
                return bool(waiting)
            return any(each.is_message and each.began >= only_messages_since for each in waiting)
        return False

    def _operations(self, entries: list[Any]) -> Iterable[_Operation]:
        """The parts of a batch share their numbers, and only the last tells how it has fared."""
        batches: dict[tuple[int, int, int], list[Any]] = {}
        for each in entries:
            if each["process_group"][0] == self._group_name:
                key = each["pg_id"], each["collective_seq_id"], each["p2p_seq_id"]
                batches.setdefault(key, []).append(each)
        for first, last in ((parts[0], parts[-1]) for parts in batches.values()):
            has_finished = last["retired"] or last["state"] == "completed"
            yield _Operation(first["time_created_ns"], first["is_p2p"], has_finished)


def _entries() -> list[Any]:
    dump = sys.modules["torch"]._C._distributed_c10d._dump_nccl_trace_json
    return list(json.loads(dump(True, False)).get("entries", ()))


def _is_recorder_off() -> bool:
    sizes = [os.environ[name] for name in _SIZE_VARIABLES if name in os.environ]
    return bool(sizes) and int(sizes[0]) <= 0


def _current_device() -> Any:
    torch = sys.modules["torch"]
    return torch.device("cuda", torch.cuda.current_device())


def join_creations(channels: Iterable[Nccl]) -> None:
    """Nothing else frees the ranks that are making these communicators."""
    with best_effort("finding this rank's device"):
        device = _current_device()
        joins = [partial(each.join_creation, device) for each in channels]
        side_by_side("joining the creation of a communicator", joins, _LONGEST_CREATION)


def does_device_drain(timeout: float) -> bool:
    """Whether all that is queued finishes. No count shows what an unseen graph has queued."""
    cuda = sys.modules["torch"].cuda
    with best_effort("finding this rank's device"):
        if cuda.is_initialized():
            device, patience = _current_device(), min(timeout, _LONGEST_DRAIN)
            return side_by_side("waiting for the GPU", [lambda: cuda.synchronize(device)], patience)
    return True
