"""Whose labels an error has. A future hands the one exception to each task that awaits it."""

import weakref
from _thread import _local
from types import TracebackType
from typing import NamedTuple

from enforce._base.modules import imported
from enforce._base.state import Labelling
from enforce._errors import Error, labellings, maker, set_labellings, set_maker

_OF_A_THREADS_FUTURE = "Future.__get_result"
_COROUTINE_FLAGS = 0x80 | 0x200  # as in `inspect`, which is slow to import


class _Token: ...


class _Thread(_local):
    """Each thread has its own token, which dies with it. A thread's number is used again."""

    def __init__(self) -> None:
        self.token = _Token()


_this_thread = _Thread()


class Step(NamedTuple):
    """One entry of a traceback. It holds no frame, which would keep its buffers alive."""

    place: tuple[str, int]  # the function and the instruction
    may_be_from_a_future: bool


# From the `raise` outward. A member of a group goes on along its group's.
Way = list[Step]


def way_of(exception: BaseException) -> Way:
    way, traceback = [], exception.__traceback__
    while traceback is not None:
        place = traceback.tb_frame.f_code.co_qualname, traceback.tb_lasti
        way.append(Step(place, _may_be_from_a_future(traceback)))
        traceback = traceback.tb_next
    return way[::-1]


def _may_be_from_a_future(entry: TracebackType) -> bool:
    """asyncio's futures leave no frame of their own, so any coroutine may have asked one."""
    code, inner = entry.tb_frame.f_code, entry.tb_next
    if not code.co_flags & _COROUTINE_FLAGS:
        # As in `task.result()`, where the next frame is the task's.
        is_of_a_task = inner is not None and inner.tb_frame.f_code.co_flags & _COROUTINE_FLAGS
        return code.co_qualname == _OF_A_THREADS_FUTURE or bool(is_of_a_task)
    if inner is None:
        from opcode import opname

        return opname[code.co_code[entry.tb_lasti]] != "RAISE_VARARGS"
    # The decorator of an `async def` awaits that function itself.
    return not code.co_qualname.startswith("_wrap_coroutine.")


def note_maker(error: Error) -> None:
    set_maker(error, weakref.ref(_runner()))


def labelling_here(way: Way) -> Labelling:
    """A record of the guard that this way has just reached."""
    return Labelling(weakref.ref(_runner()), len(way), way[-1].place if way else None)


def own_labels(error: Error, way: Way) -> tuple[str, ...]:
    """Its labels, less those that it got on another task's or thread's way out."""
    records, runner = labellings(error), _runner()
    kept = [
        label
        for label, each in zip(error.labels, records, strict=False)
        if each.runner() is runner or _was_passed(each, way)
    ]
    return (*kept, *error.labels[len(records) :])


def keep_for_later_waiters(error: Error, way: Way) -> None:
    """Only the first waiter on an asyncio future gets the traceback that vouches for a label."""
    records = (each._replace(is_common=_was_passed(each, way)) for each in labellings(error))
    set_labellings(error, tuple(records))


def _was_passed(record: Labelling, way: Way) -> bool:
    is_on_the_way = 0 < record.depth < len(way) and way[record.depth - 1].place == record.place
    return record.is_common or is_on_the_way


def may_be_shared(error: Error, way: Way) -> bool:
    """Whether another task or thread may hold the exception, and would see a label given here."""
    records = labellings(error)
    if (records[0].runner() if records else maker(error)) is _runner():
        # A pool's thread may wait on work that it did itself.
        since_last_label = way[records[0].depth if records else 0 :]
        return any(each.place[0] == _OF_A_THREADS_FUTURE for each in since_last_label)
    return own_labels(error, way) != error.labels or any(each.may_be_from_a_future for each in way)


def _runner() -> object:
    asyncio = imported("asyncio")
    loop = asyncio and asyncio._get_running_loop()
    return (asyncio and loop and asyncio.current_task(loop)) or _this_thread.token
