"""`enforce triage`: readers turn inputs into events, and one ranking makes them a verdict."""

from collections.abc import Callable, Sequence

from enforce._classify.rule_files import load_rules
from enforce._triage.gathering import Gathering
from enforce._triage.inputs.paths import Input, find_inputs, size_of
from enforce._triage.verdict import Verdict, decide

__all__ = ["Verdict", "triage"]


def triage(
    paths: Sequence[str],
    *,
    rule_files: Sequence[str] = (),
    encoding: str | None = None,
    on_read: Callable[[int, int], None] = lambda size, total: None,
) -> Verdict:
    """Raises RuleError for a bad rule file. A bad input is named in the verdict."""
    unread: dict[Input, str] = {}
    gathering = Gathering(load_rules(rule_files, jobs=True), encoding, unread)
    inputs = find_inputs(paths, unread.__setitem__)
    total = sum(map(size_of, inputs))
    evidence = gathering.gather(inputs, lambda size: on_read(size, total))
    verdict = decide(evidence, unread, gathering.inputs_read)
    verdict.settle_outcome(gathering.recorded_outcome, gathering.report_files)
    return verdict
