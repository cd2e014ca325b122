"""What a library remembers of its last failure: a slot to clear, or text to read."""

import errno
import sys
from contextlib import suppress
from typing import Any

from enforce._base.message import SHARED_MEMORY_DETAIL, join_present

_NCCL_SYSTEM_ERROR = 2
_LONGEST_CUDNN_TEXT = 4096


def clear(library: str, code: int, status: object, api: object) -> None:
    """Clear this failure from the slot of the copy of the runtime that returned it."""
    if library not in ("cuda", "hip"):
        return
    with suppress(Exception):
        for runtime in _possible_sources(library, status, api):
            # The slot may hold another failure, which is not ours to drop.
            held = getattr(runtime, f"{library}PeekAtLastError")()
            if (held[0] if isinstance(held, tuple) else held) == code:
                getattr(runtime, f"{library}GetLastError")()


def _possible_sources(library: str, status: object, api: object) -> list[Any]:
    for source in (api, sys.modules.get(type(status).__module__)):
        if hasattr(source, f"{library}PeekAtLastError"):
            return [source]
    from enforce._frameworks import loaded_libraries

    return list(loaded_libraries.copies(library))


def detail(library: str, code: int, errno_after_call: int) -> str | None:
    if library not in ("cudnn", "nccl", "rccl"):
        return None
    text = None
    with suppress(Exception):
        text = _read_text(library)
    short_of_shared_memory = (
        library != "cudnn"
        and code == _NCCL_SYSTEM_ERROR
        and errno_after_call in (errno.ENOSPC, errno.EAGAIN)
    )
    return join_present("\n", text, SHARED_MEMORY_DETAIL if short_of_shared_memory else None)


def _read_text(library: str) -> str | None:
    import ctypes

    from enforce._frameworks import loaded_libraries

    for copy in loaded_libraries.copies(library):
        if library == "cudnn":
            buffer = ctypes.create_string_buffer(_LONGEST_CUDNN_TEXT)
            copy.cudnnGetLastErrorString(buffer, ctypes.c_size_t(len(buffer)))
            text = buffer.value
        else:
            copy.ncclGetLastError.restype = ctypes.c_char_p
            text = copy.ncclGetLastError(None) or b""
        return text.decode(errors="replace").strip()
    return None
