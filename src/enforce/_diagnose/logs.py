"""Reading text, be it a log or a recorded exception, with one set of rules."""

from collections.abc import Iterable, Sequence
from typing import Any

from enforce._base.secrets import Masker
from enforce._base.taxonomy import Kind
from enforce._diagnose import meanings
from enforce._diagnose.actions import action_for
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.findings import Fate
from enforce._diagnose.sightings import Certainty, Sighting, seen_in
from enforce._diagnose.timeline import WATCHED, Timeline
from enforce._logs.clock import from_epoch
from enforce._logs.reader import LogReader
from enforce._logs.records import Form, Record, Writer
from enforce._match.causes import Action, Cause, Standing
from enforce._match.matcher import Matcher
from enforce._match.matches import Meaning
from enforce._match.rule_files import load_rules

_KEPT_BACK = "The job did not print this error's message where enforce could see it."


class Logs:
    """Costly to make, so one serves many jobs. Raises RuleError for a bad rule file."""

    def __init__(self, rule_files: Sequence[str] = ()) -> None:
        self._matcher = Matcher(load_rules(rule_files, jobs=True), watch=WATCHED)
        self._masker = Masker()
        self._log = LogReader(self._matcher.select, "", Writer())

    def timeline(self, path: str, writer: Writer) -> Timeline:
        self._log = LogReader(self._matcher.select, path, writer, self._log.position + 1)
        return Timeline(self._matcher, self._masker, self._log)

    def record(self, text: str, writer: Writer, path: str, time: object) -> Record:
        """For what is no line of a file."""
        self._log.position += 1
        text = self._masker.in_text(text)
        return Record(text, writer, path, 0, self._log.position, given_time=from_epoch(time))

    def read_exception(self, exception: dict[str, Any], writer: Writer, path: str) -> Evidence:
        """One that `enforce run` recorded. It is read as its print is, so both are one failure."""
        name, message = str(exception["type"]), str(exception.get("message") or "")
        traceback, withheld = exception.get("traceback"), exception.get("withheld")
        if withheld is not None:
            traceback, message = None, withheld.get("status") or ""
        texts: Iterable[object] = (traceback, f"{name}: {message}")
        for text in texts if withheld is None or message else ():
            if text and isinstance(text, str):
                timeline = self.timeline(path, writer)
                timeline.read([text.encode(errors="replace") + b"\n"])
                if any(each.first.record.exception for each in timeline.evidence.tally):
                    return Evidence(timeline.evidence.tally, timeline.evidence.waits)
        record = self.record(f"{name}: {message}" if message else name, writer, path, None)
        record.form, record.exception = Form.raised, name
        meaning = meanings.of_exception(name, self._masker.in_text(message))
        found = Evidence()
        found.tally.add(seen_in(record, meaning if withheld is None else _kept(name, withheld)))
        return found

    def meaning_of(self, exception: dict[str, Any]) -> dict[str, Any]:
        """All that a verdict needs of an exception, in words of ours alone."""
        sighting = most_telling_of(self.read_exception(exception, Writer(), ""))
        meaning = sighting.meaning
        sighting.certainty = Certainty.recorded
        return {
            "status": meaning.status_name,
            "kind": meaning.kind,
            "cause": meaning.cause,
            "standing": meaning.standing.name.lower(),
            "action": action_for(sighting, Evidence()),
        }


def most_telling_of(exception: Evidence) -> Sighting:
    findings = sorted(exception.tally, key=lambda each: each.fate is not Fate.stands)
    return max(findings, key=lambda each: (each.first.certainty, each.first.precedence)).first


def _kept(name: str, meaning: dict[str, Any]) -> Meaning:
    if not meaning:
        return meanings.JOB_FAILED._replace(summary=name, hint=_KEPT_BACK)
    cause, standing = Cause(meaning["cause"]), Standing[meaning["standing"].upper()]
    kind = meaning["kind"] and Kind(meaning["kind"])
    # Any other action turns on more than the exception.
    is_settled = meaning["action"] in ("resize", "fix") and kind is not Kind.kernel_fault
    action = Action(meaning["action"]) if is_settled else None
    return Meaning(cause, standing, name, _KEPT_BACK, kind, action=action)
