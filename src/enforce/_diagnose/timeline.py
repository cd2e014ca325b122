"""Following one log from record to record: its attempts, and the failures that its job outlived."""

import re
from collections.abc import Hashable, Iterable
from typing import TypeVar

from attrs import evolve

from enforce._base.secrets import Masker
from enforce._diagnose import collectives, kernels, output, torchrun
from enforce._diagnose.aftermath import BUFFERS_OF_A_JOB, Aftermath
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.findings import Fate, Finding
from enforce._diagnose.meanings import UNKNOWN_WORDS
from enforce._diagnose.sightings import Sighting, is_an_error, most_telling, sighting_of
from enforce._diagnose.waits import Waits
from enforce._logs import reader
from enforce._logs.records import Form, Record, Writer
from enforce._match.causes import Cause, Ends
from enforce._match.matcher import Matcher
from enforce._match.matches import Basis, Match
from enforce._match.precedence import Precedence

_RESTART = "will restart worker group"
_FINISHED = (
    r"worker group successfully finished|Process \d+ exits successfully"  # torchrun, DeepSpeed
    r"|State[:=] ?COMPLETED\b|^Successfully completed\.|Exit[ _]?[Ss]tatus ?[:=] +0\b"  # schedulers
)
_FACTS = (_RESTART, _FINISHED, kernels.WATCH, torchrun.WATCH, collectives.WATCH)
WATCHED = (*reader.WATCHED, *_FACTS)

_HAS_FACTS = re.compile("|".join(_FACTS))
_LAUNCHER_PID = re.compile(r"\d\d:\d\d:\d\d\.\d+ +(\d+) \S*api\.py:\d+\]")
_MOST_REMEMBERED = 2**15
_MOST_ROWS = 8
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Timeline:
    def __init__(self, matcher: Matcher, masker: Masker, log: reader.LogReader) -> None:
        self._matcher, self._masker, self._log = matcher, masker, log
        self.evidence = Evidence()
        self.failures_read = 0
        self._aftermath = Aftermath()
        self._summary, self._kernels = torchrun.Summary(), kernels.KernelNames()
        self._has_facts: dict[str, bool] = {}
        self._repeats: dict[Hashable, Finding] = {}
        self._exceptions: dict[Record, tuple[Sighting, Finding]] = {}
        self._own_messages: dict[Writer, Sighting] = {}
        self._bursts: dict[Finding, int] = {}  # of those that were outlived
        self._launchers: dict[Hashable, int] = {}  # where each last said that a worker had ended
        self._lead = b""  # what came before the last burst of failures
        self._last: Record | None = None

    @property
    def has_text(self) -> bool:
        return bool(self._last or self._log.text_before().strip())

    def read(self, blocks: Iterable[bytes]) -> None:
        log, start = self._log, self._log.position
        log.wants_every_line = True
        try:
            for record in log.records(blocks):
                self._read_record(record)
                self._last = record if record.text.strip() else self._last
                log.wants_every_line = self._aftermath.wants_every_line
        finally:
            self._finish(log.position - start)

    def _read_record(self, record: Record) -> None:
        if record.form is Form.row and (own := self._own_messages.get(record.writer)):
            if own.rows is not None and len(own.rows) < _MOST_ROWS:
                own.rows.append(self._masker.in_text(record.text))
            return
        if self._reads_facts(record):
            return
        match = self._matcher.match(record)
        is_reported = match and match.basis is not Basis.mention
        if (
            is_reported
            or record.exception
            or record.form is Form.cut_traceback
            or is_an_error(record)
        ):
            self.failures_read += 1
            if self._read_failure(record, match if is_reported else None):
                return
        if record.form is not Form.kernels:
            self._go_on(record)

    def _reads_facts(self, record: Record) -> bool:
        """Gives whether the record holds nothing else."""
        if (has_facts := self._has_facts.get(record.shape)) is None:
            has_facts = bool(_HAS_FACTS.search(record.text) or "xit" in record.text)
            _remember(self._has_facts, record.shape[: reader.READ_WHOLE], has_facts)
        if not has_facts:
            return False
        record, evidence = self._masked(record), self.evidence
        self._kernels.read(record.text, evidence)
        collectives.read(record, evidence.waits)
        if _RESTART in record.text:
            self._close_attempt(record.position)
        elif re.search(_FINISHED, record.text):
            evidence.has_finished = True
        is_a_row, ending = self._summary.read(record, evidence)
        if ending:
            self._add(ending)
        return is_a_row

    def _masked(self, record: Record) -> Record:
        text = self._masker.in_text(record.text)
        frames = tuple(
            each._replace(file=self._masker.in_text(each.file)) for each in record.frames
        )
        is_clean = text == record.text and frames == record.frames
        return record if is_clean else evolve(record, text=text, frames=frames)

    def _read_failure(self, record: Record, match: Match | None) -> bool:
        likeness = None
        if not (record.frames or record.linked or (match and match.meaning.ends)):
            groups = match.groups if match else {}
            told = groups.get("rank") if "summary" in groups else tuple(groups.values())
            likeness = record.shape, record.writer, record.level, match and match.meaning, told
            if self._counts_as_a_repeat(self._repeats.get(likeness), record):
                return True
        # Here, before any part of the line is cut out to be quoted.
        masked = self._masked(record)
        if masked is not record:
            match = self._matcher.match(masked)
        sighting = sighting_of(masked, match, self._matcher)
        if sighting is None or self._is_told_already(sighting):
            return False
        if sighting.is_handled:
            self._go_on(record)
        finding = self._add(self._with_its_chain(sighting, record), record)
        if likeness:
            _remember(self._repeats, likeness, finding)
        return True

    def _counts_as_a_repeat(self, finding: Finding | None, record: Record) -> bool:
        """The short way for a flood, whose lines would each come to the same finding."""
        if finding is None:
            return False
        if finding.fate is not Fate.stands:
            self._go_on(record)
        elif record.form is not Form.kernels:
            self._aftermath.see_again(finding)
        finding.lines += finding.last.number != record.number
        finding.last = record
        return True

    def _is_told_already(self, sighting: Sighting) -> bool:
        """A program that reports an exception in its own words has caught it."""
        record = sighting.record
        if sighting.meaning is not UNKNOWN_WORDS or record.linked is None:
            return False
        message = record.linked.message.partition(": ")[2].strip()
        if is_told := bool(message) and message in record.text:
            self._aftermath.count_a_line()
        return is_told

    def _with_its_chain(self, sighting: Sighting, record: Record) -> Sighting:
        """A chain of exceptions is one failure."""
        linked = self._exceptions.get(record.linked) if record.linked else None
        best = linked and most_telling(linked[0], sighting)
        if not (linked and best):
            return sighting
        self.evidence.tally.withdraw(linked[1])
        if linked[1].lines <= 0:
            self._aftermath.standing.pop(linked[1], None)
            self._bursts.pop(linked[1], None)
        self._repeats.clear()
        return best

    def _add(self, sighting: Sighting, record: Record | None = None) -> Finding:
        evidence = self.evidence
        if sighting.rows is not None:
            _remember(self._own_messages, sighting.record.writer, sighting)
        is_workers_ending = bool(sighting.match and "local_rank" in sighting.match.groups)
        if is_workers_ending:
            self._note_launcher(sighting.record)
        finding = evidence.tally.add(
            sighting, Fate.outlived if sighting.is_handled else Fate.stands
        )
        if record and record.exception:
            _remember(self._exceptions, record, (sighting, finding))
        elif record and record.linked and sighting.record.form is record.linked.form:
            self._exceptions[record.linked] = sighting, finding
        if finding.fate is Fate.stands:
            note_facts(sighting, evidence)
            if sighting.record.form is not Form.kernels:
                self._watch(finding, sighting, is_workers_ending)
        return finding

    def _watch(self, finding: Finding, sighting: Sighting, is_workers_ending: bool) -> None:
        if not self._aftermath.standing:
            self._lead = self._log.text_before()
        self._aftermath.watch(finding, self._lead, is_an_ending=sighting.is_an_ending)
        if sighting.is_an_ending:
            self._aftermath.note_that_workers_are_gone(is_workers_ending)
            self.evidence.has_finished = False

    def _note_launcher(self, record: Record) -> None:
        """One that reports a second ending has restarted its workers since the first."""
        if pid := _LAUNCHER_PID.search(record.text):
            launcher = record.writer, pid[1]
            if launcher in self._launchers:
                self._close_attempt(self._launchers[launcher])
            _remember(self._launchers, launcher, record.position)

    def _go_on(self, record: Record) -> None:
        for finding, burst in self._aftermath.outlived_by(record):
            self._repeats.clear()
            self._bursts[self.evidence.tally.settle(finding, Fate.outlived)] = burst
            if finding.first.meaning.ends is Ends.job:
                self._forget_the_attempt()

    def _close_attempt(self, until: int) -> None:
        tally = self.evidence.tally
        for finding in tally:
            is_an_ending = finding.fate is Fate.stands or finding.first.is_an_ending
            if is_an_ending and finding.first.record.position <= until < finding.last.position:
                tally.merge(evolve(finding, fate=Fate.earlier_attempt, lines=0))
            elif is_an_ending and finding.last.position <= until:
                self._aftermath.standing.pop(finding, None)
                tally.settle(finding, Fate.earlier_attempt)
        self._bursts = {each: n for each, n in self._bursts.items() if each.last.position > until}
        self._repeats.clear()
        if not self._aftermath.standing:
            self._forget_the_attempt()

    def _forget_the_attempt(self) -> None:
        evidence = self.evidence
        evidence.waits, evidence.failed_hosts = Waits(), set()
        evidence.first_to_end = evidence.kernel = None

    def _finish(self, size: int) -> None:
        evidence, tail = self.evidence, self._log.text_before()
        lines, lead = output.lines_of(tail), output.lines_of(self._lead)
        evidence.has_worked = output.shows_work(lead) or output.shows_work(lines)
        evidence.is_work_done = output.says_its_work_is_done(lead)
        evidence.cut = output.sign_of_a_cut(tail, lines, size)
        is_kernels = any(each.first.record.form is Form.kernels for each in evidence.tally)
        is_kernels &= all(each.first.record.form is Form.kernels for each in evidence.tally)
        if self._last and not is_kernels and self._last.form is not Form.kernels:
            evidence.is_a_jobs, evidence.last_line = True, self._masked(self._last)
            evidence.last_time = output.last_time_in(lines) or output.last_time_in(lead)
        self._mark_the_last_errors()

    def _mark_the_last_errors(self) -> None:
        reach = self._log.position - BUFFERS_OF_A_JOB
        near = {each: n for each, n in self._bursts.items() if each.last.position > reach}
        telling = [
            burst
            for each, burst in near.items()
            if each.first.precedence > Precedence.SAYS_ONLY_THAT_IT_FAILED
        ]
        last = max(telling or near.values(), default=0)
        for finding, burst in near.items():
            finding.may_yet_stand = (
                burst == last and finding.first.meaning.cause is not Cause.stopped
            )


def note_facts(sighting: Sighting, evidence: Evidence) -> None:
    """What a failure says of others: the ranks that it waited for, its kernel and its node."""
    kernels.note_named(sighting, evidence)
    collectives.note_waiting(sighting, evidence.waits)
    if sighting.meaning.ends is Ends.job and sighting.host and "[" not in sighting.host:
        if sighting.meaning.cause not in (Cause.stopped, Cause.killed):
            evidence.failed_hosts.add(sighting.host)


def _remember(known: dict[_Key, _Value], key: _Key, value: _Value) -> None:
    if len(known) >= _MOST_REMEMBERED:
        known.clear()
    known[key] = value
