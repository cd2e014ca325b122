"""Preconditions: the mirror of the C++ ENFORCE macros. They stay on under `python -O`."""

import inspect
import math
import operator
from collections.abc import Sequence
from functools import partial
from itertools import islice
from types import CoroutineType, FunctionType, GeneratorType
from typing import Any, Protocol, TypeVar, overload

from enforce._base.message import join_present
from enforce._base.text import show_value, text_from, text_of
from enforce._catalog.kinds import (
    InvalidArgumentError,
    InvalidTypeError,
    NotFoundError,
    PreconditionError,
)
from enforce._catalog.status_types import library_of_type
from enforce._checks.outcome import is_typed_status
from enforce._errors import Error, compose
from enforce._raising.announcing import announce
from enforce._raising.call_site import CallSite, caller

_T = TypeVar("_T")
_Message = object
_Class = type[Exception] | None

_A_STATUS = "a GPU status is false on success: check it with enforce.check"
_SEQUENCES = frozenset({tuple, list})
_OTHER_COLLECTIONS = frozenset({set, frozenset, type({}.values())})
_MESSAGES = frozenset({str, FunctionType})
_LAZY: dict[type, str] = {
    **dict.fromkeys((GeneratorType, map, filter, zip), "reduce it first, as in require(all(...))"),
    CoroutineType: "await it",
}


def require(condition: object, message: _Message = None, *, error: _Class = None) -> None:
    """Raise unless the condition holds. Unlike `assert`, it stays on under `python -O`.

    Args:
        condition: It passes or fails as it would in an `if`.
        message: Text to add to the error, or a function that makes it and is called on failure.
        error: An exception class to raise in place of the usual one.

    Raises:
        PreconditionError: The condition is false.
        TypeError: The condition is a likely mistake, such as a GPU status, a function that was not
            called or an array of many values. Or `error` is not an exception class.
    """
    __tracebackhide__ = True
    if error is not None:
        _check_class(error)
    if condition is True:
        return
    if not _holds(condition, message):
        site = caller()
        expected = _written(site, 0, "the condition to hold")
        raise _failure(error or PreconditionError, f"Expected {expected}", message, site)


def _holds(condition: Any, message: _Message) -> bool:
    """Raises TypeError for a likely mistake, such as a value that is always true."""
    __tracebackhide__ = True
    cls: type = type(condition)
    if cls is str:
        if type(message) is bool:
            raise TypeError("the condition comes first, and then the message")
        return bool(condition)
    if cls in _SEQUENCES:
        if condition and _starts_with_a_condition(condition):
            raise TypeError(
                f"a {cls.__name__} that is not empty is always true: "
                "write require(condition, message), or require(all(...))"
            )
        return bool(condition)
    if cls in _OTHER_COLLECTIONS:
        # Two, since a set may put a message before its condition.
        if any(_starts_with_a_condition([each]) for each in islice(condition, 2)):
            raise TypeError(
                f"a {cls.__name__} that is not empty is always true: write require(all(...))"
            )
        return bool(condition)
    if library_of_type(cls) or (isinstance(condition, tuple) and is_typed_status(condition)):
        raise TypeError(_A_STATUS)
    if cls in _LAZY:
        raise TypeError(f"a {cls.__name__} is always true: {_LAZY[cls]}")
    if callable(condition) and (cls is partial or inspect.isroutine(condition)):
        raise TypeError(
            "a function is always true: call it, or use require_not_none to check that there is one"
        )
    return _truth(condition)


def _starts_with_a_condition(items: Sequence[Any]) -> bool:
    """Other data is no mistake: it holds unless it is empty."""
    first = items[0]
    cls: type = type(first)
    if library_of_type(cls):
        raise TypeError(_A_STATUS)
    if cls is bool or (hasattr(first, "dtype") and str(first.dtype).endswith("bool")):
        return True
    has_message = len(items) > 1 and type(items[1]) in _MESSAGES
    # An array is data, and to read one may wait for the GPU.
    return has_message and not getattr(first, "shape", ()) and not first


class _Comparison(Protocol):
    def __call__(
        self, a: Any, b: Any, message: _Message = None, *, error: _Class = None
    ) -> None: ...


def _comparison(name: str, symbol: str) -> _Comparison:
    compare = getattr(operator, name)

    def require_comparison(
        a: Any, b: Any, message: _Message = None, *, error: _Class = None
    ) -> None:
        __tracebackhide__ = True
        if error is not None:
            _check_class(error)
        holds = compare(a, b)
        if holds is not True and not _truth(holds):
            site = caller()
            summary = (
                f"Expected {_written(site, 0, 'a')} {symbol} {_written(site, 1, 'b')}, "
                f"got {show_value(a)} vs {show_value(b)}"
            )
            raise _failure(error or InvalidArgumentError, summary, message, site)

    require_comparison.__name__ = require_comparison.__qualname__ = f"require_{name}"
    require_comparison.__doc__ = f"""Raise unless `a {symbol} b`. The error shows both values.

    Args:
        a: The left operand.
        b: The right operand.
        message: Text to add to the error, or a function that makes it and is called on failure.
        error: An exception class to raise in place of the usual one.

    Raises:
        InvalidArgumentError: The comparison is false.
        TypeError: The result is an array of many values, or `error` is not an exception class.
    """
    return require_comparison


require_eq = _comparison("eq", "==")
require_ne = _comparison("ne", "!=")
require_lt = _comparison("lt", "<")
require_le = _comparison("le", "<=")
require_gt = _comparison("gt", ">")
require_ge = _comparison("ge", ">=")


def require_not_none(value: _T | None, message: _Message = None, *, error: _Class = None) -> _T:
    """Return the value, unless it is None.

    Args:
        value: What must not be None.
        message: Text to add to the error, or a function that makes it and is called on failure.
        error: An exception class to raise in place of the usual one.

    Raises:
        NotFoundError: The value is None.
        TypeError: `error` is not an exception class.
    """
    __tracebackhide__ = True
    if error is not None:
        _check_class(error)
    if value is None:
        site = caller()
        summary = f"Expected {_written(site, 0, 'the value')} not to be None"
        raise _failure(error or NotFoundError, summary, message, site)
    return value


@overload
def require_instance(
    value: object, type: type[_T], message: _Message = None, *, error: _Class = None
) -> _T: ...
@overload
def require_instance(
    value: object, type: tuple[type[_T], ...], message: _Message = None, *, error: _Class = None
) -> _T: ...
@overload
def require_instance(
    value: object, type: Any, message: _Message = None, *, error: _Class = None
) -> Any: ...
def require_instance(
    value: object, type: Any, message: _Message = None, *, error: _Class = None
) -> Any:
    """Return the value, if it is of this type.

    Args:
        value: What to test.
        type: A class, or anything else that `isinstance` takes.
        message: Text to add to the error, or a function that makes it and is called on failure.
        error: An exception class to raise in place of the usual one.

    Raises:
        InvalidTypeError: The value is of another type.
        TypeError: `error` is not an exception class.
    """
    __tracebackhide__ = True
    if error is not None:
        _check_class(error)
    if not isinstance(value, type):
        site = caller()
        summary = (
            f"Expected {_written(site, 0, 'the value')} to hold {_type_name(type)}, "
            f"got {_type_name(value.__class__)}"
        )
        raise _failure(error or InvalidTypeError, summary, message, site)
    return value


def _check_class(error: object) -> None:
    if not (isinstance(error, type) and issubclass(error, Exception)):
        raise TypeError(f"error must be an exception class, not {show_value(error)}")


def _truth(value: object) -> bool:
    shape = getattr(value, "shape", ())
    if isinstance(shape, tuple) and shape and math.prod(shape) != 1:
        summary = f"Expected one truth value, got an array of shape {tuple(shape)}"
        advice = "reduce it first, as in require((a == b).all())"
        raise _failure(InvalidTypeError, summary, advice, caller())
    return bool(value)


def _written(site: CallSite, index: int, otherwise: str) -> str:
    argument = site.argument(index)
    return argument.text if argument else otherwise


def _type_name(cls: object) -> str:
    if isinstance(cls, tuple):
        return " or ".join(map(_type_name, cls))
    return cls.__qualname__ if isinstance(cls, type) else str(cls)


def _failure(cls: type[Exception], summary: str, message: _Message, site: CallSite) -> Exception:
    said = (
        None if message is None else text_from(message) if callable(message) else text_of(message)
    )
    summary = join_present(": ", summary, said) or summary
    if issubclass(cls, Error):
        return announce(compose(cls, summary=summary, location=site.location))
    try:
        return cls(summary)
    except Exception as problem:
        fallback = compose(PreconditionError, summary=summary, location=site.location)
        fallback.add_note(f"{cls.__name__} could not be made from a message: {text_of(problem)}")
        return fallback
