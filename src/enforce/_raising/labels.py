"""Whose labels an error has. A future hands the one exception to each task that awaits it."""

import sys
import weakref
from _thread import _local
from types import TracebackType

from enforce._base.state import Labelling
from enforce._errors import Error, labellings, maker, set_maker


class _Token: ...


class _Thread(_local):
    """Each thread has its own token, which dies with it. A thread's number is used again."""

    def __init__(self) -> None:
        self.token = _Token()


_this_thread = _Thread()


def note_maker(error: Error) -> None:
    """The labels that it gets in this task or thread hold for all who wait on it."""
    set_maker(error, weakref.ref(_runner()))


def labelling_here(traceback: TracebackType | None) -> Labelling:
    """A record of the guard that this traceback has just reached."""
    places = _places(traceback)
    return Labelling(weakref.ref(_runner()), len(places), places[-1] if places else None)


def own_labels(error: Error, traceback: TracebackType | None) -> tuple[str, ...]:
    """Its labels, less those that it got on another task's or thread's way out."""
    records = labellings(error)
    if not records:
        return error.labels
    runner, places = _runner(), _places(traceback)

    def is_on_this_way(record: Labelling) -> bool:
        was_passed = 0 < record.depth < len(places) and places[record.depth - 1] == record.place
        return record.runner() in (runner, maker(error) or runner) or was_passed

    kept = [
        label for label, each in zip(error.labels, records, strict=False) if is_on_this_way(each)
    ]
    return (*kept, *error.labels[len(records) :])


def is_fresh_from_a_thread_future(error: Error, traceback: TracebackType | None) -> bool:
    """Such a future never resets the traceback, so only its first waiter could be told apart."""
    records = labellings(error)
    since_last_label = _places(traceback)[records[0].depth if records else 0 :]
    return any(function == "Future.__get_result" for function, _ in since_last_label)


def _places(traceback: TracebackType | None) -> list[tuple[str, int]]:
    """From the `raise` outward. They hold no frame, which would keep its buffers alive."""
    places = []
    while traceback is not None:
        places.append((traceback.tb_frame.f_code.co_qualname, traceback.tb_lasti))
        traceback = traceback.tb_next
    return places[::-1]


def _runner() -> object:
    asyncio = sys.modules.get("asyncio")
    loop = asyncio and asyncio._get_running_loop()
    return (asyncio and loop and asyncio.current_task(loop)) or _this_thread.token
