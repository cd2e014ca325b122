"""The kernel that faulted, where a line after the fault's own names it."""

import ctypes
import re
from functools import cache
from typing import Any

from enforce._diagnose.evidence import Evidence, Kernel
from enforce._diagnose.sightings import Sighting

WATCH = "coredump: |========= |#\\d+\t0x"

_DUMP_BEGINS = "Detected an exception of type"
_DUMP_DEVICE = re.compile(r"coredump: +- Device: (\d{1,4})")
_DUMP_FRAME = re.compile(r"#\d{1,3}\s+0x[\da-f]+\s+(\S.{0,4000}?)\s*$")
_SANITIZER_FRAME = re.compile(
    r"========= +(?:at |Device Frame: ?)(?:0x[\da-f]+ in )?(?:\S{1,500}:\d+:)?(\S.{0,4000}?)"
    r"(?:[+:]0x[\da-f]+| \[0x[\da-f]+\])?(?: in \S{1,500})?\s*$"
)
_MANGLED = re.compile(r"_Z\w{1,4000}")


class KernelNames:
    """Of the first fault's stack it keeps the outermost frame, which is the kernel."""

    def __init__(self) -> None:
        self._device: int | None = None
        self._in_stack = False

    def read(self, text: str, evidence: Evidence) -> None:
        if _DUMP_BEGINS in text or "=========     at " in text:
            self._in_stack = evidence.kernel is None
        if not self._in_stack:
            return
        if device := _DUMP_DEVICE.search(text):
            self._device = int(device[1])
        elif frame := _DUMP_FRAME.search(text) or _SANITIZER_FRAME.search(text):
            evidence.kernel = Kernel(frame[1], self._device)


def note_named(sighting: Sighting, evidence: Evidence) -> None:
    if (match := sighting.match) and match.kernel and evidence.kernel is None:
        evidence.kernel = Kernel(match.kernel, match.device)


@cache
def _demangler() -> tuple[Any, Any]:
    # Our native module has loaded the C++ library already.
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_void_p
    return demangle, ctypes.CDLL(None).free


def demangled(name: str) -> str:
    mangled = _MANGLED.fullmatch(name.removesuffix(".kd"))
    if mangled is None:
        return name
    demangle, free = _demangler()
    result = ctypes.c_void_p(demangle(mangled[0].encode(), None, None, None))
    if not result:
        return name
    try:
        return ctypes.string_at(result).decode(errors="replace")
    finally:
        free(result)
