"""Statuses for tests that are not about any one binding."""

from enum import IntEnum

import enforce
from enforce._catalog.registry import LIBRARIES, table

# A binding's enum is known by its name.
cudaError_t = IntEnum(
    "cudaError_t", {"OK": 0, "INVALID": 1, "OOM": 2, "BUSY": 46, "RUNNING": 600, "FAULT": 700}
)
OK, INVALID, OOM, BUSY, RUNNING, FAULT = cudaError_t

EVERY_CLASS = [cls for library in LIBRARIES for cls in table(library).classes]


def error_of(code, library="cuda"):
    """The error that checking this status raises."""
    try:
        enforce.check(code, library=library)
    except enforce.Error as error:
        return error
    raise AssertionError(f"{library} {code} is no failure")
