"""`@enforce_gpu_success`: check what a function returns, and guard its body."""

import sys
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from functools import partial, wraps
from typing import Any, TypeVar, overload

from enforce._base import environment
from enforce._base.callables import is_async, is_async_generator, is_generator
from enforce._catalog.lookup import find_library
from enforce._checks import synchronize
from enforce._checks.checkpoint import Checkpoint, attempt, check_function, names_of, settle
from enforce._checks.coroutines import take_over
from enforce._checks.guard import check_label
from enforce._raising.adoption import pass_on

_F = TypeVar("_F", bound=Callable[..., Any])


@overload
def enforce_gpu_success(
    label: str | None = None, *, library: str | None = None, sync: bool | None = None
) -> Callable[[_F], _F]: ...
@overload
def enforce_gpu_success(
    label: _F, *, library: str | None = None, sync: bool | None = None
) -> _F: ...
def enforce_gpu_success(
    label: Any = None, *, library: str | None = None, sync: bool | None = None
) -> Any:
    """Decorate a function: its body runs as under `guard`, and a status that it returns is checked.

    A status is unwrapped as by `check`, and any other result passes through. The function may be
    async or a generator. With no arguments, the parentheses can be left out.

    Args:
        label: What the function does. It is added to the errors that leave the function.
        library: With this, a plain number that the function returns is a status of that library.
        sync: Wait for the GPU before and after the body, as in `guard`.

    Raises:
        GpuError: From the decorated function, if it returns a failure or a GPU error leaves it.
        TypeError: The label is not a string, or what is decorated is not a function.
        ValueError: `library` is unknown.
    """
    if callable(label) or isinstance(label, classmethod):
        return enforce_gpu_success(library=library, sync=sync)(label)
    check_label(label)
    name = None if library is None else find_library(library).name

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        check_function(function, "enforce_gpu_success")
        site = Checkpoint(*names_of(function), *filter(None, [label]), library=name)
        body = _Body(site, label, environment.SYNC if sync is None else sync)
        return wraps(function)(_wrapper_for(function)(function, body))

    return decorate


class _Body:
    """A guard around one stretch of a function's own code."""

    def __init__(self, site: Checkpoint, label: str | None, sync: bool) -> None:
        self.site, self.label, self.sync = site, label, sync

    def __enter__(self) -> None:
        if self.sync:
            synchronize.wait_before_block(None)

    def __exit__(self, cls: object, exception: BaseException | None, traceback: object) -> None:
        __tracebackhide__ = True
        if exception is not None:
            pass_on(exception, self.label, pinned=self.sync)
        elif self.sync:
            synchronize.wait_after_block(None, self.label)

    def settle(self, result: object) -> Any:
        return settle(result, self.site)


def _wrapper_for(function: Callable[..., Any]) -> Callable[..., Callable[..., Any]]:
    if is_async(function):
        return _wrap_coroutine
    if is_generator(function):
        return _wrap_generator
    if is_async_generator(function):
        return _wrap_async_generator
    return _wrap_function


def _wrap_function(function: Callable[..., Any], body: _Body) -> Callable[..., Any]:
    async def finish(returned: Awaitable[Any]) -> Any:
        with body:
            return body.settle(await returned)

    site, plain_success = body.site, body.site.plain_success
    site.on_coroutine = partial(take_over, finish=finish)

    def synchronizing(*args: Any, **kwargs: Any) -> Any:
        with body:
            return attempt(function, args, kwargs, site, plain_success)

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        try:
            return attempt(function, args, kwargs, site, plain_success)
        except Exception as exception:
            pass_on(exception, body.label)
            raise

    return synchronizing if body.sync else wrapper


def _wrap_coroutine(function: Callable[..., Any], body: _Body) -> Callable[..., Any]:
    async def wrapper(*args: Any, **kwargs: Any) -> Any:
        with body:
            body.site.enter()
            return body.settle(await function(*args, **kwargs))

    return wrapper


def _wrap_generator(function: Callable[..., Any], body: _Body) -> Callable[..., Any]:
    # Each step is guarded alone, since what runs between steps is the consumer's work.
    def wrapper(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        generator = function(*args, **kwargs)
        with body:
            body.site.enter()
        resume, value = generator.send, None
        while True:
            with body:
                try:
                    item = [resume(value)]
                except StopIteration as stop:
                    return body.settle(stop.value)
                finally:
                    value = None
            try:
                # Popped, so that this frame holds no batch while the next one is made.
                resume, value = generator.send, (yield item.pop())
            except BaseException as thrown:
                resume, value = generator.throw, thrown

    return wrapper


def _wrap_async_generator(function: Callable[..., Any], body: _Body) -> Callable[..., Any]:
    async def wrapper(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        generator = function(*args, **kwargs)
        with body:
            body.site.enter()
        resume: Callable[[Any], Any] = partial(_start_unwatched, generator)
        value = None
        while True:
            with body:
                try:
                    item = [await resume(value)]
                except StopAsyncIteration:
                    return
                finally:
                    value = None
            try:
                resume, value = generator.asend, (yield item.pop())
            except BaseException as thrown:
                resume, value = generator.athrow, thrown

    return wrapper


def _start_unwatched(generator: AsyncGenerator[Any, Any], value: None) -> Any:
    # The event loop closes each generator that it has seen start. Ours closes this one, and the
    # two would do it at once.
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda generator: None)
    try:
        return generator.asend(value)
    finally:
        sys.set_asyncgen_hooks(*hooks)
