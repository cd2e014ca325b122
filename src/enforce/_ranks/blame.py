"""From the ranks' failures to the one error that they all raise."""

import sys

from enforce._base.message import join_present
from enforce._base.taxonomy import Kind, Recovery
from enforce._base.text import shorten, text_of
from enforce._catalog.lookup import error_of_kind
from enforce._catalog.records import from_record
from enforce._catalog.registry import is_collective
from enforce._classify.causes import Standing, standing
from enforce._errors import Error, amend, headline, is_in_our_words, mark_announced, original_text
from enforce._raising.adoption import annotate, error_behind
from enforce._raising.call_site import caller
from enforce._ranks.exchange import Failure, Verdict

_LONGEST_TEXT = 4000
_MOST_RANKS_NAMED = 16


def describe(exception: BaseException, rank: int) -> Failure:
    """A failure as JSON-ready data."""
    known = error_behind(exception)
    text = shorten(f"{type(exception).__name__}: {text_of(exception)}", _LONGEST_TEXT)
    in_collective = _is_collective_failure(exception, known)
    if known is None:
        error = error_of_kind(
            Kind.communication if in_collective else Kind.internal,
            recovery=Recovery.new_communicator if in_collective else Recovery.fix_call,
            summary=text,
        )
        is_symptom = in_collective
    else:
        error, is_symptom = known, standing(known) <= Standing.SYMPTOM
    record = error.to_dict() | {"rank": rank, "message": None}
    if known is not None and (known is not exception or not is_in_our_words(known)):
        record["detail"] = join_present("\n", text, known.detail)
    return {
        "record": {
            name: shorten(value, _LONGEST_TEXT) if isinstance(value, str) else value
            for name, value in record.items()
        },
        "is_symptom": is_symptom,
        "in_collective": in_collective,
    }


def _is_collective_failure(exception: BaseException, error: Error | None) -> bool:
    if error is not None and (
        is_collective(error.library) or error.recovery is Recovery.new_communicator
    ):
        return True
    # gloo's failures are plain RuntimeErrors, which name the source file that raised them.
    return isinstance(exception, sys.modules["torch.distributed"].DistError) or (
        isinstance(exception, RuntimeError) and "gloo/" in text_of(exception)
    )


def _weight(failure: Failure) -> tuple[bool, bool, bool]:
    # What cannot be retried comes before what can, or some ranks would go on without the others.
    record = failure["record"]
    return record["fatal"], not failure["is_symptom"], not record["retryable"]


def agreed_error(verdict: Verdict, own: Failure | None, timeout: float) -> Error:
    """The error of the round's root cause. `own` counts even if it came too late to be shared."""
    failures = verdict.failures + ([own] if own and own not in verdict.failures else [])
    root = max(failures, key=_weight, default=None)
    silence = _silence(verdict.silent, timeout)
    if root is None or (silence and root["in_collective"] and root["is_symptom"]):
        symptom = root["record"]["summary"] if root else None
        return lost_contact(silence or "", symptom, verdict.silent[0])
    error = from_record(root["record"])
    out_of_step = silence or not verdict.is_level or any(each["in_collective"] for each in failures)
    if out_of_step and not error.fatal:
        amend(error, recovery=Recovery.new_communicator)
    amend(error, detail=join_present("\n", error.detail, silence))
    # Another rank's fault has not spoilt this process's context.
    mark_announced(error)
    return error


def lost_contact(summary: str, detail: str | None, rank: int | None = None) -> Error:
    return error_of_kind(
        Kind.communication,
        summary=summary,
        detail=detail,
        rank=rank,
        recovery=Recovery.new_communicator,
        hint="A rank has died or is stuck: read its log.",
        location=caller().location,
    )


def _silence(ranks: list[int], timeout: float) -> str | None:
    if not ranks:
        return None
    named = ", ".join(map(str, ranks[:_MOST_RANKS_NAMED]))
    more = f" and {len(ranks) - _MOST_RANKS_NAMED} more" if ranks[_MOST_RANKS_NAMED:] else ""
    return f"No word from rank {named}{more} within {timeout:g} s."


def can_stand_for(exception: BaseException, agreed: Error, rank: int) -> bool:
    """Give this rank's own exception the agreed fields, if it can be raised in the error's place.

    That keeps its class, and so the handlers that were written for it.
    """
    own = error_behind(exception)
    if own is None:
        is_root = agreed.rank == rank and agreed.kind is Kind.internal
        if is_root:
            exception.add_note(f"Rank {rank} was the first to fail.")
        return is_root
    if own.kind is not agreed.kind:
        return False
    detail = agreed.detail if agreed.rank == rank and original_text(own) is None else own.detail
    if agreed.rank != rank:
        detail = join_present(
            "\n", f"This rank failed too, after {headline(agreed)}", agreed.detail, detail
        )
    return annotate(exception, rank=agreed.rank, recovery=agreed.recovery, detail=detail)
