"""Hints for a failure whose call the watcher saw. A status's own hint knows nothing of the call."""

import re

from enforce._base.message import PINNED_HINT, PINNING_CALL
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code
from enforce._diagnose.conclusions import Conclusion
from enforce._errors import amend
from enforce._watch.stored import Entry


def hint_for_call(failure: Entry) -> str | None:
    error = error_for_code(failure["library"], failure["code"])
    if failure["injected"]:
        return None
    is_pinned = error.kind is Kind.out_of_memory and re.match(PINNING_CALL, failure["call"])
    return PINNED_HINT if is_pinned else error.hint


def correct_the_hint(root: Conclusion, watched: Entry) -> None:
    """By the last call of the root's process that failed in the same way."""
    alike = [each for each in watched["failed_calls"] if _may_be_told_by(each, root)]
    if not (last := max(alike, key=lambda each: each["last_time"], default=None)):
        return
    if last["injected"]:
        root.hint = f"--inject made {last['call']} fail, so this shows only how the job takes that."
    elif hint_for_call(last) == PINNED_HINT:
        root.hint = PINNED_HINT
    else:
        return
    if root.error:
        amend(root.error, hint=root.hint)


def _may_be_told_by(failure: Entry, root: Conclusion) -> bool:
    """By kind, since a framework tells of a status in words of its own."""
    kind = error_for_code(failure["library"], failure["code"]).kind
    return (
        failure["routine"] is None
        and kind is root.finding.first.meaning.kind
        and root.finding.first.record.writer.pid in (None, failure["pid"])
        and (None in (root.rank, failure["rank"]) or root.rank == failure["rank"])
    )
