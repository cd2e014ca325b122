"""Which of one log's failures still stand, and where one attempt gives way to the next."""

import re
from collections.abc import Callable, Hashable

from attrs import evolve

from enforce._diagnose.aftermath import BUFFERS_OF_A_JOB, FEW_LINES, Aftermath
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.findings import Fate, Finding
from enforce._diagnose.sightings import Sighting
from enforce._diagnose.waits import Waits
from enforce._logs.records import Form, Record
from enforce._match.causes import Cause, Ends
from enforce._match.precedence import Precedence

_LAUNCHER_PID = re.compile(r"\d\d:\d\d:\d\d\.\d+ +(\d+) \S*api\.py:\d+\]")


class Attempts:
    def __init__(self, evidence: Evidence, text_before: Callable[[], bytes]) -> None:
        self._evidence, self._tally, self._text_before = evidence, evidence.tally, text_before
        self.aftermath = Aftermath()
        self._bursts: dict[Finding, int] = {}  # of those that were outlived
        self._launchers: dict[Hashable, int] = {}  # where each last said that a worker had ended

    def add(self, sighting: Sighting) -> Finding:
        if sighting.is_handled or sighting.record.form is Form.kernels:
            return self._tally.add(sighting, Fate.outlived if sighting.is_handled else Fate.stands)
        are_workers_gone = bool(sighting.match and "local_rank" in sighting.match.groups)
        if are_workers_gone:
            self._note_launcher(sighting.record)
        elif sighting.record.form is Form.uncaught and sighting.precedence >= Precedence.CAUSE:
            self._note_new_cause()
        finding, aftermath = self._tally.add(sighting), self.aftermath
        if not aftermath.standing:
            aftermath.lead = self._text_before()
        aftermath.watch(finding, is_an_ending=sighting.is_an_ending)
        if sighting.is_an_ending:
            self._evidence.has_finished = False
            # Ordinary output then comes from new workers, unless their launcher first gives up.
            for since in aftermath.standing.values():
                since.has_begun_again = are_workers_gone
        return finding

    def withdraw(self, finding: Finding) -> None:
        """Takes back a line that later ones have told better."""
        finding.lines -= 1
        if finding.lines <= 0:
            self._tally.remove(finding)
            self.aftermath.standing.pop(finding, None)

    def go_on(self, record: Record) -> None:
        for finding, since in self.aftermath.outlived_by(record).items():
            self._bursts[self._tally.settle(finding, Fate.outlived)] = since.burst
            if since.ends_the_job:
                self._forget_the_ranks()

    def _note_new_cause(self) -> None:
        """One that follows the job's ending, and then ordinary output, is another attempt's."""
        for finding, since in list(self.aftermath.standing.items()):
            has_resumed = since.has_begun_again and finding.first.meaning.cause is Cause.stopped
            if has_resumed or (since.ends_the_job and since.lines >= FEW_LINES):
                self.close(until=finding.last.position)

    def _note_launcher(self, record: Record) -> None:
        """One that reports a second ending has restarted its workers since the first."""
        if pid := _LAUNCHER_PID.search(record.text):
            if earlier := self._launchers.get((record.writer, pid[1])):
                self.close(until=earlier)
            self._launchers[record.writer, pid[1]] = record.position

    def close(self, *, until: int) -> None:
        # What led straight up to an ending was not gone on from, though new workers printed on.
        last_words = {n for each, n in self._bursts.items() if each.first.meaning.ends is Ends.job}
        for finding in self._tally:
            has_ended_it = finding.first.is_an_ending or self._bursts.get(finding) in last_words
            if finding.fate is not Fate.stands and not has_ended_it:
                continue
            if finding.last.position <= until:
                self.aftermath.standing.pop(finding, None)
                self._tally.settle(finding, Fate.earlier_attempt)
            elif finding.first.record.position <= until:  # it ended this attempt too
                self._tally.merge(evolve(finding, fate=Fate.earlier_attempt, lines=0))
        self._bursts = {each: n for each, n in self._bursts.items() if each.last.position > until}
        if not self.aftermath.standing:
            self._forget_the_ranks()

    def _forget_the_ranks(self) -> None:
        evidence = self._evidence
        evidence.waits, evidence.failed_hosts = Waits(), set()
        evidence.first_to_end = evidence.kernel = None

    def mark_the_last_errors(self, end: int) -> None:
        reach = end - BUFFERS_OF_A_JOB
        near = {each: n for each, n in self._bursts.items() if each.last.position > reach}
        telling = [n for each, n in near.items() if each.first.meaning.cause is not Cause.unknown]
        last = max(telling or near.values(), default=0)
        for finding, burst in near.items():
            is_an_error = finding.first.meaning.cause is not Cause.stopped
            finding.may_yet_stand = is_an_error and burst == last
