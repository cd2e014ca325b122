"""The error that an exception carries when it does not take our class."""

import weakref
from collections.abc import Callable
from typing import Any

from enforce._base.text import text_of

# Format 1 of a pickle has it under this name.
_ATTRIBUTE = "_enforce_error"
_WRAPPED = "_enforce_wrapped"

# A program's own exception may be sent on as its attributes, so a wrapper's is kept beside it.
_of_wrappers: dict[int, tuple[object, Any]] = {}


def companion_of(exception: BaseException) -> Any:
    cause, error = _of_wrappers.get(id(exception)) or vars(exception).get(_WRAPPED, (None, None))
    # One exception may be raised again from another cause.
    if error is not None and (exception.__cause__ is None or cause == _mark_of_cause(exception)):
        return error
    return vars(exception).get(_ATTRIBUTE)


def set_companion(exception: BaseException, error: object) -> None:
    vars(exception)[_ATTRIBUTE] = error


def set_wrapped_error(wrapper: BaseException, error: object) -> None:
    entry = _mark_of_cause(wrapper), error
    if not hasattr(type(wrapper), "__weakref__"):  # a builtin
        vars(wrapper)[_WRAPPED] = entry
        return
    if id(wrapper) not in _of_wrappers:
        weakref.finalize(wrapper, _of_wrappers.pop, id(wrapper), None)
    _of_wrappers[id(wrapper)] = entry


def copy_companion(
    original: BaseException, twin: BaseException, copy: Callable[[Any], object]
) -> None:
    """Give a copy of an exception its own copy of the error."""
    if (error := companion_of(original)) is not None:
        is_wrapped = error is not vars(original).get(_ATTRIBUTE)
        (set_wrapped_error if is_wrapped else set_companion)(twin, copy(error))


def _mark_of_cause(exception: BaseException) -> object:
    # Not the cause itself, whose frames may hold the wrapper.
    return id(exception.__cause__), text_of(exception.__cause__).partition("\n")[0]
