"""The wrapper's companion: the process that handles the job's output.

It has a session of its own, so it goes on when the wrapper is stopped, killed or done. What the job
leaves running can then still print, and a killed wrapper's log is still finished.
"""

import ctypes
import json
import mmap
import os
import select
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from enforce._base.secrets import Masker
from enforce._run import system
from enforce._run.core_dumps import DumpProgress
from enforce._run.output.channels import Channel
from enforce._run.output.log_file import LogFile
from enforce._run.output.transcript import Transcript
from enforce._run.stops import StopWatch

_TICK_SECONDS = 0.1
_LAST_WRITE_SECONDS = 30.0
_LONGEST_MESSAGE = 2**16


class Shared(ctypes.Structure):
    """Memory that both processes see, so that neither need wait for the other to learn these."""

    _fields_ = (
        # The wrapper sets these.
        ("job", ctypes.c_int),
        ("has_followed_a_stop", ctypes.c_bool),
        ("is_transcript_closed", ctypes.c_bool),
        # The companion sets these.
        ("last_output", ctypes.c_double),
        ("dumping_until", ctypes.c_double),
        ("is_relaying", ctypes.c_bool),
        ("has_lost_reader", ctypes.c_bool),
        ("is_stderr_mid_line", ctypes.c_bool),
    )


class Reply:
    is_in = False
    problem: str | None = None


class Companion:
    """The wrapper's hold on it. Make it before any thread starts."""

    def __init__(self, channels: Mapping[int, Channel], masker: Masker) -> None:
        self.shared = Shared.from_buffer(mmap.mmap(-1, ctypes.sizeof(Shared)))
        self.shared.last_output = time.monotonic()
        self.job_ends = {
            stream: channel.job_end for stream, channel in channels.items() if channel.job_end
        }
        self._socket, its_socket = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._replies: dict[int, Reply] = {}
        wrapper = os.getpid()
        self.pid = os.fork()
        if self.pid == 0:
            _live(lambda: _Service(wrapper, its_socket, self.shared, channels, masker))
        its_socket.close()
        for channel in set(channels.values()):
            system.retire(*channel.descriptors)
        if not self._socket.recv(_LONGEST_MESSAGE):
            raise OSError("its companion process could not start")
        self._socket.setblocking(False)

    @property
    def has_ended(self) -> bool:
        poll = select.poll()
        poll.register(self._socket, 0)
        return bool(poll.poll(0))

    def last_output(self) -> float:
        """With nobody to listen, the job is not known to be silent."""
        return time.monotonic() if self.has_ended else float(self.shared.last_output)

    def is_dumping(self) -> bool:
        return bool(time.monotonic() < self.shared.dumping_until)

    def ask(self, request: str, *arguments: str) -> Reply:
        """For a method of the service. Each request is served in a thread of its own."""
        reply = Reply()
        self._replies[id(reply)] = reply
        with suppress(OSError):
            self._socket.send(json.dumps([id(reply), request, *arguments]).encode())
        return reply

    def has_answered(self, reply: Reply) -> bool:
        has_ended = self.has_ended
        with suppress(OSError):
            while message := self._socket.recv(_LONGEST_MESSAGE):
                number, problem = json.loads(message)
                self._replies[number].is_in, self._replies[number].problem = True, problem
        return reply.is_in or has_ended

    def close_transcript(self) -> None:
        """What the job prints as we end it is our doing, and no evidence."""
        self.shared.is_transcript_closed = True

    def write_log(self, path: Path, heading: str) -> bytes:
        """It waits as long as the folder makes it, so it is not for the main thread."""
        reply = self.ask("finish_log", str(path), heading)
        while not self.has_answered(reply):
            time.sleep(0.005)
        if reply.problem:
            raise OSError(0, reply.problem)
        return path.read_bytes() if reply.is_in else b""

    def dismiss(self) -> None:
        """It ends once the last process that writes to it has."""
        self._socket.shutdown(socket.SHUT_WR)


def _live(make_service: Callable[[], "_Service"]) -> NoReturn:
    try:
        make_service().run()
    finally:
        os._exit(0)


def _start(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class _Service:
    def __init__(
        self,
        wrapper: int,
        connection: socket.socket,
        shared: Shared,
        channels: Mapping[int, Channel],
        masker: Masker,
    ) -> None:
        self._connection, self._shared = connection, shared
        self._channels, self._stderr = set(channels.values()), channels.get(2)
        os.setsid()
        os.chdir("/")
        kept = {connection.fileno()}.union(*(each.descriptors for each in self._channels))
        system.retire(*system.descriptors() - kept)
        self._stops = StopWatch(wrapper)
        self._dumps = DumpProgress()
        transcript = Transcript(self._follow_dumps, lambda: shared.is_transcript_closed)
        self._log = LogFile(transcript, masker.in_bytes)
        self._unfinished_log: tuple[str, str] | None = None
        self._threads = {}
        for channel in self._channels:
            channel.connect(partial(transcript.add, channel), transcript.skip)
            self._threads[channel] = _start(channel.run)
        self._publish()
        connection.send(b"ready")

    def run(self) -> None:
        while self._serve_a_request():
            self._publish()
            if self._shared.job:
                self._stops.look(self._shared.job, self._shared.has_followed_a_stop)
        if (log := self._unfinished_log) and not self._log.is_stopped:  # the wrapper was killed
            _start(self.catch_up).join(1.0)
            _start(lambda: self.finish_log(*log)).join(_LAST_WRITE_SECONDS)
        self._shared.is_transcript_closed = True
        for channel, thread in self._threads.items():
            if channel.is_relaying:
                thread.join()

    def _serve_a_request(self) -> bool:
        """Gives whether the wrapper is still there."""
        if not select.select([self._connection], [], [], _TICK_SECONDS)[0]:
            return True
        with suppress(ConnectionError):
            if message := self._connection.recv(_LONGEST_MESSAGE):
                work = partial(self._answer, *json.loads(message))
                with suppress(RuntimeError):  # the job may have used up this user's threads
                    _start(work)
                return True
        return False

    def _answer(self, number: int, request: str, *arguments: str) -> None:
        problem = None
        try:
            getattr(self, request)(*arguments)
        except OSError as failure:
            problem = failure.strerror
        self._publish()
        with suppress(OSError):
            self._connection.send(json.dumps([number, problem]).encode())

    def _publish(self) -> None:
        shared, channels = self._shared, self._channels
        shared.last_output = max([shared.last_output, *(each.last_output for each in channels)])
        shared.is_relaying = any(each.is_relaying for each in channels)
        shared.has_lost_reader = any(each.has_lost_reader for each in channels)
        shared.is_stderr_mid_line = bool(self._stderr and self._stderr.is_mid_line)

    def _follow_dumps(self, lines: bytes) -> None:
        self._shared.dumping_until = self._dumps.read(lines)

    def catch_up(self) -> None:
        for channel in self._channels:
            channel.catch_up()

    def keep_log(self, path: str, heading: str) -> None:
        self._unfinished_log = path, heading
        self._log.keep_up(Path(path), heading.encode())

    def stop_log(self) -> None:
        self._log.stop()

    def finish_log(self, path: str, heading: str) -> None:
        # The folder in use may be the one that does not answer.
        _start(self.stop_log).join(1.0)
        self._log.write_final(Path(path), heading.encode())
