"""An exception as `enforce run` recorded it, with its message or with only what that meant."""

from typing import Any

from enforce._base.taxonomy import Kind
from enforce._classify.causes import Action, Cause, Standing
from enforce._triage import failures
from enforce._triage.clock import from_epoch
from enforce._triage.conclusions import conclude
from enforce._triage.events import Event, Failure, Footing, Line, Writer
from enforce._triage.evidence import Evidence
from enforce._triage.ranking import rank
from enforce._triage.readers.logs import LogReader

_KEPT_BACK = "The job did not print this error's message where enforce could see it."


class ExceptionReader:
    def __init__(self, logs: LogReader, path: str) -> None:
        self._logs, self._path = logs, path

    def read(self, exception: dict[str, Any], writer: Writer, time: object) -> Evidence:
        """Its traceback is read as a log is, so that both give the same failure."""
        name, message = str(exception["type"]), str(exception.get("message") or "")
        traceback, withheld = exception.get("traceback"), exception.get("withheld")
        if withheld is not None:
            traceback, message = None, withheld.get("status") or ""
            if not message:
                return self._only(_of_meaning(name, withheld), name, writer, time)
        text = traceback if traceback and isinstance(traceback, str) else f"{name}: {message}"
        self._logs.begin(self._path, writer)
        self._logs.read([text.encode(errors="replace") + b"\n"])
        found = self._logs.finish()
        if any(finding.first.footing > Footing.PRINTED for finding in found.tally):
            return found
        message = self._logs.masker.in_text(message)
        return self._only(failures.of_exception(name, message), f"{name}: {message}", writer, time)

    def meaning_of(self, exception: dict[str, Any]) -> dict[str, Any]:
        """All that a verdict needs of it, in words of ours alone."""
        found = self.read(exception, Writer(), None)
        finding = rank(list(found.tally)).findings[0]
        failure, conclusion = finding.failure, conclude(finding, found)
        return {
            "status": conclusion.error and conclusion.error.status_name,
            "kind": failure.kind,
            "cause": failure.cause,
            "standing": failure.standing.name.lower(),
            "action": conclusion.action,
        }

    def _only(self, failure: Failure, text: str, writer: Writer, time: object) -> Evidence:
        self._logs.position += 1
        line = Line(text, writer, self._path, 0, self._logs.position, from_epoch(time))
        found = Evidence()
        found.tally.add(Event.of_writer(failure, line, Footing.RAISED))
        return found


def _of_meaning(name: str, meaning: dict[str, Any]) -> Failure:
    if not meaning:
        return Failure(name, Cause.unknown, Standing.WRAPPER, name, _KEPT_BACK)
    return Failure(
        f"{name} {meaning['cause']} {meaning['kind']}",
        Cause(meaning["cause"]),
        Standing[meaning["standing"].upper()],
        name,
        _KEPT_BACK,
        Action(meaning["action"]),
        meaning["kind"] and Kind(meaning["kind"]),
    )
