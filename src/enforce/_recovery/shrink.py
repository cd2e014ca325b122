"""`@shrink_on_oom` and `map_batches`: the same work again, in smaller pieces."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from types import CoroutineType
from typing import Any, TypeVar

from enforce._base.callables import is_async, is_async_generator, is_generator
from enforce._base.taxonomy import Recovery
from enforce._checks.checkpoint import Checkpoint, names_of
from enforce._raising import injection
from enforce._raising.finding import holds_for_every_failure
from enforce._recovery import arguments
from enforce._recovery.attempts import BeforeRetry, On, Rules
from enforce._recovery.wrapping import Arguments, CallAttempts, check_repeatable, wrap

_F = TypeVar("_F", bound=Callable[..., Any])
_R = TypeVar("_R")

_NOT_AT_ONCE = "map_batches needs a function that does its work at once: {!r}"


def _needs_less_memory(exception: Exception) -> bool:
    return holds_for_every_failure(exception, lambda error: error.recovery is Recovery.free_memory)


class _Parameter:
    """One parameter of a function, however a call passes it."""

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        parameters = inspect.signature(function).parameters
        found = parameters.get(name)
        if found is None and any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
            found = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY)
        if found is None or found.kind in (found.VAR_POSITIONAL, found.VAR_KEYWORD):
            raise TypeError(
                f"{names_of(function)[1]} has no parameter {name!r} to shrink: "
                f"it has {', '.join(parameters) or 'none'}"
            )
        self.name, self._parameter = name, found
        self._position = None if found.kind is found.KEYWORD_ONLY else list(parameters).index(name)
        self._defaults = tuple(each.default for each in parameters.values())

    def read(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> int:
        if self._position is not None and self._position < len(args):
            return arguments.count(self.name, args[self._position])
        value = kwargs.get(self.name, self._parameter.default)
        if value is self._parameter.empty:
            raise TypeError(f"missing the argument {self.name!r}")
        return arguments.count(self.name, value)

    def write(self, args: tuple[Any, ...], kwargs: dict[str, Any], size: int) -> Arguments:
        position = self._position
        if position is None or (
            position >= len(args) and self._parameter.kind is not self._parameter.POSITIONAL_ONLY
        ):
            return args, kwargs | {self.name: size}
        before = (*args, *self._defaults[len(args) :])[:position]
        return (*before, size, *args[position + 1 :]), kwargs


class _Halving(CallAttempts):
    def __init__(self, rules: Rules, name: str, what: str, size: int, minimum: int) -> None:
        super().__init__(rules, name)
        self.size, self._what, self._minimum = size, what, minimum

    def plan_next(self) -> str | None:
        if self.size <= self._minimum:
            return None
        previous, self.size = self.size, max(self.size // 2, self._minimum)
        return f"shrinking {self._what} from {previous} to {self.size}"


class _HalvingArgument(_Halving):
    parameter: _Parameter

    def arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
        return self.parameter.write(args, kwargs, self.size)


def shrink_on_oom(
    name: str,
    /,
    *,
    minimum: int = 1,
    on: On | None = None,
    before_retry: BeforeRetry | None = None,
) -> Callable[[_F], _F]:
    """Decorate a function so that one argument is halved each time the GPU runs out of memory.

    Each call starts from the size that it was given. The function must be safe to repeat.

    Args:
        name: The parameter to halve, such as "batch_size". Its value must be an integer.
        minimum: The smallest size to try.
        on: Which failures to try again after, in place of the usual ones: an exception class, a
            tuple of them, or a function that takes the exception.
        before_retry: Called as `before_retry(error, attempt)` before each new attempt, to undo
            half-done work.

    Raises:
        OutOfMemoryError: From the decorated function, if even `minimum` does not fit.
        TypeError: An argument has the wrong type, or the function is a generator or lacks the
            parameter.
        ValueError: `minimum`, or the size in a call, is below 1.
    """
    if not isinstance(name, str):
        raise TypeError('name the argument to halve, as in @shrink_on_oom("batch_size")')
    minimum = arguments.count("minimum", minimum)
    rules = Rules(on, before_retry, _needs_less_memory)

    def decorate(function: _F) -> _F:
        check_repeatable(function, "shrink_on_oom")
        parameter, function_name = _Parameter(function, name), names_of(function)[1]

        def begin(args: tuple[Any, ...], kwargs: dict[str, Any]) -> CallAttempts:
            size = parameter.read(args, kwargs)
            attempts = _HalvingArgument(rules, function_name, name, size, minimum)
            attempts.parameter = parameter
            return attempts

        return wrap(function, rules, begin, begin_first=True)

    return decorate


def map_batches(
    function: Callable[[Any], _R],
    items: Any,
    size: int,
    *,
    on: On | None = None,
    before_retry: BeforeRetry | None = None,
) -> Iterator[_R]:
    """Yield `function(batch)` for slices of `items`, in order.

    A batch that runs out of memory is halved, and later batches keep the size that fitted.

    Args:
        function: Does the work for one batch. It may not be async or a generator.
        items: A sequence, array or tensor.
        size: The number of items in the first batch.
        on: Which failures to try again after, in place of the usual ones: an exception class, a
            tuple of them, or a function that takes the exception.
        before_retry: Called as `before_retry(error, attempt)` before each new attempt, to undo
            half-done work.

    Raises:
        OutOfMemoryError: Even a batch of one item does not fit.
        TypeError: An argument has the wrong type.
        ValueError: `size` is below 1.
    """
    deferred = (is_async, is_generator, is_async_generator)
    if not callable(function) or any(test(function) for test in deferred):
        raise TypeError(_NOT_AT_ONCE.format(function))
    size = arguments.count("size", size)
    rules = Rules(on, before_retry, _needs_less_memory)
    rules.refuse_async_hook()
    if isinstance(items, Mapping) or not (
        hasattr(items, "__len__") and hasattr(items, "__getitem__")
    ):
        raise TypeError(f"items must be a sequence, array or tensor, not {type(items).__name__}")
    return _batches(function, items, size, rules)


def _batches(function: Callable[[Any], _R], items: Any, size: int, rules: Rules) -> Iterator[_R]:
    site = Checkpoint(*names_of(function), is_call=False)
    start, total = 0, len(items)
    while start < total:
        attempts = _Halving(rules, site.names[1], "the batch", min(size, total - start), 1)
        results: list[_R] = []
        try:
            while not results:
                batch = None
                try:
                    if injection.injector:
                        site.enter()
                    results.append(function(batch := items[start : start + attempts.size]))
                except Exception as exception:
                    if not attempts.goes_on(exception, function, batch):
                        raise
                del batch
                if not results:
                    attempts.prepare_at_once()
        finally:
            attempts.pause.end()
        if isinstance(results[0], CoroutineType):
            results[0].close()
            raise TypeError(_NOT_AT_ONCE.format(function))
        size = attempts.size
        start += size
        # Popped, so that this frame holds no result while the next one is made.
        yield results.pop()
