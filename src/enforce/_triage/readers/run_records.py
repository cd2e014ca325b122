"""The record that `enforce run` leaves of one wrapper and its processes. Its times are exact."""

import json
import re
from collections.abc import Iterator
from typing import Any

from enforce._classify.causes import Cause, Standing
from enforce._errors import Location
from enforce._triage import failures
from enforce._triage.clock import from_epoch
from enforce._triage.events import Attribution, Event, Failure, Footing, Line, Writer
from enforce._triage.evidence import Collective, Evidence, Kernel, Stack
from enforce._triage.inputs.paths import UnreadableError
from enforce._triage.outcome import Outcome
from enforce._triage.ranks import as_rank
from enforce._triage.readers.logs import LogReader
from enforce._triage.readers.recorded_exceptions import ExceptionReader

RUN_RECORD = re.compile(rb'\s*\{\s*"format":\s*\d+,\s*"record":\s*"enforce run"')
OUTPUT_HEADING = re.compile(rb"\[enforce run: the output of (?:node (\S{1,255})|the job)\]\r?\n")

_FORMAT = 1
_LIBRARY = re.compile(r"-packages/|/lib(?:64)?/python\d")
_WHERE = re.compile(r"(.+):(\d{1,9}) in (.+)")
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
_COLLECTIVES_FILE = "distributed_c10d.py"


def host_of_output(head: bytes) -> str | None:
    """A wrapper that is one of many heads its copy of the output with its node's name."""
    found = OUTPUT_HEADING.match(head)
    return found[1].decode(errors="replace") if found and found[1] else None


def read_run_record(content: bytes, path: str, logs: LogReader) -> tuple[Evidence, Outcome]:
    """The evidence, and how the command ended."""
    try:
        record = json.loads(content)
        if record["format"] > _FORMAT:
            raise UnreadableError("a newer release of enforce wrote this record")
        return _Run(record, path, logs).evidence(), _outcome_of(record)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableError("this record of enforce run is damaged or cut short") from None


def _outcome_of(record: dict[str, Any]) -> Outcome:
    if record.get("hang") or record.get("signal") or record.get("exit_code"):
        return Outcome.failed
    return Outcome.finished if record.get("exit_code") == 0 else Outcome.cut_off


class _Run:
    def __init__(self, record: dict[str, Any], path: str, logs: LogReader) -> None:
        self._record, self._path, self._logs = record, path, logs
        self._evidence = Evidence()
        self._exceptions = ExceptionReader(logs, path)

    def evidence(self) -> Evidence:
        evidence, record = self._evidence, self._record
        processes = record.get("processes") or []
        last_attempt = max((each.get("attempt") or 0 for each in processes), default=0)
        for process in processes:
            attempt = process.get("attempt")
            if attempt not in (None, last_attempt):
                continue
            if not process.get("outlived"):
                self._read_process(process)
            elif process.get("role") == "main" and (exception := process.get("exception")):
                found = self._exceptions.read(exception, Writer(), None)
                evidence.outlived |= {each.failure.identity for each in found.tally}
        for failure, text, time in self._wrappers_failures():
            line = self._line(text, Writer(host=_text(record.get("host"))), time)
            # A launcher's code only repeats a rank's ending, of which the log says more.
            footing = Footing.PRINTED if text.startswith("exit code") else Footing.RECORDED
            event = Event.of_writer(failure, line, footing)
            if failure.cause is Cause.hang:
                event.location = _place_with_no_ranks(processes)
            evidence.tally.add(event)
        for kernel in record.get("kernels") or []:
            evidence.kernel = evidence.kernel or Kernel(str(kernel["name"]))
        for finding in evidence.tally:
            finding.records = finding.count
        return evidence

    def _line(self, text: str, writer: Writer, time: object) -> Line:
        self._logs.position += 1
        return Line(text, writer, self._path, 0, self._logs.position, from_epoch(time))

    def _wrappers_failures(self) -> Iterator[tuple[Failure, str, object]]:
        record = self._record
        code, signal, ended = record.get("exit_code"), record.get("signal"), record.get("ended")
        if problem := record.get("start_error"):
            summary = f"The job did not start: {problem}."
            yield Failure("start", Cause.setup, Standing.FATAL, summary), str(problem), ended
            return
        if hang := record.get("hang"):
            summary = f"The job printed nothing for {hang['silent_for']:.0f} s."
            yield Failure("silence", Cause.hang, Standing.SYMPTOM, summary), "", hang["time"]
            return
        if code == 0:
            return
        for each in record.get("received") or []:
            if each["signal"] in (*_STOPS, signal):
                stop = failures.of_signal(each["signal"], is_told_to_stop=True)
                yield stop, f"received {each['signal']}", each["time"]
        if signal:
            # With no signal from outside, the command raised it or was sent it alone.
            yield _of_death(signal), f"ended by {signal}", ended
        elif code is not None:
            yield failures.of_exit_code(int(code)), f"exit code {code}", ended

    def _read_process(self, process: dict[str, Any]) -> None:
        evidence, role = self._evidence, process.get("role")
        pid = process.get("pid")
        writer = Writer(
            as_rank(process.get("rank")),
            _text(process.get("host")),
            pid if isinstance(pid, int) else None,
        )
        if writer.rank is not None:
            evidence.known_ranks |= 1 << writer.rank
            if writer.host:
                evidence.hosts[writer.rank] = writer.host
        time, stack = process.get("time"), process.get("stack") or []
        place = _location(process.get("where"))
        if exception := process.get("exception"):
            self._read_exception(exception, writer, time, place, is_launchers=role == "launcher")
        elif signal := process.get("signal"):
            line = self._line(f"ended by {signal}", writer, time)
            event = Event.of_writer(_of_death(signal, place), line, Footing.RECORDED)
            event.location = place
            evidence.tally.add(event)
        elif writer.rank is not None and role in ("rank", "main") and process.get("stack_reason"):
            frames = hash(tuple((each.get("file"), each.get("line")) for each in stack))
            where, waits = _text(process.get("where")), bool(process.get("in_collective"))
            evidence.note_stack(Stack(frames, where, waits), 1 << writer.rank)
            calls = [each for each in stack if str(each.get("file")).endswith(_COLLECTIVES_FILE)]
            if waits and calls:
                evidence.note_waiting(Collective(str(calls[-1]["function"])), 1 << writer.rank)

    def _read_exception(
        self,
        exception: dict[str, Any],
        writer: Writer,
        time: object,
        place: Location | None,
        *,
        is_launchers: bool,
    ) -> None:
        found = self._exceptions.read(exception, writer, time)
        for finding in found.tally:
            event = finding.first
            event.line = event.line._replace(number=0, time=from_epoch(time))
            # A worker's traceback, quoted in the message, goes deeper than this process's own.
            is_users = event.location and not _LIBRARY.search(event.location.file)
            event.location = event.location if is_users else place or event.location
            finding.was_recovered = False
            if not is_launchers:
                event.footing = Footing.RECORDED
            if event.attribution is Attribution.WROTE_THE_LINE and event.rank != writer.rank:
                event.host = None
        self._evidence.absorb(found)


def _of_death(signal: object, place: Location | None = None) -> Failure:
    """A Python process has left its stack, so one that left none gains nothing by faulthandler."""
    failure = failures.of_signal(str(signal))
    if failure.signal != "SIGSEGV":
        return failure
    hint = "The whole Python stack is in run.json." if place else "A core dump shows where."
    return failure._replace(hint=hint)


def _place_with_no_ranks(processes: list[dict[str, Any]]) -> Location | None:
    """Where a job that has no ranks to compare was stuck."""
    stuck = [each for each in processes if each.get("stack_reason") == "hang"]
    if any(each.get("rank") is not None for each in stuck):
        return None
    return next(
        (_location(each.get("where")) for each in stuck if each.get("role") == "main"), None
    )


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _location(where: object) -> Location | None:
    found = _WHERE.fullmatch(_text(where) or "")
    return Location(found[1], int(found[2]), found[3]) if found else None
