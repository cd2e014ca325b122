"""A function whose results are checked: one of a `checked` API, or a decorated one."""

from collections.abc import Callable
from typing import Any

from enforce import _native
from enforce._catalog.registry import LIBRARIES
from enforce._checks.outcome import is_typed_status, read, split
from enforce._errors import Error, amend
from enforce._raising import injection
from enforce._raising.adoption import adopt, annotate, carried_error
from enforce._raising.call_site import caller
from enforce._raising.first_fatal import announce


class Checkpoint:
    def __init__(
        self,
        *names: str,
        library: str | None = None,
        api: object = None,
        is_call: bool = True,
    ) -> None:
        self.names = names
        self.library = library
        self.plain_success = None if library is None else LIBRARIES[library].usual_success
        self.api = api
        self.is_call = is_call

    def enter(self, *, name_the_call: bool = True) -> None:
        """Fail in place of the call, if a test has asked for that."""
        __tracebackhide__ = True
        error = injection.injected_error(self.names, self.is_call)
        if error is not None:
            amend(error, **self._place() if name_the_call else {"location": caller().location})
            try:
                raise error
            finally:
                del error  # or this frame would tie the error to its own traceback

    def settle(self, result: object) -> Any:
        """Check and unwrap a result that starts with a number, if that number is a status."""
        __tracebackhide__ = True
        if not is_typed_status(result) and (
            self.library is None or type(split(result)[0]) is not int
        ):
            return result
        outcome = read(result, self.library)
        if outcome.succeeded:
            return outcome.unwrap()
        raise announce(outcome.error(api=self.api, **self._place()))

    def adopt(self, exception: BaseException) -> BaseException:
        """What to raise when the function itself has raised."""
        if isinstance(exception, Error):
            return exception
        adopted = adopt(exception)
        if carried_error(adopted) is not None:
            annotate(adopted, **self._place())
        return adopted

    def _place(self) -> dict[str, Any]:
        site = caller()
        # A callback's caller, such as an event loop, does not spell the call that failed.
        written = site.expression
        spelled = written and (written.callee or "").rpartition(".")[2] in self.names
        call = written.text if written and spelled else f"{self.names[0]}(...)"
        return {"call": call, "location": site.location}


def _settle_traceably(
    _: object, result: object, site: Checkpoint, plain_success: int | None
) -> Any:
    status = result[0] if type(result) is tuple and result else result
    is_plain = type(status) is int and plain_success is None
    is_number = isinstance(status, int) or hasattr(type(status), "__members__")
    return site.settle(result) if is_number and not is_plain else result


# What a function's result comes to, which is itself unless it is a status.
settle = _native.make_settle(_settle_traceably)


def names_of(function: Callable[..., object]) -> tuple[str, str]:
    """A function's short and qualified names."""
    name = getattr(function, "__name__", type(function).__name__)
    return name, getattr(function, "__qualname__", name)


def check_function(function: object, decorator: str) -> None:
    if isinstance(function, classmethod | staticmethod):
        raise TypeError(f"put @{decorator} below @{type(function).__name__}")
    if not callable(function) or isinstance(function, type):
        raise TypeError(f"@{decorator} decorates a function, not {function!r}")
