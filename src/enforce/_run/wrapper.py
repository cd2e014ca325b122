"""One run of a job, from its start to a finished report."""

import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from math import inf
from pathlib import Path
from typing import Any

from enforce._run import system
from enforce._run.core_dumps import CoreDumps
from enforce._run.environment import job_environment
from enforce._run.evidence import death_record, native_process
from enforce._run.folder import Folder, launch_name
from enforce._run.hangs import HangWatch, period_for
from enforce._run.job import Job, in_background, wait_for
from enforce._run.kernel_log import KernelLog
from enforce._run.relay import open_relays
from enforce._run.report import Report
from enforce._run.signals import Inheritance, signal_name
from enforce._run.stacks import FATAL_SIGNALS
from enforce._run.startup._enforce_recorder import rank_in
from enforce._run.transcript import Transcript

HUNG = 124  # as timeout(1) exits

FOLDER_SECONDS = 10.0
_FINISH_SECONDS = 90.0
# For a `tee` that ends just after the job. A daemon never closes the output.
_STRAGGLER_SECONDS = 1.0
_LAST_OUTPUT_SECONDS = 3.0
_PEER_SECONDS = 5.0


class Wrapper:
    def __init__(
        self,
        inheritance: Inheritance,
        command: Sequence[str],
        root: Path | None,
        hang_after: float | None,
        name_kernel: bool,
    ) -> None:
        self._command = command
        self._root = root
        self._hang_after = hang_after
        self._name_kernel = name_kernel
        self._started = time.time()
        self._dumps = CoreDumps()
        self._transcript = Transcript(self._dumps.read)
        by_stream = open_relays(self._transcript.add)
        self._relays = set(by_stream.values())
        self._stderr = by_stream.get(2)
        self._kernel_log = KernelLog()
        self._hang_watch: HangWatch | None = None
        self._report: Report | None = None
        self.job = Job(inheritance, by_stream, self._dumps.is_dumping)
        self.problems: list[str] = []  # ours, which are told only if the job fails

    @property
    def status(self) -> int:
        """An exit code, or minus a signal."""
        return HUNG if self._hang or self.job.status is None else self.job.status

    @property
    def has_failed(self) -> bool:
        """A job that ends because `head` has seen enough has not."""
        is_cut_off = self.status in (-signal.SIGPIPE, 128 + signal.SIGPIPE)
        return self.status != 0 and not (
            is_cut_off and any(r.has_lost_reader for r in self._relays)
        )

    @property
    def write_errors(self) -> list[OSError]:
        return [relay.write_error for relay in self._relays if relay.write_error]

    @property
    def is_stderr_mid_line(self) -> bool:
        return bool(self._stderr and self._stderr.is_mid_line)

    @property
    def _hang(self) -> dict[str, float] | None:
        return self._hang_watch.hang if self._hang_watch else None

    def run(self) -> Folder | None:
        """Gives the report's folder, if the job failed and a report could be written."""
        report = self._report = self._open_report(self._root)
        period = self._hang_after and period_for(self._hang_after)
        if self._hang_after:
            system.adopt_orphans()
        folder = report.folder if report else None
        self.job.start(self._command, job_environment(folder, period, self._name_kernel))

        stop = threading.Event()
        keeper = in_background(
            "keeping the report",
            lambda: (
                report.keep_up(stop, period, self._last_output, self._kernel_log)
                if report
                else None
            ),
        )
        self._wait_for_job()
        self._wait_for_output()
        stop.set()
        self.job.wait_until(lambda: not keeper.is_alive(), FOLDER_SECONDS)
        if self.has_failed:
            return self._finish_report()
        if report:
            self._within(FOLDER_SECONDS, "removing the report", report.folder.remove)
        return None

    def _wait_for_job(self) -> None:
        if not self._hang_after:
            self.job.wait(lambda: False)
            return
        report = self._report
        watch = self._hang_watch = HangWatch(
            self.job,
            self._hang_after,
            report.evidence if report else None,
            lambda: max(self._last_output(), report.peer_last_heard if report else 0),
            self._dumps.is_dumping,
            on_hang=self._transcript.close,
        )
        in_background("watching for a hang", watch.run)
        # A process that is stuck in a driver may outlast SIGKILL.
        self.job.wait(watch.is_over.is_set)
        self.job.wait_until(lambda: not watch.hang or watch.is_over.is_set())

    def _wait_for_output(self) -> None:
        def is_passed_on() -> bool:
            return not any(relay.thread.is_alive() for relay in self._relays)

        job = self.job
        job.wait_until(is_passed_on, _STRAGGLER_SECONDS)
        job.wait_until(lambda: is_passed_on() or not self._dumps.is_dumping())
        for relay in self._relays:
            relay.stop()
        # A slow reader may take as long as it likes, unless we have been told to end.
        job.wait_until(lambda: is_passed_on() or job.is_told_to_end)
        job.wait_until(is_passed_on, _LAST_OUTPUT_SECONDS)

    def _last_output(self) -> float:
        return max((relay.last_output for relay in self._relays), default=0.0)

    def _facts(self) -> dict[str, Any]:
        status = self.job.status
        return {
            "host": system.HOST,
            "pid": os.getpid(),
            "launch": launch_name(),
            "command": list(self._command),
            "started": self._started,
            "ended": self.job.ended or (time.time() if self._hang else None),
            "exit_code": status if status is not None and status >= 0 else None,
            "signal": signal_name(-status) if status is not None and status < 0 else None,
            "start_error": self.job.start_error,
            "received": list(self.job.received),
            "hang": self._hang,
            "kernels": [],
        }

    def _open_report(self, root: Path | None) -> Report | None:
        """In a temporary folder, if the one that was asked for is of no use."""
        opened: list[Report | OSError] = []

        def open_it() -> None:
            try:
                opened.append(Report(Folder(root), self._facts))
            except OSError as failure:
                opened.append(failure)

        # Signals wait, to be passed to the job once there is one.
        wait_for(in_background("making the report folder", open_it), FOLDER_SECONDS)
        outcome = opened[0] if opened else None
        if isinstance(outcome, Report):
            return outcome
        self._note_unwritable(root, outcome)
        return self._open_report(None) if root else None

    def _note_unwritable(self, root: Path | None, failure: OSError | None) -> None:
        reason = failure.strerror if failure else "it does not answer"
        self.problems.append(f"cannot write to {root or 'a temporary folder'}: {reason}")

    def _finish_report(self) -> Folder | None:
        if self._report is None:
            return None
        gathered: dict[str, Any] = {"processes": [], "kernels": []}
        self._within(_FINISH_SECONDS, "gathering the evidence", lambda: self._gather(gathered))
        report: Report | None = self._report
        if report and not self._write(report, gathered):
            report = self._open_report(None)
            if report and not self._write(report, gathered):
                return None
        if report:
            folder = report.folder
            self._within(_PEER_SECONDS, "waiting for other nodes", lambda: _wait_for_peers(folder))
        return report.folder if report else None

    def _gather(self, gathered: dict[str, Any]) -> None:
        assert self._report
        facts = self._facts()
        deaths = []
        if facts["signal"] in FATAL_SIGNALS and not self._hang:
            process = native_process(self.job.pid, rank_in(os.environ))
            deaths.append(death_record(process, facts["signal"], facts["ended"]))
        end, until = facts["ended"], inf
        if hang := self._hang:
            end, until = hang["time"] - hang["silent_for"], hang["time"]
        gathered["processes"] = self._report.evidence.records(
            end, deaths, until, has_exited=0 < self.status < HUNG
        )
        gathered["kernels"] = self._dumps.ask_for_names(self._report.folder.own)

    def _write(self, report: Report, gathered: dict[str, Any]) -> bool:
        outcome: list[OSError | None] = []

        def write() -> None:
            try:
                output, kernel_log = self._transcript.text(), self._kernel_log.text()
                report.finish(
                    gathered["processes"], output, kernel_log, kernels=gathered["kernels"]
                )
                outcome.append(None)
            except OSError as failure:
                outcome.append(failure)

        self._within(3 * FOLDER_SECONDS, "writing the report", write)
        if outcome != [None]:
            self._note_unwritable(report.folder.root, outcome[0] if outcome else None)
        return outcome == [None]

    def _within(self, seconds: float, doing: str, work: Callable[[], object]) -> None:
        thread = in_background(doing, work)
        self.job.wait_until(lambda: not thread.is_alive(), seconds)


def _wait_for_peers(folder: Folder) -> None:
    """A bystander's node may end before the one that has the cause."""
    deadline = time.monotonic() + _PEER_SECONDS
    while folder.has_running_peer() and time.monotonic() < deadline:
        time.sleep(0.25)
