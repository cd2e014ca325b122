"""One run of a job, from its start to a finished report."""

import os
import signal
import threading
import time
from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import Any, cast

from enforce._base.secrets import Masker
from enforce._run import core_dumps, system, watching
from enforce._run.companion import Companion
from enforce._run.disclosure import Disclosure
from enforce._run.environment import job_environment
from enforce._run.evidence import death_record, native_process
from enforce._run.folder import Folder
from enforce._run.hangs import HangWatch, period_for
from enforce._run.job import Job, in_background, wait_for
from enforce._run.kernel_log import KernelLog
from enforce._run.membership import is_on_one_node, launch_name
from enforce._run.options import Options
from enforce._run.output.channels import has_a_reader, open_channels, open_outputs
from enforce._run.output.other_writers import OtherWriters
from enforce._run.report import Report
from enforce._run.roles import Record
from enforce._run.signals import Inheritance, signal_name
from enforce._run.stacks import FATAL_SIGNALS
from enforce._run.startup._enforce_recorder import rank_in
from enforce._run.verdict import reach_verdict, tell_of_a_bad_card

HUNG = 124  # as timeout(1) exits

FOLDER_SECONDS = 10.0
_FINISH_SECONDS = 90.0
# For a `tee` that prints a failed job's last words just after it has ended.
_LEAST_STRAGGLER_SECONDS, _MOST_STRAGGLER_SECONDS = 0.1, 1.0
_LAST_OUTPUT_SECONDS = 3.0
_PEER_SECONDS = 5.0


class Wrapper:
    def __init__(self, inheritance: Inheritance, options: Options) -> None:
        self._options = options
        self._started = time.time()
        self._masker = Masker(options.command)
        streams = open_outputs()
        self._other_writers = OtherWriters(streams, options.command, options.job_id)
        self._shared_output: str | None = None
        channels = open_channels(streams, options.command, must_hear_all=bool(options.hang_after))
        self._had_no_reader = not all(map(has_a_reader, (1, 2)))
        self._companion = Companion(channels, self._masker)
        self._kernel_log = KernelLog()
        self._hang_watch: HangWatch | None = None
        self._report: Report | None = None
        self._reports: list[Report] = []
        self._has_a_bad_card = False
        self._watched: dict[str, Any] | None = None
        self.job = Job(inheritance, self._companion)
        self.problems: list[str] = []  # ours, which are told only with a report

    @property
    def status(self) -> int:
        """An exit code, or minus a signal."""
        return HUNG if self._hang or self.job.status is None else self.job.status

    @property
    def has_failed(self) -> bool:
        """A job that ends because `head` has seen enough has not."""
        is_cut_off = self.status in (-signal.SIGPIPE, 128 + signal.SIGPIPE)
        return self.status != 0 and not (is_cut_off and self._has_lost_a_reader)

    @property
    def leaves_a_report(self) -> bool:
        return self.has_failed or self._options.injections is not None

    @property
    def _has_lost_a_reader(self) -> bool:
        return self._had_no_reader or self._companion.shared.has_lost_reader

    @property
    def is_stderr_mid_line(self) -> bool:
        return bool(self._companion.shared.is_stderr_mid_line)

    @property
    def _hang(self) -> dict[str, float] | None:
        return self._hang_watch.hang if self._hang_watch else None

    def run(self) -> Folder | None:
        """Gives the report's folder, if there is to be a report and it could be written."""
        options, companion = self._options, self._companion
        report = self._report = self._open_report(options.root)
        period = options.hang_after and period_for(options.hang_after)
        if options.hang_after:
            system.adopt_orphans()
            self.job.disown_present_children()
        folder = report.folder if report else None
        if report:
            companion.ask("keep_log", str(report.output), report.first_heading)
            self._other_writers.know_the_job_by(
                str(report.folder.working), report.folder.peers_here
            )
        environment = job_environment(options.command, folder, period, options.name_kernel)
        if folder and options.injections is not None:
            environment = watching.environment(folder, environment)
        self.job.start(options.command, environment)

        stop = threading.Event()

        def keep_the_report() -> None:
            if report:
                report.keep_up(stop, period, companion.last_output, self._kernel_log)

        keeper = in_background("keeping the report", keep_the_report)
        if self._other_writers.are_possible:
            in_background("watching the log file", lambda: self._other_writers.keep_watch(stop))
        self._wait_for_job()
        self._wait_for_output()
        stop.set()
        self.job.wait_until(lambda: not keeper.is_alive(), FOLDER_SECONDS)
        if self.leaves_a_report:
            return self._finish_report()
        self._within(FOLDER_SECONDS, "looking for a bad card", self._look_for_a_bad_card)
        if self._has_a_bad_card and (folder := self._finish_report()):
            reach_verdict(self.job, folder, options.rule_files, tell_of_a_bad_card)
        self.job.wait_for_reply(companion.ask("stop_log"), FOLDER_SECONDS)
        return None

    def close(self) -> None:
        """After the verdict, until which no other wrapper may take our folder for an old one."""
        self._other_writers.stop_watching()
        for folder in (each.folder for each in self._reports):
            work = folder.close if self.leaves_a_report or self._has_a_bad_card else folder.remove
            self._within(FOLDER_SECONDS, "tidying the report", work)
        companion = self._companion
        companion.dismiss()
        if not companion.shared.is_relaying:
            self.job.wait_until(lambda: system.has_ended(companion.pid), _LAST_OUTPUT_SECONDS)

    def _look_for_a_bad_card(self) -> None:
        """A restart that succeeds would hide it, and it will fail the next job too."""
        if self._report:
            meaning_of = self._disclosure(self._report.output).meaning_of
            exceptions = self._report.evidence.exceptions_before_a_restart()
            causes = (meaning_of(each).get("cause") for each in exceptions)
            self._has_a_bad_card = "hardware" in causes

    def _wait_for_job(self) -> None:
        if not self._options.hang_after:
            self.job.wait(lambda: False)
            return
        report, companion = self._report, self._companion
        watch = self._hang_watch = HangWatch(
            self.job,
            self._options.hang_after,
            report.evidence if report else None,
            lambda: max(companion.last_output(), report.peer_last_heard if report else 0),
            companion.is_dumping,
            on_hang=companion.close_transcript,
        )
        in_background("watching for a hang", watch.run)
        # A process that is stuck in a driver may outlast SIGKILL.
        self.job.wait(watch.is_over.is_set)
        self.job.wait_until(lambda: not watch.hang or watch.is_over.is_set())

    def _wait_for_output(self) -> None:
        job, companion = self.job, self._companion
        if self.has_failed:
            job.wait_until(lambda: False, _LEAST_STRAGGLER_SECONDS)
            job.wait_until(lambda: not companion.shared.is_relaying, _MOST_STRAGGLER_SECONDS)
            job.wait_until(lambda: not companion.is_dumping())
        reply = companion.ask("catch_up")
        # A slow reader may take as long as it likes, unless we have been told to end.
        job.wait_until(lambda: companion.has_answered(reply) or job.is_told_to_end)
        job.wait_for_reply(reply, _LAST_OUTPUT_SECONDS)

    def _facts(self) -> dict[str, Any]:
        status = self.job.status
        has_other_nodes = self._other_writers.may_be_other_nodes
        return {
            "host": system.HOST,
            "pid": os.getpid(),
            "launch": launch_name(),
            "command": [self._masker.in_text(self._options.command[0])],  # arguments hold secrets
            "is_on_one_node": is_on_one_node(*self._options.command) and not has_other_nodes,
            "started": self._started,
            "ended": self.job.ended or (time.time() if self._hang else None),
            "exit_code": status if status is not None and status >= 0 else None,
            "signal": signal_name(-status) if status is not None and status < 0 else None,
            "start_error": self.job.start_error and self._masker.in_text(self.job.start_error),
            "received": list(self.job.received),
            "hang": self._hang,
            "kernels": [],
            "shared_output": self._shared_output,
        }

    def _open_report(self, root: Path | None) -> Report | None:
        """In a temporary folder, if the one that was asked for is of no use."""
        opened: list[Report | OSError] = []

        def open_it() -> None:
            try:
                folder = Folder(root, self._options.job_id)
                report = Report(folder, self._facts, self._disclosure, self._other_writers)
                self._reports.append(report)
                if self._options.injections is not None:
                    watching.prepare(report.folder, self._options.injections)
                opened.append(report)
            except OSError as failure:
                opened.append(failure)

        # Signals wait, to be passed to the job once there is one.
        wait_for(in_background("making the report folder", open_it), FOLDER_SECONDS)
        outcome = opened[0] if opened else None
        if isinstance(outcome, Report):
            return outcome
        self._note_unwritable(root, outcome)
        return self._open_report(None) if root else None

    def _disclosure(self, output: Path) -> Disclosure:
        return Disclosure(output, self._masker, self._options.rule_files)

    def _note_unwritable(self, root: Path | None, failure: OSError | None) -> None:
        reason = failure.strerror if failure else "it does not answer"
        self.problems.append(f"cannot write to {root or 'a temporary folder'}: {reason}")

    def _finish_report(self) -> Folder | None:
        report = self._report
        if report is None:
            return None
        processes: list[Record] = []
        self._within(FOLDER_SECONDS, "looking for other jobs' lines", self._look_for_other_writers)
        self._within(
            _FINISH_SECONDS, "gathering the evidence", lambda: processes.extend(self._processes())
        )
        if self._options.injections is not None:
            self._within(_FINISH_SECONDS, "reading the watched calls", self._read_watched)
        if not self._write(report, processes):
            report = self._open_report(None)
            if report is None or not self._write(report, processes):
                return None
        folder = report.folder
        self._within(_PEER_SECONDS, "waiting for other nodes", lambda: _wait_for_peers(folder))
        return folder

    def _look_for_other_writers(self) -> None:
        signalled = (cast("float", each["time"]) for each in self.job.received)
        evidence = self._other_writers.evidence(min(signalled, default=inf))
        self._shared_output = evidence and self._masker.in_text(evidence)

    def _read_watched(self) -> None:
        assert self._report
        folder, injections = self._report.folder, self._options.injections or ()
        self._watched = watching.UNREAD
        self._watched = watching.record(folder, injections, self.status == 0, self._masker)

    def _processes(self) -> list[Record]:
        assert self._report
        facts = self._facts()
        deaths = []
        if facts["signal"] in FATAL_SIGNALS and not self._hang:
            process = native_process(self.job.pid, rank_in(os.environ))
            deaths.append(death_record(process, facts["signal"], facts["ended"]))
        end, until = facts["ended"], inf
        if hang := self._hang:
            end, until = hang["time"] - hang["silent_for"], hang["time"]
        return self._report.evidence.records(end, deaths, until, has_exited=0 < self.status < HUNG)

    def _write(self, report: Report, processes: list[Record]) -> bool:
        outcome: list[OSError | None] = []

        def write() -> None:
            try:
                report.folder.look_for_groups()
                output = self._companion.write_log(report.output, report.heading)
                output = b"" if self._shared_output else output
                kernels = core_dumps.ask_for_kernels(output, report.folder.own)
                if self._watched:
                    watching.store(report.folder, self._watched)
                report.finish(processes, self._kernel_log.text(), kernels=kernels)
                outcome.append(None)
            except OSError as failure:
                outcome.append(failure)

        self._within(_FINISH_SECONDS, "writing the report", write)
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
