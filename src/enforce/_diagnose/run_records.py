"""The record that `enforce run` leaves of one wrapper and its processes. Its times are exact."""

import json
import re
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from enforce._diagnose import collectives, meanings
from enforce._diagnose.evidence import Evidence, Kernel, Outcome
from enforce._diagnose.findings import Fate, identity_of
from enforce._diagnose.logs import Logs, most_telling_of
from enforce._diagnose.sightings import Certainty, Sighting, seen_in
from enforce._diagnose.waits import Collective, Stack, note
from enforce._errors import Location
from enforce._logs.clock import from_epoch
from enforce._logs.paths import UnreadableError
from enforce._logs.ranks import as_rank
from enforce._logs.records import Writer
from enforce._match.causes import Cause, Standing
from enforce._match.matches import Meaning

RUN_RECORD = re.compile(rb'\s*\{\s*"format":\s*\d+,\s*"record":\s*"enforce run"')

_FORMAT = 1
_WHERE = re.compile(r"(.+):(\d{1,9}) in (.+)")
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
_LONGEST_ENDING = 60  # from a program's exception to the end of the script that it failed


def read_run_record(content: bytes, path: str, logs: Logs) -> Evidence:
    try:
        record = json.loads(content)
        if record["format"] > _FORMAT:
            raise UnreadableError("a newer release of enforce wrote this record")
        return _Run(record, path, logs).read()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableError("this record of enforce run is damaged or cut short") from None


class _Run:
    def __init__(self, record: dict[str, Any], path: str, logs: Logs) -> None:
        self._run, self._path, self._logs = record, path, logs
        self._evidence = Evidence(is_a_jobs=True, report_files={path})

    def read(self) -> Evidence:
        evidence, run = self._evidence, self._run
        processes, host = run.get("processes") or [], _text(run.get("host"))
        last_attempt = max((each.get("attempt") or 0 for each in processes), default=0)
        for process in processes:
            is_earlier = process.get("attempt") not in (None, last_attempt)
            self._read_process(process, is_earlier=is_earlier)
        for sighting in self._wrappers_failures():
            evidence.tally.add(sighting)
        for kernel in run.get("kernels") or []:
            evidence.kernel = evidence.kernel or Kernel(str(kernel["name"]))
        evidence.wrappers_hosts = {host if run.get("is_on_one_node") else None}
        evidence.recorded, evidence.last_time = {self._outcome()}, from_epoch(run.get("ended"))
        if sign := _text(run.get("shared_output")):
            evidence.shared_logs = {self._path.removesuffix("run.json") + "output.log": sign}
        if before := run.get("earlier_failure"):
            evidence.earlier_causes = {(before["cause"], before["kind"], before["code"])}
        return evidence

    def _outcome(self) -> Outcome:
        if any(self._run.get(key) for key in ("hang", "signal", "exit_code")):
            return Outcome.failed
        return Outcome.finished if self._run.get("exit_code") == 0 else Outcome.cut_off

    def _seen(
        self, meaning: Meaning, text: str, time: object, writer: Writer | None = None
    ) -> Sighting:
        writer = writer or Writer(host=_text(self._run.get("host")))
        sighting = seen_in(self._logs.record(text, writer, self._path, time), meaning)
        return evolve(sighting, certainty=Certainty.recorded)

    def _wrappers_failures(self) -> Iterator[Sighting]:
        run = self._run
        code, signal, ended = run.get("exit_code"), run.get("signal"), run.get("ended")
        if problem := run.get("start_error"):
            summary = f"The job did not start: {problem}."
            yield self._seen(Meaning(Cause.setup, Standing.FATAL, summary), str(problem), ended)
        elif hang := run.get("hang"):
            summary = f"The job printed nothing for {hang['silent_for']:.0f} s."
            silence = self._seen(Meaning(Cause.hang, Standing.SYMPTOM, summary), "", hang["time"])
            yield evolve(silence, location=_place_with_no_ranks(run.get("processes") or []))
        elif code != 0:
            for each in run.get("received") or []:
                if each["signal"] in (*_STOPS, signal):
                    stop = meanings.of_signal(each["signal"], is_told_to_stop=True)
                    yield self._seen(stop, f"received {each['signal']}", each["time"])
            if signal:  # with none from outside, the command raised it or was sent it alone
                yield self._seen(_of_death(signal), f"ended by {signal}", ended)
            elif code is not None:  # it only repeats an ending, of which the log says more
                ending = self._seen(meanings.of_exit_code(int(code)), f"exit code {code}", ended)
                yield evolve(ending, certainty=Certainty.stated)

    def _read_process(self, process: dict[str, Any], *, is_earlier: bool) -> None:
        evidence, pid = self._evidence, process.get("pid")
        pid = pid if isinstance(pid, int) else None
        writer = Writer(as_rank(process.get("rank")), _text(process.get("host")), pid)
        ending = self._ending_of(process, writer)
        if is_earlier:
            if ending:
                evidence.tally.add(ending, Fate.earlier_attempt)
        elif process.get("outlived"):
            if ending and process.get("role") == "main":
                evidence.outlived.add(identity_of(ending))
        else:
            evidence.pids |= {pid} if pid else set()
            evidence.has_lost_a_rank |= bool(process.get("vanished"))
            self._note_rank(process, writer, has_ended=ending is not None)
            if ending and self._may_have_ended_the_job(process):
                evidence.tally.add(ending)
                collectives.note_waiting(ending, evidence.waits)

    def _may_have_ended_the_job(self, process: dict[str, Any]) -> bool:
        """A script may go on from a program's exception. Where it did not, the log has it too."""
        if process.get("role") != "main" or not process.get("exception"):
            return True
        code, ended = self._run.get("exit_code"), self._run.get("ended")
        is_last = ended is None or ended - (process.get("time") or ended) < _LONGEST_ENDING
        return is_last and code in (None, 1)

    def _ending_of(self, process: dict[str, Any], writer: Writer) -> Sighting | None:
        time, place = process.get("time"), _location(process.get("where"))
        if not (exception := process.get("exception")):
            if not (signal := process.get("signal")):
                return None
            ending = self._seen(_of_death(signal, place), f"ended by {signal}", time, writer)
            return evolve(ending, location=place)
        if str(exception["type"]).startswith("ray."):  # it began in a task, on any node
            writer = writer._replace(host=None)
        found = self._logs.read_exception(exception, writer, self._path)
        self._evidence.waits.absorb(found.waits)
        ending = most_telling_of(found)
        ending.record = evolve(ending.record, number=0, given_time=from_epoch(time))
        # A worker's traceback, quoted in the message, goes deeper than this process's own.
        ending.location = ending.location if ending.is_in_users_code else place or ending.location
        is_launchers = process.get("role") == "launcher"
        ending.certainty = Certainty.stated if is_launchers else Certainty.recorded
        return ending

    def _note_rank(self, process: dict[str, Any], writer: Writer, *, has_ended: bool) -> None:
        if writer.rank is None:
            return
        waits, bit, stack = self._evidence.waits, 1 << writer.rank, process.get("stack") or []
        waits.known_ranks |= bit
        if writer.host:
            self._evidence.hosts[writer.rank] = writer.host
        is_a_rank = process.get("role") in ("rank", "main")
        if has_ended or not (is_a_rank and process.get("stack_reason")):
            return
        frames = hash(tuple((each.get("file"), each.get("line")) for each in stack))
        where, is_waiting = _text(process.get("where")), bool(process.get("in_collective"))
        note(waits.stacks, Stack(frames, where, is_waiting), bit)
        calls = [each for each in stack if str(each.get("file")).endswith(collectives.FILE)]
        if is_waiting and calls:
            waits.note_waiting(Collective(str(calls[-1]["function"])), bit)


def _of_death(signal: object, place: Location | None = None) -> Meaning:
    """A Python process has left its stack, so one that left none gains nothing by faulthandler."""
    meaning = meanings.of_signal(str(signal))
    if meaning.rule != "SIGSEGV":
        return meaning
    hint = "The whole Python stack is in run.json." if place else "A core dump shows where."
    return meaning._replace(hint=hint)


def _place_with_no_ranks(processes: list[dict[str, Any]]) -> Location | None:
    """Where a job that has no ranks to compare was stuck."""
    stuck = [each for each in processes if each.get("stack_reason") == "hang"]
    if any(each.get("rank") is not None for each in stuck):
        return None
    # A driver that waits for a task says less than the task does.
    tasks = [each for each in stuck if each.get("runs_task") and not each.get("awaits_task")]
    mains = [each for each in stuck if each.get("role") == "main"]
    return next((_location(each.get("where")) for each in tasks or mains), None)


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _location(where: object) -> Location | None:
    found = _WHERE.fullmatch(_text(where) or "")
    return Location(found[1], int(found[2]), found[3]) if found else None
