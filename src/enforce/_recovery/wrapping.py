"""The loop that the recovery decorators put around a function."""

import inspect
import time
from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import Any, NoReturn, TypeVar, cast

from enforce._base.callables import is_async, is_async_generator, is_generator
from enforce._checks.checkpoint import Checkpoint, attempt, check_function, names_of, settle
from enforce._checks.coroutines import take_over
from enforce._recovery.attempts import Attempts, Rules

_F = TypeVar("_F", bound=Callable[..., Any])

Arguments = tuple[tuple[Any, ...], dict[str, Any]]


class CallAttempts(Attempts):
    def arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
        """The arguments for the next attempt."""
        return args, kwargs


Begin = Callable[[tuple[Any, ...], dict[str, Any]], CallAttempts]


def check_repeatable(function: Callable[..., Any], decorator: str) -> None:
    check_function(function, decorator)
    if is_generator(function) or is_async_generator(function):
        raise TypeError(
            f"@{decorator} cannot repeat a generator, since its items would come twice: "
            "decorate the function that makes one item"
        )


def wrap(function: _F, rules: Rules, begin: Begin, *, begin_first: bool) -> _F:
    """Unless `begin_first`, `begin` may be put off until an attempt has failed."""
    site = Checkpoint(*names_of(function), is_call=False, on_coroutine=_leave_the_plain_loop)
    if is_async(function):
        wrapper = _wrap_coroutine(function, site, begin)
    else:
        rules.refuse_async_hook()
        wrapper = _wrap_function(function, site, begin, begin_first)
    return cast(_F, wraps(function)(wrapper))


class _ReturnedCoroutine(BaseException):
    """An exception, since a handler costs other calls nothing, and testing the result would."""

    def go_on(self, *call: Any) -> Any:
        """A coroutine that awaits the returned one, and then makes any further attempts."""
        return take_over(self.args[0], partial(_await_attempts, *call))


def _leave_the_plain_loop(coroutine: object) -> NoReturn:
    raise _ReturnedCoroutine(coroutine)


def _wrap_function(
    function: Callable[..., Any], site: Checkpoint, begin: Begin, begin_first: bool
) -> Callable[..., Any]:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return _make_attempts(function, site, begin(args, kwargs), args, kwargs)

    def quick_wrapper(*args: Any, **kwargs: Any) -> Any:
        try:
            return attempt(function, args, kwargs, site, None)
        except _ReturnedCoroutine as returned:
            return returned.go_on(function, site, begin(args, kwargs), args, kwargs)
        except Exception as exception:
            attempts = begin(args, kwargs)
            if not attempts.goes_on(exception, function, args, kwargs):
                raise
        return _make_attempts(function, site, attempts, args, kwargs)

    return wrapper if begin_first else quick_wrapper


def _make_attempts(
    function: Callable[..., Any],
    site: Checkpoint,
    attempts: CallAttempts,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    """From the first, or from one that has failed."""
    try:
        while True:
            if attempts.made:
                attempts.prepare_at_once()
                attempts.give_up_if_late(attempts.delay)
                if attempts.delay:
                    time.sleep(attempts.delay)
                    attempts.give_up_if_late()
                args, kwargs = attempts.arguments(args, kwargs)
            try:
                return attempt(function, args, kwargs, site, None)
            except _ReturnedCoroutine as returned:
                return returned.go_on(function, site, attempts, args, kwargs)
            except Exception as exception:
                if not attempts.goes_on(exception, function, args, kwargs):
                    raise
    finally:
        attempts.pause.end()


def _wrap_coroutine(
    function: Callable[..., Any], site: Checkpoint, begin: Begin
) -> Callable[..., Any]:
    async def wrapper(*args: Any, **kwargs: Any) -> Any:
        attempts = begin(args, kwargs)
        try:
            site.enter()
            return settle(await function(*args, **kwargs), site)
        except Exception as exception:
            if not attempts.goes_on(exception, function, args, kwargs):
                raise
        return await _await_attempts(function, site, attempts, args, kwargs, None)

    return wrapper


async def _await_attempts(
    function: Callable[..., Any],
    site: Checkpoint,
    attempts: CallAttempts,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    pending: Awaitable[Any] | None,
) -> Any:
    """Go on from an attempt that is `pending` or, with none, from one that has failed."""
    try:
        while True:
            if pending is None:
                await _wait(attempts)
                args, kwargs = attempts.arguments(args, kwargs)
            try:
                if pending is None:
                    site.enter()
                    pending = function(*args, **kwargs)
                # A plain function need not give a coroutine each time.
                return settle(await pending if inspect.isawaitable(pending) else pending, site)
            except Exception as exception:
                if not attempts.goes_on(exception, function, args, kwargs):
                    raise
            pending = None
    finally:
        attempts.pause.end()


async def _wait(attempts: CallAttempts) -> None:
    import asyncio

    if inspect.isawaitable(outcome := attempts.prepare()):
        await outcome
    attempts.give_up_if_late(attempts.delay)
    if attempts.delay:
        await asyncio.sleep(attempts.delay)
        attempts.give_up_if_late()
