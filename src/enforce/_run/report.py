"""This wrapper's part of the report folder, kept up while the job runs and finished after it."""

import json
import os
import threading
import time
from collections.abc import Callable
from typing import Any

from enforce._base.log import best_effort
from enforce._run.evidence import Evidence
from enforce._run.folder import RECORD, RECORD_HEADER, Folder, write_whole
from enforce._run.kernel_log import KernelLog
from enforce._run.process_files import prune
from enforce._run.roles import Record
from enforce._run.startup._enforce_recorder import rank_in
from enforce._run.system import HOST

_HOUSEKEEPING_SECONDS = 10


class Report:
    def __init__(self, folder: Folder, facts: Callable[[], dict[str, Any]]) -> None:
        self.folder = folder
        self.evidence = Evidence(folder.working)
        self.peer_last_heard = 0.0
        self._facts = facts
        self._timed_out = folder.read_mark(".timed-out")
        self._heard = b""
        self._shared_output = 0.0
        self.write_record([])

    def write_record(self, processes: list[Record], **more: object) -> None:
        record = RECORD_HEADER | self._facts() | more | {"processes": processes}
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
            if period and now - shared >= period:
                shared = now
                with best_effort("telling other nodes of our output"):
                    self._share_output(last_output())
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

        A change of the mark says that some node has printed. No clocks are compared.
        """
        mark = self.folder.read_mark(".heard")
        if mark != self._heard:
            self._heard, self.peer_last_heard = mark, time.monotonic()
        elif last_output > self._shared_output:
            mark = os.urandom(8).hex().encode()
            write_whole(self.folder.root / ".heard", mark)
            self._heard = mark
        self._shared_output = last_output

    def _look_for_timeout(self, stop: threading.Event, period: float | None) -> None:
        """A rank that handles SIGTERM gives no stack as it is ended, nor does one never ended."""
        mark = self.folder.read_mark(".timed-out")
        if mark == self._timed_out:
            return
        self._timed_out = mark
        if period:
            self.evidence.request_answers()
            stop.wait(min(period, 1.0) + 0.2)
        self.evidence.take_stacks(
            "timeout",
            lambda process: (
                process.role == "rank"
                and "exception" not in process.files
                and process.started < float(mark)
            ),
        )
        self.evidence.copy_flight_records(self.folder.own / "flight")
        self.write_record(self.evidence.records(float(mark)))

    def finish(
        self, processes: list[Record], output: bytes, kernel_log: str, **more: object
    ) -> None:
        try:
            # A lone wrapper may be around srun or mpirun, whose lines come from any node.
            source = f"node {HOST}" if rank_in(os.environ) or self.folder.peers() else "the job"
            # The heading has it read as a log, though stdout be an archive or other data.
            heading = f"[enforce run: the output of {source}]\n".encode()
            write_whole(self.folder.own / "output.log", heading + output)
            if kernel_log:
                write_whole(self.folder.own / "kernel.log", kernel_log.encode())
            with best_effort("keeping the flight records"):
                self.evidence.copy_flight_records(self.folder.own / "flight")
            self.write_record(processes, **more)
        finally:
            self.folder.close()
