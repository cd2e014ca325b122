"""A terminal of ours that stands for the real one, as the job's stdout or stderr.

The job keeps its real input, session and /dev/tty, so keys, signals and job control need no help.
But a program may also use its output to set the terminal's modes, as curses does, or to read keys,
as `less` does. We carry both across.
"""

import os
import select
import signal
import termios
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from enforce._run import system
from enforce._run.output.relay import Relay

_OUTPUT_MODES, _LOCAL_MODES, _SPECIAL_KEYS = 1, 3, 6
_TURNS_LINE_ENDS = termios.OPOST | termios.ONLCR
_POLL_SECONDS = 0.02
_MOST_KEYS = 1024


class _Setting:
    """Something that two terminals are to have in common, whichever of them is changed."""

    def __init__(
        self, get: Callable[[int], Any], put: Callable[[int, Any], None], ours: int, real: int
    ) -> None:
        self._get, self._put, self._ours, self._real = get, put, ours, real
        self._seen: dict[int, Any] = {}
        self._copy(real, ours)

    def share(self, may_change_the_real_one: Callable[[], bool]) -> bool:
        """Gives whether the real one had changed."""
        if self._get(self._ours) != self._seen[self._ours]:
            if may_change_the_real_one():
                self._copy(self._ours, self._real)
        elif self._get(self._real) != self._seen[self._real]:
            self._copy(self._real, self._ours)
            return True
        return False

    def _copy(self, source: int, target: int) -> None:
        self._seen[source] = self._get(source)
        self._put(target, self._seen[source])
        self._seen[target] = self._get(target)


class TerminalRelay(Relay):
    poll_milliseconds = int(1000 * _POLL_SECONDS)  # nothing tells us of a change of modes

    def __init__(self, stream: int) -> None:
        super().__init__(stream)
        self._wrapper, self._group = os.getpid(), os.getpgrp()
        self._name = os.ttyname(self.job_end)
        pair = self._source, self._stream
        self._modes = _Setting(termios.tcgetattr, _set_modes, *pair)
        self._size = _Setting(termios.tcgetwinsize, termios.tcsetwinsize, *pair)
        self._echo = self._held_return = b""

    def _open(self) -> tuple[int, int]:
        return os.openpty()

    def run(self) -> None:
        threading.Thread(target=self._pass_keys_on, daemon=True).start()
        super().run()

    def _read(self) -> tuple[bytes, bool]:
        chunk, has_ended = self._read_whole_line_ends()
        # After the read and before the write, so that a prompt never shows while echo is still on.
        with suppress(OSError, termios.error):
            self._modes.share(self._is_in_the_foreground)
            if self._size.share(self._is_in_the_foreground):
                os.killpg(self._group, signal.SIGWINCH)  # the first came before the new size
            if chunk:
                chunk, self._echo = chunk.removeprefix(self._echo), b""
            modes = termios.tcgetattr(self._stream)[_OUTPUT_MODES]
            if modes & _TURNS_LINE_ENDS == _TURNS_LINE_ENDS:
                chunk = chunk.replace(b"\r\n", b"\n")  # or both terminals would add a return
        return chunk, has_ended

    def _read_whole_line_ends(self) -> tuple[bytes, bool]:
        """A read can stop between a return and its line feed, so that return waits for the next."""
        chunk, has_ended = super()._read()
        chunk, self._held_return = self._held_return + chunk, b""
        if chunk.endswith(b"\r") and not has_ended and select.select([self._source], [], [], 0)[0]:
            chunk, self._held_return = chunk[:-1], b"\r"
        return chunk, has_ended

    def _read_into(self, buffer: memoryview) -> int:
        """A terminal's end is an error, which Linux can give once before the last bytes."""
        for _ in range(2):
            try:
                return super()._read_into(buffer)
            except BlockingIOError:
                raise
            except OSError:
                pass
        return 0

    def _is_in_the_foreground(self) -> bool:
        """A job in the background must leave the terminal to the shell."""
        wrapper = system.status_of(self._wrapper)
        if wrapper is None:
            return False
        front = wrapper.foreground_group
        if front in (-1, wrapper.group):
            return True
        from enforce._run.process_tree import is_below

        return is_below(front, self._wrapper)

    def _pass_keys_on(self) -> None:
        with suppress(OSError, termios.error):
            while self.is_relaying:
                select.select([self._stream], [], [])
                if not (self._is_being_read() and self._is_in_the_foreground()):
                    time.sleep(_POLL_SECONDS)  # the keys are for another reader, or for later
                    continue
                modes = termios.tcgetattr(self._source)
                keys = os.read(self._stream, _MOST_KEYS)
                if modes[_LOCAL_MODES] & termios.ECHO:  # the real one has shown them already
                    self._echo = keys.replace(b"\n", b"\r\n")
                os.write(self._source, keys or modes[_SPECIAL_KEYS][termios.VEOF])

    def _is_being_read(self) -> bool:
        """Readers of a terminal take turns, so even a read of nothing is refused beside another."""
        terminal = os.open(self._name, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            os.read(terminal, 0)
        except BlockingIOError:
            return True
        finally:
            os.close(terminal)
        return False


def _set_modes(terminal: int, modes: list[Any]) -> None:
    termios.tcsetattr(terminal, termios.TCSANOW, modes)
