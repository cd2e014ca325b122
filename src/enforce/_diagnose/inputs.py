"""Handing each of a job's files to its reader, and putting together what they tell."""

import re
from collections.abc import Callable, Iterator, Sequence

from enforce._diagnose import other_jobs
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.findings import Finding, identity_of
from enforce._diagnose.flight_records import read_flight_record
from enforce._diagnose.logs import Logs
from enforce._diagnose.run_records import RUN_RECORD, read_run_record
from enforce._diagnose.timeline import Timeline
from enforce._logs import documents
from enforce._logs.paths import Input, find_inputs, size_of, why_skipped
from enforce._logs.records import Writer
from enforce._logs.text import decoded, refuse_binary, text_blocks
from enforce._logs.unpacking import Chunks, Unpacker, peek
from enforce._logs.writers import writer_of_file

OnRead = Callable[[int, int], None]  # takes the bytes just read, and the size of all the inputs

# torchrun keeps a folder for each attempt, and each node counts its own.
_ATTEMPT_IN_PATH = re.compile(r"(.*)\battempt_(\d{1,9})/")
# A wrapper's copy of the output names its node, if it is one of many, and the files it read back.
_HEADING = re.compile(rb"\[enforce run: the output of (?:node (\S+)|the job)( .+|)\]\r?\n")


class Inputs:
    """Those of one job."""

    def __init__(self, logs: Logs, encoding: str | None) -> None:
        self._logs, self._encoding = logs, encoding
        self.unread: dict[Input, str] = {}
        self.set_aside: dict[Input, str] = {}
        self.read: dict[Input, Evidence] = {}
        self._no_logs: dict[Input, str] = {}
        self.watch_files: dict[Input, bytes] = {}
        self._copies: dict[bytes, list[tuple[str | None, Evidence]]] = {}  # by the file read back

    def gather(self, paths: Sequence[str], on_read: OnRead) -> Evidence:
        inputs = find_inputs(paths, self.unread.__setitem__, self.set_aside.__setitem__)
        total = sum(map(size_of, inputs))
        self._unpacker = Unpacker(self._read, self.unread.__setitem__, lambda n: on_read(n, total))
        for each in inputs:
            self._unpacker.open(each)
        if not self.read:
            self.unread |= self._no_logs
        for each, why in (other_jobs.among(self.read) | other_jobs.mixed_with(self.read)).items():
            self.set_aside[each] = why
            del self.read[each]
        for copies in self._copies.values():
            self._as_one_file(copies)
        return self._of_the_last_attempts()

    def _as_one_file(self, copies: list[tuple[str | None, Evidence]]) -> None:
        """Each wrapper read the others' lines too, so a line has only the host that it states."""
        alike: dict[object, Finding] = {}
        for node, finding in ((node, each) for node, copy in copies for each in copy.tally):
            if (first := finding.first).host is node and any(other != node for other, _ in copies):
                first.host = None  # by `is`, since a line that states this host has its own string
            counted = alike.setdefault((identity_of(first), first.host, finding.fate), finding)
            finding.lines, counted.lines = 0, max(counted.lines, finding.lines)

    def _of_the_last_attempts(self) -> Evidence:
        whole = Evidence()
        attempts = {each: _ATTEMPT_IN_PATH.match(each.path) for each in self.read}
        last: dict[str, int] = {}
        for found in filter(None, attempts.values()):
            last[found[1]] = max(last.get(found[1], 0), int(found[2]))
        for each, evidence in self.read.items():
            if (attempt := attempts[each]) and int(attempt[2]) < last[attempt[1]]:
                whole.absorb_earlier_attempt(evidence)
            else:
                whole.absorb(evidence)
        return whole

    def _read(self, source: Input, chunks: Chunks) -> None:
        head, chunks = peek(chunks)
        if not source.is_named and (why := why_skipped(source.path.rpartition("/")[2])):
            self.set_aside[source] = why
        elif documents.PICKLED_DICT.match(head):
            position = self._logs.record("", Writer(), source.path, None).position
            unpickled = documents.unpickled(chunks)
            self.read[source] = read_flight_record(unpickled, source.path, position)
        elif documents.VERDICT.match(head):
            refused = self.unread if source.is_named else self._no_logs
            refused[source] = "this is a verdict of enforce's, and not a log"
        elif RUN_RECORD.match(head):
            self.read[source] = read_run_record(documents.whole(chunks), source.path, self._logs)
        elif documents.WATCH_RECORD.match(head):
            self.watch_files[source] = documents.whole(chunks)
        else:
            self._read_log(source, *peek(decoded(chunks, self._encoding)))

    def _read_log(self, source: Input, head: bytes, chunks: Chunks) -> None:
        writer = writer_of_file(source.path)
        if heading := _HEADING.match(head):  # so it is a log, whatever data the job printed
            writer = Writer(host=(heading[1] or b"").decode(errors="replace") or None)
        elif documents.NOTEBOOK.match(head):
            chunks = documents.notebook_outputs(chunks)
        elif documents.ARRAY.match(head):
            chunks = documents.array_items(chunks)
        else:
            refuse_binary(head)
        timeline = self._logs.timeline(source.path, writer)
        timeline.evidence.report_files = {source.path} if heading else set()
        for file in re.findall(rb"file \w+", heading[2]) if heading else ():
            self._copies.setdefault(file, []).append((writer.host, timeline.evidence))
        try:
            timeline.read(self._charged(text_blocks(chunks), timeline))
        finally:
            if timeline.has_text or documents.NOTEBOOK.match(head):
                self.read[source] = timeline.evidence
            else:
                self._no_logs[source] = "it holds no text"

    def _charged(self, blocks: Iterator[bytes], timeline: Timeline) -> Iterator[bytes]:
        for block in blocks:
            self._unpacker.charge(timeline.failures_read)
            timeline.failures_read = 0
            yield block
