"""This wrapper's part of the report folder, kept up while the job runs and finished after it."""

import json
import os
import threading
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from enforce._base.files import write_whole
from enforce._base.log import best_effort
from enforce._run.attempt import FLIGHT, KERNEL_LOG, OUTPUT, RECORD, RECORD_HEADER
from enforce._run.disclosure import Disclosure
from enforce._run.evidence import Evidence
from enforce._run.folder import Folder
from enforce._run.kernel_log import KernelLog
from enforce._run.output.other_writers import OtherWriters
from enforce._run.process_files import prune
from enforce._run.roles import Record
from enforce._run.startup._enforce_recorder import rank_in
from enforce._run.system import HOST
from enforce._run.watchdog import WatchdogLines

_HOUSEKEEPING_SECONDS = 10
_TIMED_OUT = "timed-out"  # a mark that the ranks write
_WATCHDOG_SECONDS = 70  # from its first line to its abort, and a little more


class Report:
    def __init__(
        self,
        folder: Folder,
        facts: Callable[[], dict[str, Any]],
        disclosure_by: Callable[[Path], Disclosure],
        other_writers: OtherWriters,
    ) -> None:
        self.folder = folder
        self.output = folder.own / OUTPUT
        self.evidence = Evidence(folder.working, folder.seal)
        self.peer_last_heard = 0.0
        self._facts = facts
        self._disclosure_by = disclosure_by
        self._other_writers = other_writers
        self._timed_out = folder.read_mark(_TIMED_OUT)
        self._watchdog_lines = WatchdogLines(self.output)
        self._watchdog_spoke = 0.0
        self._heard: dict[str, bytes] = {}
        self._shared_output = 0.0
        self._processes: list[Record] = []
        self._write_record()
        self.first_heading = self.heading  # for the main thread, which must not wait on a folder

    @property
    def heading(self) -> str:
        """It has the output read as a log, though stdout be an archive or other data."""
        # A lone wrapper may be around srun or mpirun, whose lines come from any node.
        is_one_of_many = rank_in(os.environ) or self.folder.peers()
        is_this_nodes = is_one_of_many and not self._other_writers.may_be_other_nodes
        whose = f"node {HOST}" if is_this_nodes else "the job"
        # By these, triage knows the copies that several wrappers have made of one file.
        files = " and ".join(self._other_writers.file_names)
        return f"[enforce run: the output of {whose}{files and f' in {files}'}]\n"

    def _write_record(self, facts: dict[str, Any] | None = None) -> None:
        """Only the last record says that the job has ended, since other nodes wait for that."""
        unfinished = dict.fromkeys(("ended", "exit_code", "signal", "hang"))
        disclosure = self._disclosure_by(self.output)
        processes = [
            each | {"exception": each["exception"] and disclosure.of(each["exception"])}
            for each in self._processes
        ]
        record = RECORD_HEADER | (facts or self._facts() | unfinished)
        record |= {"groups": self.folder.groups, "earlier_failure": self.folder.earlier_failure}
        record |= {"processes": processes}
        write_whole(self.folder.own / RECORD, json.dumps(record).encode() + b"\n")

    def keep_up(
        self,
        stop: threading.Event,
        period: float | None,
        last_output: Callable[[], float],
        kernel_log: KernelLog,
    ) -> None:
        """A thread's life. `period` is set under --hang-after."""
        with best_effort("putting earlier attempts aside"):
            self.folder.put_earlier_attempts_aside(self._facts()["started"])
        housekept = shared = time.monotonic()
        while not stop.wait(min(period or 1.0, 1.0)):
            now = time.monotonic()
            with best_effort("learning which job this is"):
                if self.folder.look_for_groups():
                    self._write_record()
            if period and now - shared >= period:
                shared = now
                with best_effort("telling other nodes of our output"):
                    self._share_output(last_output())
            with best_effort("listening for PyTorch's watchdog"):
                self._look_for_watchdog(stop, period)
            with best_effort("taking stacks after a time-out"):
                self._look_for_timeout(stop, period)
            if now - housekept >= _HOUSEKEEPING_SECONDS:
                housekept = now
                with best_effort("keeping the report folder"):
                    kernel_log.text()
                    os.utime(self.folder.working)
                    prune(self.folder.working)

    def _share_output(self, last_output: float) -> None:
        """Often only rank 0 prints, so a job is silent only when every node is.

        A change of a mark says that some node has printed. No clocks are compared. Wrappers that
        know of no group share one mark, since to end a working job is the worse mistake.
        """
        for group in self.folder.groups or [""]:
            name = f"heard-{zlib.crc32(os.fsencode(group)):08x}"
            mark = self.folder.read_mark(name)
            if mark != self._heard.get(name, b""):
                self._heard[name], self.peer_last_heard = mark, time.monotonic()
            elif last_output > self._shared_output:
                mark = os.urandom(8).hex().encode()
                self.folder.write_mark(name, mark)
                self._heard[name] = mark
        self._shared_output = last_output

    def _look_for_watchdog(self, stop: threading.Event, period: float | None) -> None:
        """Its abort comes on a thread that has no Python stack, so the stacks are taken now."""
        now = time.time()
        if self._watchdog_lines.have_come() and now - self._watchdog_spoke > _WATCHDOG_SECONDS:
            self._watchdog_spoke = now
            if not self._other_writers.evidence():  # or the line and records may be another job's
                self.evidence.expect_flight_records(now)
            self._take_evidence(now, stop, period)

    def _look_for_timeout(self, stop: threading.Event, period: float | None) -> None:
        """A rank that handles SIGTERM gives no stack as it is ended, nor does one never ended."""
        mark = self.folder.read_mark(_TIMED_OUT)
        if mark == self._timed_out:
            return
        self._timed_out = mark
        when, _, whose = os.fsdecode(mark).partition(" ")
        if whose not in (self.folder.own.name, *(each.folder.name for each in self.folder.peers())):
            return
        self._take_evidence(float(when), stop, period)

    def _take_evidence(self, when: float, stop: threading.Event, period: float | None) -> None:
        if period:
            self.evidence.request_answers()
            stop.wait(min(period, 1.0) + 0.2)
        self.evidence.take_stacks(
            "timeout",
            lambda process: (
                process.role == "rank"
                and "exception" not in process.files
                and process.started < when
            ),
        )
        self.evidence.copy_flight_records(self.folder.own / FLIGHT)
        self._processes = self.evidence.records(when)
        self._write_record()

    def finish(self, processes: list[Record], kernel_log: str, **more: object) -> None:
        """After the output has been written."""
        if kernel_log:
            write_whole(self.folder.own / KERNEL_LOG, kernel_log.encode())
        with best_effort("keeping the flight records"):
            self.evidence.copy_flight_records(self.folder.own / FLIGHT)
        self._processes = processes
        self._write_record(self._facts() | more)
