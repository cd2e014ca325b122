"""The one ranking: which of a job's failures the others followed from, and why."""

from functools import cmp_to_key
from typing import NamedTuple

from enforce._triage.consequences import follows_from_another, went_on_from
from enforce._triage.events import Attribution, Footing
from enforce._triage.findings import Finding
from enforce._triage.levels import Level, Ranked, level_of


class Ranking(NamedTuple):
    findings: list[Finding]  # the likeliest cause first, and those that the job outlived last
    reason: str | None


def rank(findings: list[Finding]) -> Ranking:
    live = [Ranked(each, level_of(each)) for each in findings if not each.was_recovered]
    for this in live:
        this.finding.was_recovered = went_on_from(this, _others(this, live))
    live = sorted(
        (each for each in live if not each.finding.was_recovered), key=cmp_to_key(_precedence)
    )
    # Only what outranks the root needs explaining, so the search stops at the first that stands.
    standing = (each for each in live if not follows_from_another(each, _others(each, live)))
    root = next(standing, live[0] if live else None)
    recovered = [each for each in findings if each.was_recovered]
    if root is None:
        return Ranking(recovered, None)
    others = _others(root, live)
    ordered = [root.finding, *(each.finding for each in others), *recovered]
    return Ranking(ordered, _reason(root, others, has_recovered=bool(recovered)))


def _others(this: Ranked, ranked: list[Ranked]) -> list[Ranked]:
    return [each for each in ranked if each is not this and not each.finding.was_recovered]


def _precedence(a: Ranked, b: Ranked) -> int:
    def surety(each: Ranked) -> tuple[Level, bool, bool, bool]:
        first = each.finding.first
        is_agreed = first.attribution >= Attribution.NAMED_BY_A_PEER
        # Of endings, one with a rank or a signal says more than the launcher's own traceback.
        has_facts = each.level is Level.ENDING and not _is_bare(each.finding)
        is_recorded = each.footing is Footing.RECORDED and each.level is not Level.ENDING
        return each.level, is_agreed, is_recorded, has_facts

    if surety(a) != surety(b):
        return -1 if surety(a) > surety(b) else 1
    return 1 if a.is_after(b) else -1


def _is_bare(finding: Finding) -> bool:
    failure = finding.failure
    return failure.only_says_that_it_failed and failure.exit_code is None and not finding.rank_bits


def _reason(root: Ranked, others: list[Ranked], *, has_recovered: bool) -> str:
    if root.level is Level.ENDING:
        return "The logs show that the job ended badly, and nothing that led to it."
    if root.level is Level.LOST_PEER or root.finding.failure.is_time_out:
        return "The logs hold only symptoms: no process reported a failure of its own."
    others = [other for other in others if other.level is not Level.ENDING]
    if not others:
        return "It is the only failure" + " that the job did not go on from" * has_recovered + "."
    if root.finding.first.attribution >= Attribution.NAMED_BY_A_PEER:
        return "The ranks agreed that it came first."
    if others[0].level > root.level:
        return "The other failures came of it."
    if others[0].level is root.level:
        return "It comes first of the failures that could each be a cause."
    if root.level is Level.HARDWARE:
        return "A hardware fault makes everything after it fail."
    if root.level is Level.LOST_CONTEXT:
        return "It loses the GPU context, so every later call in that process fails too."
    if all(other.level in (Level.LOST_PEER, Level.WAITING) for other in others):
        return "The others are time-outs or lost connections, which follow when a rank stops."
    return "The others are of kinds that usually follow from another failure."
