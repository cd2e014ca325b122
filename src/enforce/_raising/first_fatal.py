"""The first fatal error of this process."""

import os
from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Any, NamedTuple

from enforce._catalog.records import from_record
from enforce._errors import GpuError, is_injected, mark_announced, report
from enforce._raising.reporting import log_error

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
    """Return the first fatal error that enforce met in this process, or None. It never raises."""
    return first_real() or _first.get("injected")


def first_real() -> GpuError | None:
    if _extensions and "real" not in _first:
        records = filter(None, (extension.read() for extension in _extensions))
        if earliest := min(records, key=itemgetter("order"), default=None):
            remember(_error_in(earliest))
    return _first.get("real")


def _error_in(record: Record) -> GpuError:
    error = from_record(record)
    assert isinstance(error, GpuError)
    mark_announced(error)
    return error


def remember(error: GpuError) -> GpuError:
    """Keep a fatal error if it is the first. Gives whichever is."""
    if is_injected(error):
        first = _first.get("real") or _first.setdefault("injected", error)
    elif (first := _first.setdefault("real", error)) is error:
        for extension in _extensions:
            extension.write(error.to_dict())
    if first is error:
        log_error(
            "error", "The first fatal GPU error of this process: %s", report(error), error=error
        )
    return first


def take_place_of_record(error: GpuError) -> None:
    """If an extension's first fatal error is this very one, hold the object that is raised."""
    first = first_real()
    if first is not None and _identity(first) == _identity(error):
        mark_announced(error)
        _first["real"] = error


def _identity(error: GpuError) -> list[object]:
    record = error.to_dict()
    names = ("library", "code", "summary", "call", "location", "detail", "follows")
    return [record[name] for name in names]


def join(extension: Extension) -> None:
    _extensions.append(extension)
    if first := first_real():
        extension.write(first.to_dict())


def forget_injected() -> None:
    _first.pop("injected", None)
