"""What `enforce::register_exceptions()` calls.

Errors cross as records of format 1. Each call says which release's headers the extension was built
with, and one that does not say is from before the check.
"""

import warnings
from typing import Any

from enforce._catalog.records import from_record
from enforce._errors import Error, GpuError, GpuWarning
from enforce._frameworks.extension import Extension
from enforce._frameworks.registry import RUNTIMES
from enforce._raising import first_fatal
from enforce._raising.announcing import announce
from enforce._raising.first_fatal import Record

RELEASE = 3  # ENFORCE_VERSION / 100: major and minor

REBUILD = (
    "This extension was built with the C++ headers of another release of enforce than the one "
    "that is installed. Rebuild it with the headers in `enforce --include-dir`, or install the "
    "release that it was built with."
)


def error(record: Record, release: int | None = None) -> Error:
    found = from_record(record)
    # An extension may outlive its refusal by `join`, and its own failure matters more than ours.
    if release != RELEASE:
        found.add_note(REBUILD)
    if isinstance(found, GpuError):
        first_fatal.take_place_of_record(found)
    return announce(found)


def warn(record: Record, release: int | None = None) -> None:
    warnings.warn(GpuWarning(error(record, release)), stacklevel=2)


def join(*, release: int | None = None, **functions: Any) -> None:
    if release != RELEASE:
        raise ImportError(REBUILD)
    first_fatal.join(first_fatal.Extension(functions["read_fatal"], functions["write_fatal"]))
    RUNTIMES.append(Extension(functions["platform"], functions["is_capturing"], functions["wait"]))
