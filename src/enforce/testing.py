"""Make GPU calls fail on purpose, to test error handling on a machine with no GPU."""

import threading
from collections.abc import Iterator
from enum import Enum
from types import TracebackType
from typing import SupportsIndex

from enforce._base.taxonomy import Kind
from enforce._catalog.kinds import KIND_CLASSES
from enforce._catalog.lookup import lookup
from enforce._errors import Error, compose, injection_of, mark_injected
from enforce._raising import first_fatal, injection
from enforce._recovery.arguments import count

__all__ = ["each_fault", "inject"]

_Status = str | SupportsIndex | Enum | type[Error]
_MOST_NAMES_SHOWN = 20

_lock = threading.RLock()
_active: list["_Injection"] = []


def inject(
    status: _Status, *, at: str | None = None, after: int = 0, times: int = 1
) -> "_Injection":
    """Return a `with` block in which checked calls, decorated functions and guards fail.

    Args:
        status: The failure: a status's name, enum or class, or a kind.
        at: Fail only the function of this name, or the guard with this label.
        after: How many matching calls pass first.
        times: How many matching calls then fail.

    Raises:
        AssertionError: The block ended, and no call had been made to fail.
        LookupError: The catalog has no such failure.
        TypeError: An argument has the wrong type.
        ValueError: `after` is negative, or `times` is below 1.
    """
    if at is not None and not isinstance(at, str):
        raise TypeError(f"at is a function's name or a guard's label, not {at!r}")
    if after != 0 or isinstance(after, bool):
        count("after, unless it is 0,", after)
    return _Injection(_error_class(status), at, after, count("times", times))


def each_fault(status: _Status) -> Iterator["_Injection"]:
    """Yield `with` blocks that fail the first checked call, then the second, and so on.

    Each block swallows the error that it caused. The last one fails no call.

    Args:
        status: The failure: a status's name, enum or class, or a kind.

    Raises:
        AssertionError: A block was not entered, or made no checked call.
        LookupError: The catalog has no such failure.
        TypeError: `status` is not a status or a kind.
    """
    return _sweep(_error_class(status))


def _sweep(cls: type[Error]) -> Iterator["_Injection"]:
    passing = 0
    while True:
        step = _SweepStep(cls, None, passing, 1)
        yield step
        if not step._entered:
            raise AssertionError("run the block under each one: `with fault: ...`")
        if not step._fired:
            return
        passing += 1


def _error_class(status: _Status) -> type[Error]:
    if isinstance(status, type) and issubclass(status, Error):
        return status
    if isinstance(status, str) and (word := status.strip().lower()) in Kind.__members__:
        return KIND_CLASSES[Kind(word)]
    return lookup(status)


class _Injection:
    _calls_only = False

    def __init__(self, cls: type[Error], at: str | None, after: int, times: int) -> None:
        self._class, self._at, self._after, self._times = cls, at, after, times
        self._entered, self._token = False, object()
        self._matches = self._fired = 0
        self._others: dict[str, None] = {}

    def __enter__(self) -> None:
        with _lock:
            self._entered, self._matches, self._fired = True, 0, 0
            _active.append(self)
            injection.install(_fail_if_due)

    def __exit__(
        self,
        cls: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool | None:
        __tracebackhide__ = True
        with _lock:
            _active.remove(self)
            if not _active:
                injection.install(None)
            if self._fired:
                first_fatal.forget_injected()
        return self._conclude(exception)

    def _conclude(self, exception: BaseException | None) -> bool | None:
        __tracebackhide__ = True
        if self._fired:
            return None
        sites = f"named {self._at!r}" if self._at else "that enforce checks"
        problem = f"the injection never fired: {self._matches} calls {sites} were made"
        if self._after:
            problem += f", and the first {self._after} were to pass"
        if self._others:
            problem += f". Others were: {', '.join(self._others)}"
        if exception is None:
            raise AssertionError(problem)
        exception.add_note(problem)
        return None

    def _is_due(self, names: tuple[str, ...], is_call: bool) -> bool:
        if self._calls_only and not is_call:
            return False
        if self._at is not None and self._at not in names:
            if names and len(self._others) < _MOST_NAMES_SHOWN:
                self._others[names[0]] = None
            return False
        self._matches += 1
        return self._matches > self._after and self._fired < self._times

    def _fire(self) -> Error:
        self._fired += 1
        error = compose(self._class, detail="Injected by enforce.testing.")
        mark_injected(error, self._token)
        return error


class _SweepStep(_Injection):
    _calls_only = True
    _error: Error | None = None

    def _fire(self) -> Error:
        self._error = super()._fire()
        return self._error

    def _conclude(self, exception: BaseException | None) -> bool:
        __tracebackhide__ = True
        if exception is None and not self._matches:
            raise AssertionError("each_fault never fired: the block made no checked call")
        caused, self._error = self._error, None
        if caused is None or exception is None:
            return False
        # An error that was raised in turn, while cleaning up, is what the sweep is there to find.
        links = (exception, exception.__cause__)
        if any(isinstance(each, Error) and injection_of(each) is self._token for each in links):
            return True
        exception.add_note(f"each_fault had failed checked call {self._after + 1}: {caused.call}")
        return False


def _fail_if_due(names: tuple[str, ...], is_call: bool) -> Error | None:
    with _lock:
        for each in reversed(_active):
            if each._is_due(names, is_call):
                return each._fire()
    return None
