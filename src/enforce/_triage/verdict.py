"""From a job's evidence to what happened and what to do."""

from typing import Any

from attrs import Factory, define

from enforce._classify.causes import Action, Cause
from enforce._triage.blame import blame_a_process, blame_the_awaited
from enforce._triage.conclusions import Conclusion, conclude
from enforce._triage.events import Footing
from enforce._triage.evidence import Evidence
from enforce._triage.inputs.paths import Input
from enforce._triage.levels import Level, level_of
from enforce._triage.outcome import Outcome
from enforce._triage.ranking import rank
from enforce._triage.ranks import ranks_in

FORMAT = 1


@define
class Verdict:
    conclusions: list[Conclusion]  # the likeliest cause first
    reason: str | None
    unread: dict[Input, str]
    inputs_read: int
    stacks: list[tuple[list[int], str]] = Factory(list)  # of a hang: the ranks, and where they were
    outcome: Outcome = Outcome.unknown

    @property
    def root(self) -> Conclusion | None:
        return self.conclusions[0] if self.reason else None

    @property
    def action(self) -> Action | None:
        return self.root.action if self.root else None

    def settle_outcome(self, recorded: Outcome, report_files: set[str]) -> None:
        """What a job printed before it was cut off did not end it. Another log may say what did."""
        self.outcome = Outcome.failed if self.root else recorded
        if recorded is Outcome.cut_off and self.root:
            live = [each.finding for each in self.conclusions if not each.finding.was_recovered]
            if all(each.first.line.file in report_files for each in live):
                self.outcome, self.reason, self.stacks = recorded, None, []

    def to_dict(self) -> dict[str, Any]:
        findings = [each.to_dict() for each in self.conclusions]
        return {
            "format": FORMAT,
            "root_cause": findings[0] if self.root else None,
            "outcome": str(self.outcome),
            "reason": self.reason,
            "findings": findings,
            "unread": [{"file": each.path, "reason": why} for each, why in self.unread.items()],
        }


def _set_aside_the_outlived(evidence: Evidence) -> None:
    """The output still holds the traceback of `python check.py || install`."""
    if any(each.first.footing is Footing.RECORDED for each in evidence.tally):
        for each in evidence.tally:
            if each.failure.identity in evidence.outlived and not each.records:
                each.was_recovered = True


def decide(evidence: Evidence, unread: dict[Input, str], inputs_read: int) -> Verdict:
    _set_aside_the_outlived(evidence)
    findings, reason = rank(list(evidence.tally))
    conclusions = [conclude(finding, evidence) for finding in findings]
    verdict = Verdict(conclusions, reason, unread, inputs_read)
    root, live = verdict.root, [each for each in conclusions if not each.finding.was_recovered]
    if root is None:
        return verdict
    if root.cause is Cause.hang or level_of(root.finding) is Level.LOST_PEER:
        verdict.reason = f"{reason} {blame_the_awaited(root, live, evidence)}"
        by_size = sorted(evidence.stacks.items(), key=lambda group: group[1].bit_count())
        verdict.stacks = [(ranks_in(bits), stack.where or "no stack") for stack, bits in by_size]
    elif root.cause is not Cause.network:
        blame_a_process(root, live, evidence)
    return verdict
