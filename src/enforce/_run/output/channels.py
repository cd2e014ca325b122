"""Choosing, for stdout and for stderr, how we learn what the job prints there."""

import os
import re
import select
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from enforce._run.output.file_reader import FileReader
from enforce._run.output.relay import Relay
from enforce._run.output.terminal import TerminalRelay

Channel = FileReader | Relay

_SHELL = re.compile(r"(?:.*/)?(?:ba|da|z|k|c|tc|fi)?sh")
_SETS_JOB_CONTROL = re.compile(r"(?:^|;)\s*set (?:-[a-z]*m|.*-[a-z]*o monitor)", re.MULTILINE)
_SCRIPT_SIZE = 2**16


def open_outputs() -> list[int]:
    """Those of stdout and stderr that are open. Call it before any file is opened."""
    streams = []
    for stream in (0, 1, 2):
        try:
            os.fstat(stream)
            streams.append(stream)
        except OSError:
            # Keeps our own files off this number. The job finds it closed, as we did.
            os.open(os.devnull, os.O_RDWR)
    return list(filter(None, streams))


def open_channels(
    streams: Sequence[int], command: Sequence[str], must_hear_all: bool
) -> dict[int, Channel]:
    """By stream. Streams that lead to one place share a channel, which keeps their order."""
    channels: dict[int, Channel] = {}
    for stream in streams:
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
        needs_the_real_one = _starts_a_shell_with_job_control(command) and not must_hear_all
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


def _starts_a_shell_with_job_control(command: Sequence[str]) -> bool:
    """Such a shell controls its jobs through stderr, which must be the controlling terminal."""
    if not os.isatty(0):
        return False
    if any(_SETS_JOB_CONTROL.search(text) for text in (*command, *_scripts_in(command))):
        return True
    words = " ".join(command).split()
    for index in (index for index, word in enumerate(words) if _SHELL.fullmatch(word)):
        options = list(takewhile(lambda word: word.startswith("-"), words[index + 1 :]))
        letters = "".join(word for word in options if not word.startswith("--"))
        if "i" in letters or "m" in letters or index + 1 + len(options) == len(words):
            return True
    return False


def _scripts_in(command: Sequence[str]) -> Iterator[str]:
    """The start of the program and, if that is a shell, of its script."""
    paths = [shutil.which(command[0])]
    if _SHELL.fullmatch(command[0]):
        paths += [word for word in command[1:] if not word.startswith("-")][:1]
    for path in map(Path, filter(None, paths)):
        with suppress(OSError):
            if path.is_file():
                with path.open(errors="replace") as file:
                    yield file.read(_SCRIPT_SIZE)
