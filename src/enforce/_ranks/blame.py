"""From the ranks' failures to the one error that they all raise."""

import time
from typing import Unpack

from enforce._base.chains import walk
from enforce._base.log import Level, best_effort
from enforce._base.message import join_present
from enforce._base.taxonomy import Kind, Recovery
from enforce._base.text import shorten, text_of
from enforce._catalog.lookup import error_of_kind
from enforce._catalog.records import from_record
from enforce._catalog.registry import is_collective
from enforce._errors import (
    Error,
    Fields,
    amend,
    headline,
    is_in_our_words,
    mark_announced,
)
from enforce._frameworks.pytorch import is_collective_failure
from enforce._match.matches import meaning_of
from enforce._match.precedence import Precedence, precedence
from enforce._raising.adoption import annotate
from enforce._raising.announcing import circumstances
from enforce._raising.call_site import caller, raised_at
from enforce._raising.finding import carried_error, error_behind, holds_for_every_failure
from enforce._raising.reporting import log_error
from enforce._ranks.verdict import Failure, Verdict

_LONGEST_TEXT = 4000
_NOTE = "Rank {} was the first to fail."


def describe(exception: BaseException, rank: int, *, was_freed: bool = False) -> Failure:
    """A failure as JSON-ready data. One that an inner guard agreed on keeps its rank."""
    known = _gpu_error(exception)
    text = shorten(f"{type(exception).__name__}: {text_of(exception)}", _LONGEST_TEXT)
    in_collective = was_freed or _is_collective_failure(exception, known)
    error = known or error_of_kind(
        Kind.communication if in_collective else Kind.internal,
        recovery=Recovery.new_communicator if in_collective else Recovery.fix_call,
        summary=text,
        location=raised_at(exception.__traceback__, "torch"),
    )
    if known is None:
        amend(error, **circumstances(error))
    is_ordinary = error.kind is Kind.internal and (known is None or _is_ordinary_relayed(known))
    order = Precedence.CAUSE if is_ordinary else precedence(meaning_of(error))
    # After a collective has been broken off, a failure may come of the unfinished data.
    order = Precedence.SAYS_ONLY_THAT_IT_FAILED if was_freed and not error.fatal else order
    origin = _agreed_rank(exception, contexts=False)
    record = error.to_dict() | {"rank": rank if origin is None else origin, "message": None}
    if known is not None and (known is not exception or not is_in_our_words(known)):
        record["detail"] = join_present("\n", text, known.detail)
    # What cannot be retried comes before what can, or some ranks would go on without the others.
    # Then a rank's own failure comes before one that it met in handling another's.
    is_first_hand = _agreed_rank(exception, contexts=True) in (None, rank)
    return Failure(
        record={
            name: shorten(value, _LONGEST_TEXT) if isinstance(value, str) else value
            for name, value in record.items()
        },
        weight=[order.value, not error.retryable, is_first_hand],
        in_collective=in_collective,
        is_symptom=order < Precedence.CAUSE,
    )


def _gpu_error(exception: BaseException) -> Error | None:
    error = error_behind(exception)
    # The others must not retry for one member of a group that this rank will not retry.
    if error and error.retryable and not holds_for_every_failure(exception, lambda e: e.retryable):
        return None
    return error


def _is_ordinary_relayed(error: Error) -> bool:
    return error.rank is not None and error.library is None


def _agreed_rank(exception: BaseException, *, contexts: bool) -> int | None:
    errors = filter(None, map(carried_error, walk(exception, contexts=contexts)))
    return next((error.rank for error in errors if error.rank is not None), None)


def _is_collective_failure(exception: BaseException, error: Error | None) -> bool:
    if error is not None and (
        is_collective(error.library) or error.recovery is Recovery.new_communicator
    ):
        return True
    return any(map(is_collective_failure, walk(exception)))


def log_own(exception: BaseException, failure: Failure, rank: int) -> None:
    """Before waiting: whatever ends the job meanwhile must not erase the cause."""
    if _agreed_rank(exception, contexts=False) is None and not _is_noted(exception, rank):
        error = from_record(failure.record)
        level: Level = "warning" if error.retryable else "error"
        # A copy: a handler that kept the traceback would keep the failed step's buffers.
        log_error(level, "Rank %d failed, and waits for the others: %s", rank, error, error=error)


def log_stuck(root: Failure, rank: int) -> None:
    error = from_record(root.record)
    if not error.fatal:
        amend(error, recovery=Recovery.new_communicator)
    template = "Rank %d leaves a collective that cannot finish, after %s"
    log_error("error", template, rank, error, error=error)


def agreed_error(verdict: Verdict, own: Failure | None) -> Error:
    """The error of the round's root cause. `own` counts even if it came too late to be shared."""
    failures = filter(None, [verdict.root, own])
    root = max(failures, key=lambda failure: failure.weight, default=None)
    silence = _silence(verdict)
    if root is None or (silence and root.is_lost_contact):
        return lost_contact(silence or "", root and root.record["summary"], verdict.silent[0])
    error = from_record(root.record)
    if not verdict.is_in_step and not error.fatal:
        amend(error, recovery=Recovery.new_communicator)
    amend(error, detail=_with_remarks(error.detail, verdict))
    # Another rank's fault has not spoilt this process's context.
    mark_announced(error)
    return error


def lost_contact(summary: str, detail: str | None, rank: int | None = None) -> Error:
    error = error_of_kind(
        Kind.communication,
        summary=summary,
        detail=detail,
        rank=rank,
        recovery=Recovery.new_communicator,
        hint="A rank has died or is stuck: read its log.",
        location=caller().location,
        time=time.time(),
    )
    if rank is not None:  # this host and device are not the silent rank's
        mark_announced(error)
    return error


def _silence(verdict: Verdict) -> str | None:
    if not verdict.silent:
        return None
    named = ", ".join(map(str, verdict.silent))
    unnamed = verdict.silent_count - len(verdict.silent)
    more = f" and {unnamed} more" if unnamed else ""
    return f"No word from rank {named}{more} within {verdict.waited:g} s."


def _why_not_again(verdict: Verdict) -> str | None:
    if verdict.has_messages:
        return "A rank sent or received a message in the block, so it cannot be run again."
    if verdict.stuck is None:
        return None
    return f"This left rank {verdict.stuck} in a collective, so the block cannot be run again."


def _with_remarks(detail: str | None, verdict: Verdict) -> str | None:
    remarks = filter(None, [_why_not_again(verdict), _silence(verdict)])
    return join_present("\n", detail, *(each for each in remarks if each not in (detail or "")))


def can_stand_for(exception: BaseException, agreed: Error, verdict: Verdict, rank: int) -> bool:
    """Give this rank's own exception the agreed fields, if it can be raised in the error's place.

    That keeps its class, and so the handlers that were written for it.
    """
    own = _gpu_error(exception)
    if own is None:
        is_root = agreed.rank == rank and agreed.kind is Kind.internal
        if is_root and not _is_noted(exception, rank):
            with best_effort("adding a note"):
                exception.add_note(_NOTE.format(rank))
        return is_root
    if own.kind is not agreed.kind:
        return False
    if own.rank is not None and own.rank == agreed.rank:  # as an inner guard agreed
        return _annotate(exception, rank=agreed.rank, recovery=agreed.recovery)
    if agreed.rank == rank:
        detail = _with_remarks(own.detail, verdict)
    else:
        also = f"This rank failed too, after {headline(agreed)}"
        detail = join_present("\n", also, agreed.detail, own.detail)
    return _annotate(
        exception,
        rank=agreed.rank,
        recovery=agreed.recovery,
        detail=detail,
        host=agreed.host,
        pid=agreed.pid,
        time=agreed.time,
        device=agreed.device,
        kernel=agreed.kernel,
    )


def _is_noted(exception: BaseException, rank: int) -> bool:
    return _NOTE.format(rank) in getattr(exception, "__notes__", ())


def _annotate(exception: BaseException, **fields: Unpack[Fields]) -> bool:
    """A group of exceptions carries no error of its own, so its members take the fields."""
    if annotate(exception, **fields):
        return True
    members = [each for each in walk(exception) if carried_error(each) is not None]
    for member in members:
        annotate(member, rank=fields["rank"], recovery=fields["recovery"])
    return bool(members)
