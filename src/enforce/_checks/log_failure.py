"""`log_failure`, which `enforce lint --fix` puts around a call: the mirror of ENFORCE_OR_LOG."""

from typing import TypeVar

from enforce._base.log import best_effort
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code
from enforce._checks.outcome import read
from enforce._raising.call_site import caller
from enforce._raising.reporting import log_error

_T = TypeVar("_T")


def log_failure(result: _T, /) -> _T:
    """Log a failed call as a warning of the `enforce` logger, and return `result` as it is.

    Nothing else changes. It never raises, calls no GPU library and no hook, and leaves the
    runtime's last error and `first_fatal()` alone. "Not ready" is an answer, and is not logged.

    Args:
        result: What a binding's function returned: a status, or `(status, *values)`.
    """
    with best_effort("logging a failure"):
        outcome = read(result, None)
        if not outcome.succeeded and outcome.code != outcome.library.facts.unloading_code:
            site = caller()
            call = site.argument(0)
            error = error_for_code(
                outcome.library.name, outcome.code, call=call and call.text, location=site.location
            )
            if error.kind is not Kind.not_ready:
                log_error("warning", "%s", error, error=error)
    return result
