"""What CUDA graphs launch on NCCL. PyTorch counts an operation at its capture, not its replay.

PyTorch 2.14 has hooks for both. Replays are watched only once some graph may hold an operation.
"""

import gc
import sys
import time
from collections import Counter
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from enforce._base.log import best_effort
from enforce._base.modules import imported

_MESSAGES = ("SEND", "RECV")
_HOOK_ID = int.from_bytes(b"enforce")  # any number that no one else would choose

_hooked: WeakSet[Any] = WeakSet()  # groups


class _Capture:
    """What one graph holds, by the names of the groups."""

    def __init__(self) -> None:
        self.collectives: dict[str, int] = {}
        self.senders: set[str] = set()
        self._counts = {group: _count(group) for group in _nccl_groups()}
        for group in self._counts:
            if group not in _hooked:
                group.register_pre_hook(_HOOK_ID, partial(graphs.on_operation, group.group_name))
                _hooked.add(group)

    def end(self) -> None:
        counts, self._counts = self._counts, {}
        for group, before in counts.items():
            if added := _count(group) - before:
                self.collectives[group.group_name] = added
            # Removing a hook is not safe while it runs, and a checkpoint's thread may be using
            # the gloo half of a group.
            if "gloo" not in sys.modules["torch.distributed"].get_backend_config(group):
                group.unregister_pre_hook(_HOOK_ID)
                _hooked.discard(group)


class _Graphs:
    def __init__(self) -> None:
        self.uncounted: Counter[str] = Counter()  # collectives replayed, less those only captured
        self.last_message: dict[str, int] = {}
        self._last_unseen_replay = 0
        self._captures: WeakKeyDictionary[Any, _Capture] = WeakKeyDictionary()
        self._open: _Capture | None = None
        self._hooks: Any = None
        self._watches_replays = False

    def watch(self) -> None:
        hooks = imported("torch.cuda.graphs")
        if self._hooks is None and hasattr(hooks, "register_graph_capture_start_hook"):
            self._hooks = hooks
            self._hooks.register_graph_capture_start_hook(self._on_capture_start)
            self._hooks.register_graph_capture_end_hook(self._on_capture_end)
            if sys.modules["torch"].cuda.is_initialized():  # there may be graphs already
                self._watch_replays()

    def may_have_replayed_unseen(self, since: int) -> bool:
        """Whether a graph of unknown content may have been replayed since this `time_ns()`."""
        return self._last_unseen_replay >= since if self._hooks else _may_have_a_graph()

    def on_operation(self, group_name: str, operation: Any) -> None:
        if (capture := self._open) is not None and operation.name.name in _MESSAGES:
            capture.senders.add(group_name)

    def _watch_replays(self) -> None:
        if not self._watches_replays:
            self._watches_replays = True
            self._hooks.register_graph_replay_start_hook(self._on_replay)

    def _on_capture_start(self, graph: Any) -> None:
        self._captures.pop(graph, None)
        self._open = None
        with best_effort("watching a graph's capture"):
            self._open = _Capture()

    def _on_capture_end(self, graph: Any) -> None:
        capture, self._open = self._open, None
        if capture is not None:
            with best_effort("watching a graph's capture"):
                capture.end()
                self.uncounted.subtract(capture.collectives)
                self._captures[graph] = capture
        known = self._captures.get(graph)
        if known is None or known.collectives or known.senders:
            self._watch_replays()

    def _on_replay(self, graph: Any) -> None:
        if (capture := self._captures.get(graph)) is None:
            self._last_unseen_replay = time.time_ns()
            return
        for name, count in capture.collectives.items():
            self.uncounted[name] += count
        for name in capture.senders:
            self.last_message[name] = time.time_ns()


def _nccl_groups() -> list[Any]:
    torch = imported("torch.distributed")
    if torch is None or not torch.is_available():
        return []
    groups = torch.distributed_c10d._world.pg_map
    return [each for each in list(groups) if "nccl" in torch.get_backend_config(each)]


def _count(group: Any) -> int:
    backend = group._get_backend(sys.modules["torch"].device("cuda"))
    return int(getattr(backend, "wrapped_pg", backend)._get_sequence_number_for_group())


def _may_have_a_graph() -> bool:
    cls, objects = sys.modules["torch"].cuda.CUDAGraph, gc.get_objects()
    is_frozen = not any(each is cls for each in objects)  # gc.freeze() would hide a graph too
    return is_frozen or any(issubclass(each, cls) for each in set(map(type, objects)))


graphs = _Graphs()
graphs.watch()
