"""The rank and the exception of a child of `torch.multiprocessing.spawn`.

Its environment has no rank, and a signal may end it at any time, so a thread looks for one. An
audit hook would need no thread, but would slow each `id()` for as long as the process lives.
"""
# ruff: noqa: PTH110, PTH123, PTH204 (pathlib is slow to import)

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from enforce._run.startup._enforce_recorder import Recorder, rank_in_torch
else:
    from _enforce_recorder import Recorder, rank_in_torch

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.01, 1.0


def look_for_rank(recorder: Recorder) -> None:
    """A thread's life. It ends early in a child that is not PyTorch's."""
    while _this_process() is None:
        time.sleep(_SHORTEST_PAUSE)
    if not _record_index(recorder):
        return
    began = time.monotonic()
    while rank_in_torch() is None:
        time.sleep(min(_SHORTEST_PAUSE + (time.monotonic() - began) / 1000, _LONGEST_PAUSE))
    recorder.load("record_rank")(recorder, rank_in_torch(), "group")


def record_caught_exception(recorder: Recorder) -> None:
    """At exit. PyTorch has caught it, and left its traceback in a file for the parent."""
    arguments = _spawns_arguments()
    if not arguments or not os.path.exists(arguments[-1]):
        return
    import pickle
    import re

    if not os.path.exists(recorder.stem + ".rank"):
        _record_index(recorder)
    with open(arguments[-1], "rb") as file:
        text = pickle.load(file)
    last = text.rpartition("\nTraceback (most recent call last):")[2]
    frames = re.findall(r'^  File "(.*)", line (\d+), in (.*)', last, re.MULTILINE)
    ending = re.search(r"^([\w.<>]+)(?:: |$)(.*)", last, re.MULTILINE | re.DOTALL)
    name, message = ending.groups() if ending else ("Exception", "")
    stack = [(file, int(line), function) for file, line, function in reversed(frames)]
    when = os.path.getmtime(arguments[-1])
    recorder.load("write_exception")(recorder, name, message.strip(), text, stack, when)


def _record_index(recorder: Recorder) -> bool:
    arguments = _spawns_arguments()
    # Under a launcher's rank, the index would be taken for another node's rank.
    if arguments and not recorder.rank:
        recorder.load("record_rank")(recorder, arguments[1], "index")
    return bool(arguments)


def _this_process() -> "Any":
    """Once `multiprocessing` has loaded what it is to run."""
    # The package gains these functions only when they work. Their own module has them sooner.
    module = sys.modules.get("multiprocessing")
    has_begun = getattr(module, "parent_process", lambda: None)()
    return module.current_process() if module and has_begun else None


def _spawns_arguments() -> "tuple[Any, ...]":
    """The function, the index, the function's arguments and the file for an exception."""
    process = _this_process()
    target = getattr(process, "_target", None)
    is_pytorchs = getattr(target, "__module__", None) == "torch.multiprocessing.spawn"
    return tuple(process._args) if is_pytorchs else ()
