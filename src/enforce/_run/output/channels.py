"""Choosing, for stdout and for stderr, how we learn what the job prints there."""

import os
import re
import select
import stat
from collections.abc import Sequence
from contextlib import suppress

from enforce._run.output.file_reader import FileReader
from enforce._run.output.relay import Relay
from enforce._run.output.terminal import TerminalRelay

Channel = FileReader | Relay

_SHELL = re.compile(r"(?:.*/)?(?:ba|da|z|k|c|tc|fi)?sh")


def open_channels(command: Sequence[str], must_hear_all: bool) -> dict[int, Channel]:
    """By stream. Streams that lead to one place share a channel, which keeps their order."""
    streams = []
    for stream in (0, 1, 2):
        try:
            os.fstat(stream)
            streams.append(stream)
        except OSError:
            # Keeps our own files off this number. The job finds it closed, as we did.
            os.open(os.devnull, os.O_RDWR)
    channels: dict[int, Channel] = {}
    for stream in filter(None, streams):
        if 1 in channels and os.path.sameopenfile(1, stream):
            channels[stream] = channels[1]
        elif channel := _channel_for(stream, command, must_hear_all):
            channels[stream] = channel
    return channels


def _channel_for(stream: int, command: Sequence[str], must_hear_all: bool) -> Channel | None:
    """None where the job gets the stream as it is, and we learn nothing."""
    mode = os.fstat(stream).st_mode
    if stat.S_ISREG(mode):
        return FileReader(stream)
    if os.isatty(stream):
        needs_the_real_one = _starts_an_interactive_shell(command) and not must_hear_all
        return None if needs_the_real_one else TerminalRelay(stream)
    if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode):
        return Relay(stream) if has_a_reader(stream) else None
    if must_hear_all:
        with suppress(OSError):
            os.write(stream, b"")  # /dev/full refuses even this, and the job must find that out
            return Relay(stream, is_kept=False)
    return None


def has_a_reader(stream: int) -> bool:
    poll = select.poll()
    poll.register(stream, 0)
    return not poll.poll(0)


def _starts_an_interactive_shell(command: Sequence[str]) -> bool:
    """Such a shell controls its jobs through stderr, which must be the controlling terminal."""
    words = " ".join(command).split()
    shells = [index for index, word in enumerate(words) if _SHELL.fullmatch(word)]
    if not shells or not os.isatty(0):
        return False
    rest = words[shells[-1] + 1 :]
    letters = "".join(word for word in rest if re.fullmatch(r"-[a-z]+", word))
    return "c" not in letters and ("i" in letters or all(word[0] == "-" for word in rest))
