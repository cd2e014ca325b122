"""Following one log from record to record, and keeping what each tells."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

from attrs import evolve

from enforce._base.secrets import Masker
from enforce._diagnose import SIGNS, collectives, kernels, output, torchrun
from enforce._diagnose.attempts import Attempts
from enforce._diagnose.evidence import Evidence, Kernel
from enforce._diagnose.findings import Fate, Finding
from enforce._diagnose.sightings import Sighting, is_an_error, most_telling, sighting_of
from enforce._logs import reader
from enforce._logs.records import Form, Record, Writer
from enforce._match.causes import Cause, Ends
from enforce._match.matcher import Matcher
from enforce._match.matches import Basis, Match

_RESTART = "will restart worker group"
_FACTS = (
    _RESTART,
    SIGNS.source("finished"),
    kernels.WATCH,
    SIGNS.source("torchrun_row"),
    collectives.WATCH,
)
WATCHED = (*reader.WATCHED, *_FACTS)

_HAS_FACTS = re.compile("|".join(_FACTS))
_MOST_REMEMBERED = 2**15
_MOST_ROWS = 8


class Timeline:
    def __init__(self, matcher: Matcher, masker: Masker, log: reader.LogReader) -> None:
        self._matcher, self._masker, self._log = matcher, masker, log
        self.evidence = Evidence()
        self.failures_read = 0
        self.has_text = False
        self._attempts = Attempts(self.evidence, log.text_before)
        self._summary, self._kernels = torchrun.Summary(), kernels.KernelNames()
        self._has_facts: dict[int, bool] = {}
        self._repeats: dict[Hashable, tuple[Finding, bool]] = {}
        self._chains: dict[Record, tuple[Sighting, Finding]] = {}
        self._own_messages: dict[Writer, list[str]] = {}

    def read(self, blocks: Iterable[bytes]) -> None:
        log, start, aftermath = self._log, self._log.position, self._attempts.aftermath
        log.wants_every_line, last = True, None
        try:
            for record in log.records(blocks):
                if not (self._reads_facts(record) or self._reads_a_failure(record)):
                    self._attempts.go_on(record)
                last = last if record.text.isspace() else record
                log.wants_every_line = aftermath.wants_every_line
        finally:
            self._finish(last, log.position - start)

    def _reads_facts(self, record: Record) -> bool:
        """Gives whether the record holds nothing else."""
        if record.form is Form.row and (rows := self._own_messages.get(record.writer)) is not None:
            rows += [self._masker.in_text(record.text)] * (len(rows) < _MOST_ROWS)
            return True
        if (has_facts := self._has_facts.get(hash(record.shape))) is None:
            has_facts = _HAS_FACTS.search(record.text) is not None
            _remember(self._has_facts, hash(record.shape), has_facts)
        if not has_facts:
            return False
        record, evidence = self._masked(record), self.evidence
        self._kernels.read(record.text, evidence)
        collectives.read(record, evidence.waits)
        if _RESTART in record.text:
            self._attempts.close(until=record.position)
        evidence.has_finished |= SIGNS["finished"].search(record.text) is not None
        is_a_row, ending = self._summary.read(record, evidence)
        if ending:
            self._add(ending)
        return is_a_row

    def _masked(self, record: Record) -> Record:
        mask = self._masker.in_text
        frames = tuple(each._replace(file=mask(each.file)) for each in record.frames)
        if (text := mask(record.text)) == record.text and frames == record.frames:
            return record
        return evolve(record, text=text, frames=frames)

    def _reads_a_failure(self, record: Record) -> bool:
        match = self._matcher.match(record)
        match = None if match and match.basis is Basis.mention else match
        if not (match or is_an_error(record)):
            return record.form is Form.kernels  # which is no output of the job's
        self.failures_read += 1
        likeness = _likeness(record, match)
        if likeness in self._repeats and self._counts_again(record, *self._repeats[likeness]):
            return True
        # Here, before any part of the line is cut out to be quoted.
        if (masked := self._masked(record)) is not record:
            match = match and self._matcher.match(masked)
        if (sighting := sighting_of(masked, match, self._matcher)) is None:
            return False
        earlier = self._chains.get(record.linked) if record.linked else None
        best = earlier and most_telling(earlier[0], sighting)
        if earlier and best:  # a chain of exceptions is one failure
            self._attempts.withdraw(earlier[1])
            sighting = best
        finding = self._add(sighting)
        if record.exception or best:
            _remember(
                self._chains, record if record.exception else record.linked, (sighting, finding)
            )
        if likeness:
            _remember(self._repeats, likeness, (finding, sighting.is_handled))
        return not sighting.is_handled

    def _counts_again(self, record: Record, finding: Finding, is_handled: bool) -> bool:
        """The short way for a flood, whose lines would each come to the same finding."""
        if is_handled:
            self._attempts.go_on(record)
        elif finding in self._attempts.aftermath.standing:
            self._attempts.aftermath.watch(finding)
        elif record.form is not Form.kernels:
            return False
        finding.lines += finding.last.number != record.number
        finding.last = record
        return True

    def _add(self, sighting: Sighting) -> Finding:
        finding, meaning, evidence = self._attempts.add(sighting), sighting.meaning, self.evidence
        if sighting.rows is not None:
            _remember(self._own_messages, sighting.record.writer, sighting.rows)
        if finding.fate is Fate.stands:
            if (match := sighting.match) and match.kernel:
                evidence.kernel = evidence.kernel or Kernel(match.kernel, match.device)
            collectives.note_waiting(sighting, evidence.waits)
            was_ended = meaning.cause in (Cause.stopped, Cause.killed)
            if meaning.ends is Ends.job and not was_ended and sighting.host:
                evidence.failed_hosts.add(sighting.host)
        return finding

    def _finish(self, last: Record | None, size: int) -> None:
        evidence, tail = self.evidence, self._log.text_before()
        lines, lead = output.lines_of(tail), output.lines_of(self._attempts.aftermath.lead)
        self.has_text = bool(last or lines)
        self._attempts.mark_the_last_errors(self._log.position)
        evidence.has_worked = output.shows_work(lead) or output.shows_work(lines)
        evidence.is_work_done = any(map(output.says_its_work_is_done, (lead, lines)))
        forms = {each.first.record.form for each in evidence.tally}
        if last and last.form is not Form.kernels and forms != {Form.kernels}:
            evidence.is_a_jobs, evidence.last_line = True, self._masked(last)
            evidence.last_time = output.last_time_in(lines) or output.last_time_in(lead)
            evidence.cut = output.sign_of_a_cut(tail, lines, size)


def _likeness(record: Record, match: Match | None) -> Hashable:
    if record.frames or record.linked or (match and match.meaning.ends):
        return None
    groups = match.groups if match else {}
    told = groups.get("rank") if "summary" in groups else tuple(groups.values())
    return record.shape, record.writer, record.level, match and match.meaning, told


def _remember(known: dict[Any, Any], key: Hashable, value: object) -> None:
    if len(known) >= _MOST_REMEMBERED:
        known.clear()
    known[key] = value
