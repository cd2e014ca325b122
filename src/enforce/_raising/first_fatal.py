"""The first fatal error of this process, and what later errors say about it."""

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from enforce._base import environment
from enforce._base.message import ASYNCHRONOUS_HINT, FOLLOWS_PREFIX, join_present
from enforce._base.taxonomy import Kind
from enforce._catalog.records import from_record
from enforce._errors import (
    Error,
    GpuError,
    amend,
    is_announced,
    mark_announced,
    set_follows,
    shows_hint,
    title,
)

_E = TypeVar("_E", bound=Error)
Record = Mapping[str, Any]


class Extension(NamedTuple):
    """How to reach the first fatal error of a C++ extension."""

    read: Callable[[], Record | None]
    write: Callable[[Record], None]


# `setdefault` is atomic, so threads agree on the first with no lock that a fork could leave held.
_first: dict[str, GpuError] = {}
_extensions: list[Extension] = []
os.register_at_fork(after_in_child=_first.clear)


def first_fatal() -> GpuError | None:
    """The first fatal error that was raised through enforce in this process, if any."""
    return first_real() or _first.get("injected")


def first_real() -> GpuError | None:
    if "real" not in _first:
        records = filter(None, (extension.read() for extension in _extensions))
        if earliest := min(records, key=lambda record: record["time"], default=None):
            error = from_record(earliest)
            assert isinstance(error, GpuError)
            mark_announced(error)
            _remember(error)
    return _first.get("real")


def join(extension: Extension) -> None:
    _extensions.append(extension)
    if first := first_real():
        extension.write(first.to_dict())


def forget_injected() -> None:
    _first.pop("injected", None)


def announce(error: _E, *, injected: bool = False) -> _E:
    """Weigh an error that is about to be raised against the first fatal one."""
    if is_announced(error) or not isinstance(error, GpuError):
        return error
    mark_announced(error)
    if error.kind is Kind.kernel_fault and shows_hint(error) and not environment.SYNC:
        own = (error.hint or "").removesuffix(ASYNCHRONOUS_HINT).rstrip()
        amend(error, hint=join_present(" ", own, ASYNCHRONOUS_HINT))
    first = first_real()
    if first is None and error.fatal:
        first = _first.setdefault("injected", error) if injected else _remember(error)
    first = first or _first.get("injected")
    if first is not None and first is not error:
        place = first.location and f"at {first.location}"
        set_follows(error, join_present(" ", FOLLOWS_PREFIX, title(first), place))
    return error


def announce_from_extension(error: _E) -> _E:
    """As `announce`, for an error that its extension may hold as the first fatal one."""
    first = first_real()
    if isinstance(error, GpuError) and first is not None and first.to_dict() == error.to_dict():
        mark_announced(error)
        _first["real"] = error
    return announce(error)


def _remember(error: GpuError) -> GpuError:
    first = _first.setdefault("real", error)
    if first is error:
        for extension in _extensions:
            extension.write(error.to_dict())
    return first
