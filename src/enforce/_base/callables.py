"""What calling something gives: a value, a coroutine or a generator."""

import inspect
from collections.abc import Callable
from functools import partial


def is_async(function: object) -> bool:
    return _holds(inspect.iscoroutinefunction, function)


def is_generator(function: object) -> bool:
    return _holds(inspect.isgeneratorfunction, function)


def is_async_generator(function: object) -> bool:
    return _holds(inspect.isasyncgenfunction, function)


def _holds(test: Callable[[object], bool], function: object) -> bool:
    """Of a function, or of the `__call__` of an object, which `inspect` does not look at."""
    while isinstance(function, partial):
        function = function.func
    return test(function) or (callable(function) and test(type(function).__call__))
