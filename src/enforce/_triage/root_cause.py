"""Choosing the failure that the others followed from, and saying why."""

from enforce._base.taxonomy import Kind
from enforce._classify.causes import Standing, standing
from enforce._triage.findings import Finding
from enforce._triage.ranks import spell_ranks

_WAITING = (Kind.timed_out, Kind.communication)


def _standing(finding: Finding) -> Standing:
    error = finding.first.error
    if finding.certainty and error.kind not in _WAITING:
        return max(standing(error), Standing.CAUSE)
    return standing(error)


def _weight(finding: Finding) -> tuple[bool, Standing, bool, bool]:
    kind = finding.first.error.kind
    is_cause = _standing(finding) >= Standing.CAUSE
    return (
        not finding.was_recovered,
        _standing(finding),
        kind is Kind.hardware or (not is_cause and kind not in _WAITING),
        is_cause and finding.certainty > 0,
    )


def by_likelihood(findings: list[Finding]) -> list[Finding]:
    """The likeliest cause first, and equals in the order that they were found."""
    return sorted(findings, key=_weight, reverse=True)


def explain_choice(ordered: list[Finding]) -> str:
    root, *others = [finding for finding in ordered if not finding.was_recovered]
    if root.first.error.kind in _WAITING and _standing(root) < Standing.CAUSE:
        return _only_symptoms([root, *others])
    if not others:
        return "It is the only GPU failure that was not recovered from."
    if _weight(others[0]) == _weight(root):
        return "It comes first of the failures that could each be a cause."
    if root.first.error.kind is Kind.hardware:
        return "A hardware fault makes everything after it fail."
    if root.first.error.fatal:
        return "It loses the GPU context, so every later call in that process fails too."
    if root.certainty:
        return "The ranks agreed that it came first."
    if all(other.first.error.kind in _WAITING for other in others):
        return "The others are time-outs or lost connections, which follow when a rank stops."
    return "The others are of kinds that usually follow from another failure."


def _only_symptoms(findings: list[Finding]) -> str:
    reporting = {rank for finding in findings for rank in finding.ranks}
    silent = sorted(set(range(max(reporting, default=0))) - reporting)
    suspect = (
        f"No failure came from rank {spell_ranks(silent)}: start there."
        if 0 < len(silent) < len(reporting)
        else "Look for a rank that crashed, hung or fell behind."
    )
    return f"The logs hold only symptoms, so the cause may not be a GPU error. {suspect}"
