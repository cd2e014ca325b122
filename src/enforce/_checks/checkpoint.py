"""A function whose results are checked: one of a `checked` API, or a decorated one."""

from collections.abc import Callable
from importlib import import_module
from types import CoroutineType, ModuleType
from typing import Any

from enforce import _native
from enforce._catalog.functions import returns_no_status
from enforce._catalog.registry import LIBRARIES
from enforce._checks.outcome import is_typed_status, read, split
from enforce._errors import Error, amend
from enforce._raising import injection
from enforce._raising.adoption import adopt
from enforce._raising.announcing import announce
from enforce._raising.call_site import caller
from enforce._raising.finding import error_behind


class Checkpoint:
    def __init__(
        self,
        *names: str,
        library: str | None = None,
        api: object = None,
        is_call: bool = True,
        on_coroutine: Callable[[Any], object] | None = None,
    ) -> None:
        self.names = names
        self.library = library
        self.plain_success = None if library is None else LIBRARIES[library].usual_success
        self.api = api
        self.is_call = is_call
        self.on_coroutine = on_coroutine

    def enter(self, *, name_the_call: bool = True) -> None:
        """Fail in place of the call, if a test has asked for that."""
        __tracebackhide__ = True
        error = injection.injected_error(self.names, self.is_call)
        if error is not None:
            amend(error, **self._place() if name_the_call else {"location": caller().location})
            try:
                raise announce(error)
            finally:
                del error  # or this frame would tie the error to its own traceback

    def settle(self, result: object) -> Any:
        """Check and unwrap a result that starts with a status, and hand a coroutine on."""
        __tracebackhide__ = True
        if type(result) is CoroutineType and self.on_coroutine is not None:
            return self.on_coroutine(result)
        is_plain = type(result) is tuple or not isinstance(result, tuple)
        if not is_plain and not hasattr(result, "_fields"):  # a shape, such as torch.Size
            return result
        if not is_typed_status(result) and (
            self.library is None or type(split(result)[0]) is not int
        ):
            return result
        outcome = read(result, self.library)
        if outcome.succeeded:
            return outcome.unwrap() if is_plain else result
        raise announce(outcome.error(self.names[0], api=self.api, **self._place()))

    def adopt(self, exception: BaseException) -> BaseException:
        """What to raise when the function itself has raised."""
        if isinstance(exception, Error) or error_behind(exception) is None:
            return exception
        return adopt(exception, **self._place())

    def reduce(self, protocol: int) -> tuple[Any, ...]:
        """Pickle a function of a `checked` API, as the way to make it again."""
        owner = self.api.__name__ if isinstance(self.api, ModuleType) else self.api
        return checked_function, (owner, self.names[0], self.library)

    def _place(self) -> dict[str, Any]:
        site = caller()
        # A callback's caller, such as an event loop, does not spell the call that failed.
        written = site.expression
        spelled = written and (written.callee or "").rpartition(".")[2] in self.names
        call = written.text if written and spelled else f"{self.names[0]}(...)"
        return {"call": call, "location": site.location}


def settle(result: object, site: Checkpoint) -> Any:
    """What a function's result comes to, which is itself unless it is a status."""
    status = result[0] if isinstance(result, tuple) and result else result
    is_plain = type(status) is int and site.plain_success is None
    is_number = isinstance(status, int) or hasattr(type(status), "__members__")
    return site.settle(result) if is_number and not is_plain else result


def _attempt_traceably(
    _: object,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    site: Checkpoint,
    plain_success: int | None,
) -> Any:
    if injection.injector:
        site.enter()
    result = function(*args, **kwargs)
    return site.settle(result) if type(result) is CoroutineType else settle(result, site)


# Calls a function, unless a test fails it first, and settles its result.
attempt = _native.make_attempt(_attempt_traceably, lambda: "attempt")
# So that a coroutine reaches `Checkpoint.settle`, with no test of its own on the success path.
_native.remember_status_type(CoroutineType)


def checked_function(owner: object, name: str, library: str | None) -> Any:
    """Stored pickles name this function."""
    api = import_module(owner) if isinstance(owner, str) else owner
    site = Checkpoint(name, library=library, api=api)
    plain_success = None if library and returns_no_status(name) else site.plain_success
    return _native.CheckedFunction(getattr(api, name), site, plain_success)


def names_of(function: Callable[..., object]) -> tuple[str, str]:
    """A function's short and qualified names."""
    name = getattr(function, "__name__", type(function).__name__)
    return name, getattr(function, "__qualname__", name)


def check_function(function: object, decorator: str) -> None:
    if isinstance(function, classmethod | staticmethod):
        raise TypeError(f"put @{decorator} below @{type(function).__name__}")
    if not callable(function) or isinstance(function, type):
        raise TypeError(f"@{decorator} decorates a function, not {function!r}")
