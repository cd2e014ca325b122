"""Handing each input to its reader, and putting together what they find."""

import re
from collections.abc import Callable, Sequence

from enforce._classify.rule_files import Rule
from enforce._triage.events import Line
from enforce._triage.evidence import Evidence
from enforce._triage.inputs import documents
from enforce._triage.inputs.paths import Input
from enforce._triage.inputs.text import decoded, text_blocks
from enforce._triage.inputs.unpacking import Chunks, Unpacker, peek
from enforce._triage.outcome import Outcome
from enforce._triage.readers import last_words
from enforce._triage.readers.flight_records import read_flight_record
from enforce._triage.readers.logs import LogReader
from enforce._triage.readers.run_records import (
    OUTPUT_HEADING,
    RUN_RECORD,
    host_of_output,
    read_run_record,
)
from enforce._triage.readers.writers import writer_of_file

# torchrun keeps a folder for each attempt, and each node counts its own.
_ATTEMPT_IN_PATH = re.compile(r"(.*)\battempt_(\d{1,9})/")


class Gathering:
    def __init__(self, rules: list[Rule], encoding: str | None, unread: dict[Input, str]) -> None:
        self._logs, self._encoding, self._unread = LogReader(rules), encoding, unread
        self._evidence = Evidence()
        self._last_attempts: dict[str, tuple[int, Evidence]] = {}
        self._verdicts: list[Input] = []
        self._outcomes: set[Outcome] = set()
        self.report_files: set[str] = set()
        self._rules = rules
        self._last_lines: list[Line] = []
        self.inputs_read = 0

    def gather(self, inputs: Sequence[Input], on_read: Callable[[int], None]) -> Evidence:
        unpacker = Unpacker(self._read, self._unread.__setitem__, on_read)
        for each in inputs:
            unpacker.open(each)
        for each in self._verdicts:
            if each.is_named or not self.inputs_read:
                self._unread[each] = "this is a verdict of enforce's, and not a log"
        for _, evidence in self._last_attempts.values():
            self._evidence.absorb(evidence)
        if all(finding.was_recovered for finding in self._evidence.tally):
            self._heed_last_words()
        if self.recorded_outcome is Outcome.finished:
            outlived, self._evidence = self._evidence, Evidence()
            self._evidence.absorb_earlier_attempt(outlived)
        return self._evidence

    @property
    def recorded_outcome(self) -> Outcome:
        """By the records of `enforce run`. One node that failed has failed the job."""
        by_weight = (Outcome.failed, Outcome.cut_off, Outcome.finished)
        return next((each for each in by_weight if each in self._outcomes), Outcome.unknown)

    def _heed_last_words(self) -> None:
        event = last_words.read_last_words(self._last_lines, self._rules)
        known = {each.first.line.text.strip() for each in self._evidence.tally}
        if event and event.line.text.strip() not in known:
            self._evidence.tally.add(event)

    def _read(self, source: Input, chunks: Chunks) -> None:
        head, chunks = peek(chunks)
        if documents.PICKLED_DICT.match(head):
            self._logs.position += 1
            dump = documents.unpickled(chunks)
            self._keep(source, read_flight_record(dump, source.path, self._logs.position))
        elif documents.VERDICT.match(head):
            self._verdicts.append(source)
            return
        elif RUN_RECORD.match(head):
            evidence, outcome = read_run_record(documents.whole(chunks), source.path, self._logs)
            self._keep(source, evidence)
            self._outcomes.add(outcome)
            self.report_files.add(source.path)
        else:
            head, chunks = peek(decoded(chunks, self._encoding))
            if documents.NOTEBOOK.match(head):
                chunks = documents.notebook_outputs(chunks)
            self._read_log(source, chunks, head)
        self.inputs_read += 1

    def _read_log(self, source: Input, chunks: Chunks, head: bytes) -> None:
        host, is_a_log = host_of_output(head), OUTPUT_HEADING.match(head) is not None
        if is_a_log:
            self.report_files.add(source.path)
        self._logs.begin(source.path, writer_of_file(source.path)._replace(host=host))
        try:
            self._logs.read(text_blocks(chunks, may_hold_data=is_a_log))
        finally:
            self._keep(source, self._logs.finish())
        self._last_lines = self._logs.last_lines(last_words.LINES_LOOKED_AT) or self._last_lines

    def _keep(self, source: Input, evidence: Evidence) -> None:
        in_path = _ATTEMPT_IN_PATH.match(source.path)
        if in_path is None:
            self._evidence.absorb(evidence)
            return
        node, attempt = in_path[1], int(in_path[2])
        last, kept = self._last_attempts.setdefault(node, (attempt, Evidence()))
        if attempt == last:
            kept.absorb(evidence)
        elif attempt < last:
            self._evidence.absorb_earlier_attempt(evidence)
        else:
            self._evidence.absorb_earlier_attempt(kept)
            self._last_attempts[node] = attempt, evidence
