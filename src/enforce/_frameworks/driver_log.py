"""Why NVIDIA's driver refused a call. It has kept a log of that since CUDA 12.9."""

import re
import time
from _thread import get_ident
from typing import Any, NamedTuple

from enforce._frameworks.loaded_libraries import copies

_LOG_SIZE = 25600
_LINE = r"(?m)^\[(\d+):(\d+):([\d.]+)\]\[(\d+)\]\[CUDA\]\[\w\] ?(.*)"
_ENDING = r"Returning (\d+) \(\w+\) from (\w+)"
_VERSION_SUFFIX = r"(?:_v\d+|_pt[sd][sz])+$"
_WORD = r"[A-Z][a-z]{2,}"
# A call is checked as soon as it returns, so an older line is another call's.
_OLDEST_SECONDS = 2.0
_INVALID_VALUE, _INVALID_CONFIGURATION = 1, 9
_EMPTY_WORDS = frozenset({"Get", "Set", "Async", "Device", "Version", "Create", "Destroy"})

# How far each thread has read. Reading moves nothing in the driver, so other readers lose nothing.
_cursors: dict[int, Any] = {}


class _Line(NamedTuple):
    age: float
    text: str


def reason(code: int, function: str | None) -> str | None:
    """What the driver logged of the call that has just failed on this thread."""
    if not (unread := _unread_lines()):
        return None
    lines = [line.text for line in unread if line.age < _OLDEST_SECONDS]
    ending = re.search(_ENDING, lines[-1]) if lines else None
    if ending is None or not _is_same_status(int(ending[1]), code):
        return None
    if function is not None and not _could_have_called(function, ending[2]):
        return None
    start = len(lines) - 1
    while start and not re.search(_ENDING, lines[start - 1]):
        start -= 1
    # The last line alone only repeats the status.
    return "\n".join(lines[start:]) if lines[start:-1] else None


def _unread_lines() -> list[_Line]:
    dump = getattr(next(copies("cuda_driver"), None), "cuLogsDumpToMemory", None)
    if dump is None:
        return []
    import ctypes

    thread = get_ident()
    cursor = _cursors.setdefault(thread, ctypes.c_uint(0))
    buffer, size = ctypes.create_string_buffer(_LOG_SIZE), ctypes.c_size_t(_LOG_SIZE)
    if dump(ctypes.byref(cursor), buffer, ctypes.byref(size), 0) != 0:
        return []
    return [
        _Line(_age(int(hours) * 3600 + int(minutes) * 60 + float(seconds)), text.strip())
        for hours, minutes, seconds, writer, text in re.findall(
            _LINE, buffer.value.decode(errors="replace")
        )
        if int(writer) == thread
    ]


def _age(local_time_of_day: float) -> float:
    now = time.time()
    # The driver may round up.
    return (now + 0.001 + time.localtime(now).tm_gmtoff - local_time_of_day) % 86400


def _is_same_status(logged: int, code: int) -> bool:
    return logged == code or (logged, code) == (_INVALID_VALUE, _INVALID_CONFIGURATION)


def _could_have_called(function: str, logged: str) -> bool:
    """Some failures log nothing, and must not take the lines of an unchecked call before them."""
    function, logged = re.sub(_VERSION_SUFFIX, "", function), re.sub(_VERSION_SUFFIX, "", logged)
    if re.match("cu[A-Z]", function) or function == logged:
        return function == logged
    if not re.match("cuda[A-Z]", function) or function.endswith("LastError"):
        return True
    # The runtime's functions are named much as the driver's that do their work.
    words = set(re.findall(_WORD, function.replace("Malloc", "Alloc"))) - _EMPTY_WORDS
    return not words.isdisjoint(re.findall(_WORD, logged)) or function[4:] == logged[2:]
