"""Looking for evidence that the file which we read back holds lines of another job."""

import fcntl
import os
import re
import stat
import threading
import time
import zlib
from collections.abc import Callable, Collection, Sequence
from math import inf

from enforce._run import system
from enforce._run.membership import is_one_of_many_tasks, names_in_scripts
from enforce._run.output import holders
from enforce._run.output.strangers import Strangers

_POLL_SECONDS = 0.25
_LEAST_PAUSE_SECONDS = 1.0
_PAUSE_FOR_EACH_SECOND_OF_WORK = 500
_TRAP_SECONDS = 2.0
_STREAM_BY_NAME = rb"/dev/std(?:out|err)|/(?:dev|proc/self)/fd/[12]"


def _bytes_held_by(file: os.stat_result) -> int:
    """A file that was emptied under a writer which does not append begins with a hole."""
    return min(file.st_size, file.st_blocks * 512)


class _File:
    """Streams that lead to one file may have opened it apart, as Slurm's have."""

    def __init__(self, streams: list[int]) -> None:
        self._streams = [os.dup(each) for each in streams]
        self._is_appended_to = all(
            fcntl.fcntl(each, fcntl.F_GETFL) & os.O_APPEND for each in streams
        )
        self.first_size = os.fstat(streams[0]).st_size
        self._bytes_held, self._has_shrunk = _bytes_held_by(os.fstat(streams[0])), False
        self._closings = system.watch_for_closing_writers(streams[0])

    @property
    def path(self) -> str:
        return holders.target_of(os.getpid(), self._streams[0])

    @property
    def name_on_any_host(self) -> str:
        """Each host has its own number for the device, and may mount it anywhere."""
        name = os.fsencode(self.path).rpartition(b"/")[2]
        return f"file {os.fstat(self._streams[0]).st_ino:x}{zlib.crc32(name):08x}"

    def offsets(self) -> list[int]:
        return [os.lseek(each, 0, os.SEEK_CUR) for each in self._streams]

    def shows_another_opening(self) -> bool:
        """An append leaves the writer's offset at the end, so what lies past ours is another's."""
        was_closed = self._closings is not None and system.has_news(self._closings)
        before, found, after = self.offsets(), os.fstat(self._streams[0]), self.offsets()
        size = found.st_size
        self.first_size = min(self.first_size, size)  # if it was truncated
        if self._is_appended_to and size > max(self.first_size, *after):
            return True
        held, self._bytes_held = self._bytes_held, _bytes_held_by(found)
        had_shrunk, self._has_shrunk = self._has_shrunk, self._bytes_held < held
        # logrotate opens the file to empty it, and leaves nothing of its own there.
        ends_as_ours = not size or any(a <= size <= b for a, b in zip(before, after, strict=True))
        return was_closed and not (ends_as_ours and (had_shrunk or self._has_shrunk))

    def stop_watching(self) -> None:
        events, self._closings = self._closings, None
        if events is not None:
            system.stop_watching(events)


class OtherWriters:
    """Make it before the files' sizes are taken, and before the wrapper has any child."""

    def __init__(self, streams: Sequence[int], command: Sequence[str], job_id: str | None) -> None:
        by_path: dict[str, list[int]] = {}
        for stream in streams:
            if stat.S_ISREG(os.fstat(stream).st_mode):
                by_path.setdefault(holders.target_of(os.getpid(), stream), []).append(stream)
        self._command = command
        self._files = list(map(_File, by_path.values()))
        self.file_names = [each.name_on_any_host for each in self._files]
        self.may_be_other_nodes = False  # as of the last `evidence`
        self._strangers = Strangers(by_path, job_id) if by_path else None
        self._lock = threading.Lock()
        self._peers_here: Callable[[], Collection[int] | None] = lambda: None
        self._has_peers = self._was_opened_again = self._has_job_opened_it = False
        self._starter: tuple[str, float] | None = None  # and when it first wrote

    @property
    def are_possible(self) -> bool:
        return self._strangers is not None

    def know_the_job_by(
        self, working_folder: str, peers_here: Callable[[], Collection[int] | None]
    ) -> None:
        """`peers_here` gives the job's other wrappers on this host, or None if it has none."""
        self._peers_here = peers_here
        if self._strangers:
            self._strangers.working_folder = working_folder

    def keep_watch(self, stop: threading.Event) -> None:
        """A thread's life."""
        next_search = 0.0
        while self._strangers and not stop.wait(_POLL_SECONDS):
            with self._lock:
                self._look(self._strangers)
                if time.monotonic() >= next_search:
                    started = time.thread_time()
                    self._search(self._strangers)
                    pause = (time.thread_time() - started) * _PAUSE_FOR_EACH_SECOND_OF_WORK
                    next_search = time.monotonic() + max(pause, _LEAST_PAUSE_SECONDS)

    def stop_watching(self) -> None:
        for each in self._files:
            each.stop_watching()

    def _look(self, strangers: Strangers) -> None:
        self._was_opened_again |= any(each.shows_another_opening() for each in self._files)
        if not self._starter and (starter := strangers.starter_that_wrote()):
            self._starter = starter, time.time()

    def _search(self, strangers: Strangers) -> None:
        files = {each.path: each for each in self._files}
        before = [offset for each in self._files for offset in each.offsets()]
        holds = list(holders.holds_on(files))
        after = [offset for each in self._files for offset in each.offsets()]
        least_size = min(each.first_size for each in self._files)
        for pid, descriptor, offset in holds:
            is_apart = not any(a <= offset <= b for a, b in zip(before, after, strict=True))
            if strangers.is_the_jobs(pid):
                self._has_job_opened_it |= is_apart
            elif descriptor in holders.STREAMS:
                strangers.note(pid)
            elif is_apart and offset > least_size:
                self._was_opened_again = True
        if strangers.one_that_may_have_written():
            self._learn_of_peers(strangers)  # now, since one that succeeds leaves no trace

    def _learn_of_peers(self, strangers: Strangers) -> None:
        peers = self._peers_here()
        self._has_peers |= peers is not None
        strangers.add_partners(peers or ())

    def evidence(self, first_signal: float = inf) -> str | None:
        """In words. `first_signal` is when the job was first signalled from outside."""
        if not (strangers := self._strangers):
            return None
        with self._lock:
            self._look(strangers)
            self._search(strangers)
            self._learn_of_peers(strangers)
            if stranger := strangers.one_that_may_have_written():
                return f"{stranger}, which is no part of this job, had the same log file open"
            by_another = self._was_opened_again and not (
                self._has_job_opened_it or self._names_a_file()
            )
            if self._has_peers or is_one_of_many_tasks():
                self.may_be_other_nodes = by_another
                return None  # the signs below name no writer, and the other ranks leave them too
            if by_another:
                return "another process opened the same log file to write to it"
            # A script that traps a signal says so, and then passes it on.
            is_talking = self._starter and self._starter[1] < first_signal - _TRAP_SECONDS
            if self._starter and is_talking and not strangers.has_relatives:
                return f"{self._starter[0]} shares the log file, and wrote while the job ran"
            return None

    def _names_a_file(self) -> bool:
        """As in `echo failed >> /dev/stderr` or `--log train.log`, which open the file anew."""
        names = (re.escape(os.fsencode(each.path).rpartition(b"/")[2]) for each in self._files)
        by_path = rb"""(?:> ?|-a |-log[\w-]* |[/="'])(?:%b)(?![\w.-])""" % b"|".join(names)
        outside_comments = rb"(?m)^[^#\n]*?(?:%b|%b)" % (_STREAM_BY_NAME, by_path)
        return names_in_scripts(re.compile(outside_comments), self._command)
