"""Telling a status that is a routine answer, or an echo, from a failure that matters."""

import re
from collections.abc import Iterator

from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code
from enforce._catalog.registry import LIBRARIES
from enforce._watch.records import FailedCall, Process

_RUNTIMES = ("cuda", "cuda_driver", "hip")
# Calls that programs use as questions, and the statuses that are their way of saying no.
_QUESTIONS = {
    r"EnablePeerAccess$": "AlreadyEnabled|ALREADY_ENABLED",
    r"PointerGetAttribute": "InvalidValue|INVALID_VALUE",
    r"CtxGetDevice$|CtxGetApiVersion$": "InvalidContext|INVALID_CONTEXT",
    r"GetProcAddress$": "NotFound|NOT_FOUND",
    r"AlgoGetHeuristic$|AlgoCheck$|BackendFinalize$|^cudnnGet.*WorkspaceSize$": "NOT_SUPPORTED",
}


def first_fault(process: Process) -> FailedCall | None:
    """The first call to report that the process has lost its GPU."""
    return next(filter(_is_fatal, process.failures), None)


def stale_reads(process: Process) -> list[FailedCall]:
    """The calls that handed back an earlier call's status, after other work had succeeded."""
    return [each for each in process.failures if each.is_stale and not _is_fatal(each)]


def judged(process: Process) -> Iterator[tuple[FailedCall, int, str | None]]:
    """Each failure with a count, and why it is routine if it is."""
    fault = first_fault(process)
    misleading = {each.origin for each in stale_reads(process)}
    for failure in process.failures:
        if LIBRARIES[failure.library].succeeded(failure.code):
            continue
        if failure in misleading:
            yield failure, failure.count, None
        elif reason := _reason(failure, fault):
            yield failure, failure.count, reason
        else:
            if failure.retried:
                yield failure, failure.retried, "retried"
            if failure.count > failure.retried:
                yield failure, failure.count - failure.retried, None


def _is_fatal(failure: FailedCall) -> bool:
    return failure.library in _RUNTIMES and error_for_code(failure.library, failure.code).fatal


def _reason(failure: FailedCall, fault: FailedCall | None) -> str | None:
    error = error_for_code(failure.library, failure.code)
    if failure is fault:
        return None
    if fault and _is_fatal(failure):
        return "after_fault"
    if failure.origin:
        return "last_error"
    if error.kind is Kind.not_ready:
        return "not_ready"
    if failure.is_injected:
        return None
    if failure.code == LIBRARIES[failure.library].facts.unloading_code:
        return "at_exit"
    if failure.inside:
        return "inside_library"
    is_an_answer = any(
        re.search(call, failure.call) and re.search(status, error.status_name or "")
        for call, status in _QUESTIONS.items()
    )
    return "answer" if is_an_answer else None
