"""The kernel that faulted, where a line after the fault's own names it."""

import re

from enforce._diagnose import SIGNS
from enforce._diagnose.evidence import Evidence, Kernel

WATCH = "coredump: |========= |#\\d+\t0x"

_DUMP_BEGINS = "Detected an exception of type"
_DUMP_DEVICE = re.compile(r"coredump: +- Device: (\d{1,4})")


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
        elif frame := SIGNS["device_frame"].search(text):
            evidence.kernel = Kernel(frame[1] or frame[2], self._device)
