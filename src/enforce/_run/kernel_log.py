"""What the kernel has said of GPUs and memory since the job started."""

import os
import re
import time
from collections import deque
from datetime import UTC, datetime

from enforce._run.system import HOST

DEVICE = "/dev/kmsg"

_WANTED = re.compile(r"NVRM: |S?Xid|amdgpu|kfd|[Oo]ut of memory|oom-kill")
_ENTRY = re.compile(r"\d+,\d+,(\d+),[^;\n]*;(.*)")
_LONGEST_ENTRY = 8192
_LONGEST_TEXT = 900
_MOST_LINES = 1000


class KernelLog:
    """Empty where the log is not readable, as for most users and in most containers."""

    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=_MOST_LINES)
        self._descriptor: int | None = None
        try:
            self._descriptor = os.open(DEVICE, os.O_RDONLY | os.O_NONBLOCK)
            os.lseek(self._descriptor, 0, os.SEEK_END)
        except OSError:
            self._descriptor = None

    def text(self) -> str:
        """Call it now and then, since the kernel overwrites its oldest lines."""
        boot = time.time() - time.monotonic()
        while entries := self._read():
            for microseconds, text in _ENTRY.findall(entries):
                if _WANTED.search(text):
                    # The log's clock drifts from ours, and no line is from the future.
                    seconds = min(boot + int(microseconds) / 1e6, time.time())
                    stamp = datetime.fromtimestamp(seconds, UTC).isoformat(timespec="microseconds")
                    self._lines.append(f"{stamp} {HOST} kernel: {text[:_LONGEST_TEXT]}\n")
        return "".join(self._lines)

    def _read(self) -> str:
        while self._descriptor is not None:
            try:
                return os.read(self._descriptor, _LONGEST_ENTRY).decode(errors="replace")
            except BrokenPipeError:  # some were overwritten, and the next read goes on
                continue
            except OSError:
                break
        return ""
