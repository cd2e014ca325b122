"""A verdict in words: what happened, what to do, and then the evidence."""

from collections.abc import Iterator
from typing import NamedTuple

from enforce._base.message import ADVICE, format_rows, join_present
from enforce._base.printable import counted, inert
from enforce._classify.causes import Action, Cause
from enforce._triage.conclusions import Conclusion
from enforce._triage.inputs.paths import STANDARD_INPUT
from enforce._triage.outcome import Outcome
from enforce._triage.ranks import name_ranks, spell_ranks
from enforce._triage.verdict import Verdict

_MOST_SHOWN = 10
_MOST_HOSTS_NAMED = 8
_TO_DO = {
    Action.requeue: "Run the job again",
    Action.replace_node: "Run the job again on other nodes",
    Action.resize: "Give the job more memory, or make it use less",
    Action.fix: "Fix this first, since running the job again will not help",
    Action.unknown: "Look into it, since the logs do not show whether another run would help",
}


class Block(NamedTuple):
    heading: str
    rows: tuple[tuple[str, object], ...] = ()
    style: str = ""


def lead(verdict: Verdict) -> str:
    """A sentence on what happened and, after a failure, one on what to do."""
    root, unread, read = verdict.root, len(verdict.unread), verdict.inputs_read
    if root:
        return f"Root cause: {_what_happened(root)}\nWhat to do: {_what_to_do(root)}"
    if verdict.outcome is Outcome.cut_off:
        return "Cut off: the report has no ending, so enforce run was killed or is still running."
    if unread:
        return f"Not conclusive: {unread:,} of {counted(read + unread, 'input')} could not be read."
    which = "that the job did not go on from " if verdict.conclusions else ""
    return f"No failure {which}in {counted(read, 'log')}."


def _what_happened(root: Conclusion) -> str:
    who = join_present(" on ", None if root.rank is None else f"rank {root.rank}", root.host)
    if who and root.cause is Cause.hang:
        who = f"waiting for {who}"
    return root.headline + (f" ({who})" if who else "")


def _what_to_do(root: Conclusion) -> str:
    to_do = _TO_DO[root.action]
    if root.action is Action.replace_node and root.hosts:
        named = [*root.hosts[:_MOST_HOSTS_NAMED], *["..."] * (len(root.hosts) > _MOST_HOSTS_NAMED)]
        to_do = f"Run the job again without {', '.join(named)}"
    elif root.cause is Cause.stopped and root.action is Action.unknown:
        to_do = "Learn who ended the job before you run it again"
    elif root.cause in (Cause.hang, Cause.network) and root.suspects:
        to_do += f", and look at {name_ranks(root.suspects)}"
    return f"{to_do}."


def _place(conclusion: Conclusion) -> str:
    event = conclusion.finding.first
    file = "standard input" if event.line.file == STANDARD_INPUT else event.line.file
    place = f"{file}:{event.line.number}" if event.line.number else file
    return place + ("" if event.rank is None else f", rank {event.rank}")


def _spread(conclusion: Conclusion) -> str:
    lines = counted(conclusion.count, "line" if conclusion.finding.lines else "record")
    ranks = conclusion.ranks
    return f"{lines} from {counted(len(ranks), 'rank')} ({spell_ranks(ranks)})" if ranks else lines


def blocks(verdict: Verdict) -> Iterator[Block]:
    others = verdict.conclusions
    if root := verdict.root:
        others, error = others[1:], root.error
        rows = (
            ("cause", root.cause),
            ("action", root.action),
            ("first", _place(root)),
            ("text", root.text),
            ("call", error and error.call),
            ("at", root.location),
            ("kernel", root.kernel),
            ("device", root.device),
            ("seen", _spread(root)),
            ("why", verdict.reason),
            *(("stack", f"{name_ranks(r)}: {where}") for r, where in verdict.stacks[:_MOST_SHOWN]),
            (
                "recovery",
                ADVICE[error.recovery] if error and root.cause is Cause.gpu_error else None,
            ),
            ("hint", root.hint),
        )
        yield Block(lead(verdict), rows, "red")
    else:
        is_in_doubt = verdict.unread or verdict.outcome is Outcome.cut_off
        yield Block(lead(verdict), style="" if is_in_doubt else "green")
    # A launcher's word that the job failed adds nothing to a cause.
    others = [each for each in others if each.cause is not Cause.unknown]
    for each in others[:_MOST_SHOWN]:
        label = "Recovered from" if each.finding.was_recovered else "Also" if root else "Printed"
        where = (
            ("first", _place(each)),
            ("host", each.hosts and each.host),
            ("seen", _spread(each)),
        )
        yield Block(f"{label}: {each.headline}", tuple(row for row in where if row[1]))
    if others[_MOST_SHOWN:]:
        yield Block(f"--json lists {len(others) - _MOST_SHOWN} more.")


def as_text(verdict: Verdict) -> str:
    texts = ("\n".join([each.heading, *format_rows(each.rows)]) for each in blocks(verdict))
    return inert("\n\n".join(texts))
