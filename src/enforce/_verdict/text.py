"""A verdict in words: what happened, what to do, and then the evidence."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from enforce._base.message import ADVICE, format_rows, join_present
from enforce._base.printable import counted, inert
from enforce._diagnose.conclusions import Conclusion
from enforce._diagnose.diagnosis import Diagnosis
from enforce._diagnose.evidence import Outcome
from enforce._diagnose.findings import Fate
from enforce._logs.paths import STANDARD_INPUT
from enforce._logs.ranks import name_ranks, spell_ranks
from enforce._logs.records import Record
from enforce._match.causes import Action, Cause
from enforce._verdict import Verdict
from enforce._verdict.data import quoted
from enforce._verdict.watched_text import watched_blocks

_MOST_SHOWN = 10
_MOST_HOSTS_NAMED = 8
_TO_DO = {
    Action.requeue: "Run the job again",
    Action.replace_node: "Run the job again on other nodes",
    Action.resize: "Give the job more memory, or make it use less",
    Action.fix: "Fix this first, since running the job again will not help",
    Action.unknown: "Look into it, since the logs do not show whether another run would help",
}
_LABELS = {
    Fate.stands: "Also",
    Fate.outlived: "Went on from",
    Fate.earlier_attempt: "In an earlier attempt",
    Fate.another_jobs: "Set aside, since nothing ties it to this job",
}


class Block(NamedTuple):
    heading: str
    rows: tuple[tuple[str, object], ...] = ()
    style: str = ""


def blocks(verdict: Verdict) -> Iterator[Block]:
    diagnosis, root = verdict.diagnosis, verdict.diagnosis.root
    yield _of_a_failure(diagnosis, root) if root else _of_no_failure(diagnosis)
    for heading, watched_rows in watched_blocks(verdict.watched) if verdict.watched else ():
        yield Block(heading, tuple(watched_rows))
    others = [each for each in diagnosis.findings if each is not root and _adds_to(root, each)]
    for each in others[:_MOST_SHOWN]:
        fate = each.finding.fate
        label = "Printed" if not root and fate is Fate.stands else _LABELS[fate]
        is_a_bad_card = each.cause is Cause.hardware and fate is not Fate.another_jobs
        rows = (
            ("first", _place(each)),
            ("host", each.hosts and each.host),
            ("seen", _spread(each)),
            ("note", is_a_bad_card and each.error and "This card failed: have it checked."),
        )
        yield Block(f"{label}: {each.headline}", tuple(row for row in rows if row[1]))
    if others[_MOST_SHOWN:]:
        yield Block(f"--json lists {len(others) - _MOST_SHOWN} more.")
    if aside := [("file", f"{each.path}: {why}") for each, why in diagnosis.set_aside.items()]:
        yield Block(f"Set aside {counted(len(aside), 'input')}:", tuple(aside[:_MOST_SHOWN]))


def as_text(verdict: Verdict) -> str:
    texts = ("\n".join([each.heading, *format_rows(each.rows)]) for each in blocks(verdict))
    return inert("\n\n".join(texts))


def _adds_to(root: Conclusion | None, other: Conclusion) -> bool:
    """A launcher's word that the job failed does not, nor a death by the signal that stopped it."""
    if root and other.cause is Cause.stopped and other.finding.fate is Fate.stands:
        return other.headline != root.headline
    return other.cause is not Cause.unknown


def _of_a_failure(diagnosis: Diagnosis, root: Conclusion) -> Block:
    error, first = root.error, root.finding.first
    rows = (
        ("cause", root.cause),
        ("action", root.action),
        ("first", _place(root)),
        ("text", quoted(first.record)),
        ("call", error and error.call),
        ("at", root.location),
        ("kernel", root.kernel),
        ("device", root.device),
        ("seen", _spread(root)),
        ("why", diagnosis.reason),
        ("evidence", first.certainty.name),
        *(("stack", f"{name_ranks(r)}: {where}") for r, where in diagnosis.stacks[:_MOST_SHOWN]),
        ("recovery", ADVICE[error.recovery] if error and root.cause is Cause.gpu_error else None),
        ("hint", root.hint),
    )
    return Block(
        f"Root cause: {_what_happened(root)}\nWhat to do: {_what_to_do(root)}", rows, "red"
    )


def _of_no_failure(diagnosis: Diagnosis) -> Block:
    unread, read, last = len(diagnosis.unread), len(diagnosis.read), diagnosis.last_line
    rows = (
        ("last", last and f"{_line(last)}: {quoted(last)}"),
        *(("unread", f"{path}, which may hold the error") for path in _unread_twins(diagnosis)),
    )
    if diagnosis.outcome is Outcome.cut_off:
        return Block(f"Cut off: {diagnosis.reason}.", rows)
    if unread:
        inputs = counted(read + unread, "input")
        return Block(f"Not conclusive: {unread:,} of {inputs} could not be read.")
    if diagnosis.outcome is Outcome.finished:
        return Block("Finished: the job ended well.", style="green")
    return Block(f"No failure is shown in {counted(read, 'log')}, and no ending either.", rows)


def _unread_twins(diagnosis: Diagnosis) -> list[str]:
    read = {os.path.realpath(each.path) for each in diagnosis.read}
    twins = (re.sub(r"\.out$", ".err", each.path) for each in diagnosis.read if each.is_named)
    return [
        path
        for path in twins
        if os.path.realpath(path) not in read and os.path.isfile(path) and os.path.getsize(path)  # noqa: PTH113, PTH202
    ]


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
        to_do = "Learn why the job was stopped before you run it again"
    elif root.cause is Cause.hardware and root.action is Action.unknown:
        to_do = "Have the machine checked, though the logs do not show that this ended a job"
    elif root.cause in (Cause.hang, Cause.network) and root.suspects:
        suspects = name_ranks(root.suspects)
        is_unsure = root.action is Action.unknown
        to_do += f". Start with {suspects}" if is_unsure else f", and look at {suspects}"
    return f"{to_do}."


def _line(record: Record) -> str:
    file = "standard input" if record.file == STANDARD_INPUT else record.file
    return f"{file}:{record.number}" if record.number else file


def _place(conclusion: Conclusion) -> str:
    first = conclusion.finding.first
    return _line(first.record) + ("" if first.rank is None else f", rank {first.rank}")


def _spread(conclusion: Conclusion) -> str:
    lines = counted(conclusion.count, "line" if conclusion.finding.lines else "record")
    ranks = conclusion.ranks
    return f"{lines} from {counted(len(ranks), 'rank')} ({spell_ranks(ranks)})" if ranks else lines
