"""What a library remembers of its last failure: a slot to clear, or text to read."""

import errno
import sys
from typing import Any

from enforce._base.log import best_effort
from enforce._base.message import SHARED_MEMORY_DETAIL, join_present
from enforce._catalog.registry import Library
from enforce._frameworks import driver_log, loaded_libraries

_LONGEST_CUDNN_TEXT = 4096


def clear(library: Library, code: int, status: object, api: object) -> None:
    """Clear this failure from the slot of the copy of the runtime that returned it."""
    if not library.facts.has_last_error_slot:
        return
    with best_effort("clearing the last error"):
        peek = f"{library.name}PeekAtLastError"
        for runtime in _possible_sources(library.name, peek, status, api):
            # The slot may hold another failure, which is not ours to drop.
            held = getattr(runtime, peek)()
            if (held[0] if isinstance(held, tuple) else held) == code:
                getattr(runtime, f"{library.name}GetLastError")()


def _possible_sources(library: str, function: str, status: object, api: object) -> list[Any]:
    for source in (api, sys.modules.get(type(status).__module__)):
        if source is not None and hasattr(source, function):
            return [source]
    return list(loaded_libraries.copies(library))


def detail(library: Library, code: int, errno_after_call: int, function: str | None) -> str | None:
    text = None
    if library.facts.uses_driver_log:
        with best_effort("reading the driver's log"):
            text = driver_log.reason(code, function)
    if library.facts.text_function:
        with best_effort("reading the library's own text"):
            text = _read_text(library)
    if code == library.facts.system_error_code and errno_after_call in (errno.ENOSPC, errno.EAGAIN):
        return join_present("\n", text, SHARED_MEMORY_DETAIL)
    return text or None


def _read_text(library: Library) -> str | None:
    import ctypes

    for copy in loaded_libraries.copies(library.name):
        if library.facts.text_function == "cudnnGetLastErrorString":
            buffer = ctypes.create_string_buffer(_LONGEST_CUDNN_TEXT)
            copy.cudnnGetLastErrorString(buffer, ctypes.c_size_t(len(buffer)))
            text = buffer.value
        else:
            copy.ncclGetLastError.restype = ctypes.c_char_p
            text = copy.ncclGetLastError(None) or b""
        return text.decode(errors="replace").strip()
    return None
