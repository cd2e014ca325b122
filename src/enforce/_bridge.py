"""What `enforce::register_exceptions()` calls.

An extension that was built with one release calls these in later ones, so they may only gain
optional arguments. Errors cross as records of format 1.
"""

import warnings
from collections.abc import Callable

from enforce._catalog.records import from_record
from enforce._catalog.registry import Platform
from enforce._errors import Error, GpuError, GpuWarning
from enforce._frameworks.extension import Extension
from enforce._frameworks.registry import RUNTIMES
from enforce._raising import first_fatal
from enforce._raising.announcing import announce
from enforce._raising.first_fatal import Record


def error(record: Record) -> Error:
    found = from_record(record)
    if isinstance(found, GpuError):
        first_fatal.take_place_of_record(found)
    return announce(found)


def warn(record: Record) -> None:
    warnings.warn(GpuWarning(error(record)), stacklevel=2)


def join(
    *,
    read_fatal: Callable[[], Record | None],
    write_fatal: Callable[[Record], None],
    platform: Callable[[], Platform | None],
    is_capturing: Callable[[int], bool],
    wait: Callable[[int, bool], None],
) -> None:
    first_fatal.join(first_fatal.Extension(read_fatal, write_fatal))
    RUNTIMES.append(Extension(platform, is_capturing, wait))
