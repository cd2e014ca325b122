"""A command in the foreground of a terminal, as a user at the keyboard has it."""

import fcntl
import os
import select
import signal
import subprocess
import termios
from contextlib import suppress

from support.jobs import PATIENCE


class Terminal:
    def __init__(self, command, cwd, env=None, prepare=None):
        self.screen, end = os.openpty()
        termios.tcsetwinsize(self.screen, (31, 97))
        self.process = subprocess.Popen(
            command,
            cwd=cwd,
            env=os.environ | {"TERM": "xterm"} | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: (_take_the_foreground(), prepare and prepare()),
            **dict.fromkeys(("stdin", "stdout", "stderr"), end),
        )
        os.close(end)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        os.close(self.screen)
        self.process.kill()
        self.process.wait()

    def type(self, keys):
        os.write(self.screen, keys)

    def _read(self, size, shown):
        assert select.select([self.screen], [], [], PATIENCE)[0], f"nothing came after {shown}"
        for _ in range(2):  # Linux can tell of the end once before the last bytes
            with suppress(OSError):
                return os.read(self.screen, size)
        return b""

    def read_until(self, ending):
        shown = b""
        while ending not in shown:
            byte = self._read(1, shown)
            assert byte, f"{ending} did not come after {shown}"
            shown += byte
        return shown

    def read_all(self):
        shown = b""
        while chunk := self._read(2**16, shown[-200:]):
            shown += chunk
        return shown

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.screen)[3] & termios.ECHO)


def _take_the_foreground():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    # The tests may be a shell's background job, which ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
