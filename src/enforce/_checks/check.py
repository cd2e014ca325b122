"""`check`, `ready` and `warn`. The native module takes `check`'s successes before they get here."""

import warnings
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, SupportsIndex

from enforce import _native
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import lookup
from enforce._catalog.registry import ZERO_SUCCEEDS, table
from enforce._checks.outcome import Outcome, read
from enforce._errors import Error, GpuWarning, amend
from enforce._raising import injection
from enforce._raising.announcing import announce
from enforce._raising.call_site import caller, outside_frame

_OneAllowed = str | SupportsIndex | Enum | type[Error]
Allowed = _OneAllowed | Iterable[_OneAllowed]

_NONE = ()


def check(
    result: object,
    /,
    *,
    library: str | None = None,
    allow: Allowed = _NONE,
    detail: Callable[[], object] | None = None,
) -> Any:
    __tracebackhide__ = True
    if detail is not None and not callable(detail):
        raise TypeError("detail must be a function that returns the text, such as lambda: log")
    outcome = read(result, library)
    allowed = () if allow is _NONE else _allowed_classes(allow, outcome.library.name)
    if outcome.succeeded and injection.injector is None:
        return outcome.unwrap()
    # A list that is emptied by the raise: a local would tie the error to its own traceback, and
    # keep the caller's buffers alive until the next garbage collection.
    errors = _errors(outcome, detail)
    if not errors:
        return outcome.unwrap()
    if isinstance(errors[0], allowed):
        return None
    raise announce(errors.pop())


def ready(result: object, /, *, library: str | None = None) -> bool:
    """Return True if a query says that the work is done, and False while it still runs.

    Args:
        result: What a binding's function returned: a status, or `(status, *values)`.
        library: Whose status it is, such as "cublas". Only a plain number needs this.

    Raises:
        GpuError: The query gave any failure other than "still running".
        TypeError: `result` is not a status, or is a plain number with no `library`.
        ValueError: `library` is unknown, or the status belongs to another.
    """
    __tracebackhide__ = True
    outcome = read(result, library)
    listed = (
        table(outcome.library.name).by_code.get(outcome.code) if not outcome.succeeded else None
    )
    if listed is not None and listed.kind is Kind.not_ready:
        outcome.dismiss()
        return False
    errors = _errors(outcome)
    if errors and errors[0].kind is not Kind.not_ready:
        raise announce(errors.pop())
    return not errors


def warn(result: object, /, *, library: str | None = None) -> bool:
    """Return whether a call succeeded. A failure gives a `GpuWarning`, which suits clean-up code.

    Args:
        result: What a binding's function returned: a status, or `(status, *values)`.
        library: Whose status it is, such as "cublas". Only a plain number needs this.

    Raises:
        TypeError: `result` is not a status, or is a plain number with no `library`.
        ValueError: `library` is unknown, or the status belongs to another.
    """
    outcome = read(result, library)
    if outcome.code == outcome.library.facts.unloading_code:
        return False
    errors = _errors(outcome)
    if errors:
        warnings.warn(GpuWarning(announce(errors[0])), stacklevel=outside_frame()[1])
    return not errors


def _errors(outcome: Outcome, detail: Callable[[], object] | None = None) -> list[Error]:
    """The call's failure, real or injected, if it has one."""
    if outcome.succeeded and injection.injector is None:
        return []
    site = caller()
    call = site.argument(0)
    fields: dict[str, Any] = {"call": call and call.text, "location": site.location}
    name = call and (call.callee or call.text)
    if not outcome.succeeded:
        function = call and call.callee and call.callee.rpartition(".")[2]
        return [outcome.error(function, detail, **fields)]
    injected = injection.injected_error((name.rpartition(".")[2], name) if name else (), True)
    if injected is None:
        return []
    amend(injected, **fields)
    return [injected]


def _allowed_classes(allow: Allowed, library: str) -> tuple[type[Error], ...]:
    single = isinstance(allow, str | type | Enum) or not isinstance(allow, Iterable)
    entries: Iterable[Any] = (allow,) if single else allow  # type: ignore[assignment]
    return tuple(
        entry if isinstance(entry, type) and issubclass(entry, Error) else lookup(entry, library)
        for entry in entries
    )


_native.connect(check, ZERO_SUCCEEDS)
