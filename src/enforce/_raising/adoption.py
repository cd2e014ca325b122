"""Giving another framework's GPU exception our class too, without taking anything from it."""

from typing import NoReturn, Unpack

from enforce._base.log import best_effort
from enforce._base.message import ASYNCHRONOUS_HINT
from enforce._base.text import text_of
from enforce._catalog.records import from_record
from enforce._combined import combine
from enforce._errors import (
    Error,
    Fields,
    amend,
    is_announced,
    keep_original_text,
    mark_announced,
    restore,
    slot_values,
)
from enforce._raising.call_site import raised_at
from enforce._raising.first_fatal import announce

_GPU_PACKAGES = frozenset(
    """cuda cupy cupy_backends cupyx hip jax jaxlib nccl numba numba_cuda nvmath pycuda pynvml rmm
    rocm tensorflow triton""".split()  # noqa: SIM905
)
_FIELDS = frozenset(name for name in dir(Error) if not hasattr(Exception, name) and name[0] != "_")
# Where an exception that could not take our class keeps its error.
_COMPANION = "_enforce_error"


def carried_error(exception: BaseException) -> Error | None:
    """The error that an exception already is or carries. Nothing is classified."""
    return exception if isinstance(exception, Error) else vars(exception).get(_COMPANION)


def error_behind(exception: BaseException) -> Error | None:
    """The error that an exception is, or would be adopted as."""
    if (error := carried_error(exception)) is not None:
        return error
    if not _is_adoptable(exception):
        return None
    # While the interpreter exits, nothing can be imported. The first error matters more.
    with best_effort("classifying an exception"):
        from enforce._classify import classify

        return classify(exception)
    return None


def pass_on(exception: BaseException, label: str | None = None, *, pinned: bool = False) -> None:
    """Label an exception on its way out. Raises its adopted form, if it is to be replaced.

    `pinned` says that the device was idle when the block began, so a fault is the block's own.
    """
    __tracebackhide__ = True
    replacement = adopt(exception)
    if label is not None or pinned:
        _label(replacement, label, pinned)
    if replacement is not exception:
        try:
            raise_instead(replacement)
        finally:
            del replacement  # or this frame would tie it to its own traceback


def raise_instead(replacement: BaseException) -> NoReturn:
    """Raise from inside a handler, with no link to the exception that is being handled."""
    context, traceback = replacement.__context__, replacement.__traceback__
    try:
        raise replacement
    except BaseException:
        # A bare raise leaves these as they are set here.
        replacement.__context__, replacement.__traceback__ = context, traceback
        raise


def adopt(exception: BaseException) -> BaseException:
    """The exception to raise in this one's place: itself, unless it can take our class."""
    error = error_behind(exception)
    if error is None or _COMPANION in vars(exception):
        return exception
    if error is exception:
        return announce(error)
    if error.__traceback__ is not None or is_announced(error):
        # It is the exception's cause, which must stay as it is.
        error = _copy(error)
    place = error.location or raised_at(exception.__traceback__, _package(type(exception)))
    try:
        adopted = _combine(error, exception)
    except Exception:
        amend(error, location=place)
        vars(exception)[_COMPANION] = announce(error)
        exception.add_note(str(error))
        return exception
    amend(adopted, location=place)
    return announce(adopted)


def annotate(exception: BaseException, **fields: Unpack[Fields]) -> bool:
    """Set fields on the error that an adopted exception is or carries. False if it has none."""
    error = carried_error(exception)
    if error is None:
        return False
    if error is exception:
        amend(error, **fields)
        return True
    stale = str(error)
    amend(error, **fields)
    notes = getattr(exception, "__notes__", ())
    exception.__notes__ = [str(error) if note == stale else note for note in notes]
    return True


def _label(exception: BaseException, label: str | None, pinned: bool) -> None:
    error = carried_error(exception)
    if error is None:
        return
    if label is not None:
        annotate(exception, labels=(text_of(label), *error.labels))
    if pinned and error.hint and error.hint.endswith(ASYNCHRONOUS_HINT):
        annotate(exception, hint=error.hint.removesuffix(ASYNCHRONOUS_HINT).rstrip() or None)


def _is_adoptable(exception: BaseException) -> bool:
    if isinstance(exception, BaseExceptionGroup) or not isinstance(exception, Exception):
        return False
    return isinstance(exception, RuntimeError | OSError | MemoryError) or any(
        _package(cls) in _GPU_PACKAGES for cls in type(exception).__mro__
    )


def _package(cls: type) -> str:
    return str(cls.__module__).partition(".")[0]


def _copy(error: Error) -> Error:
    copy = from_record(error.to_dict() | {"message": None})
    if is_announced(error):
        mark_announced(copy)
    return copy


def _combine(error: Error, original: BaseException) -> Error:
    for name in _FIELDS:
        if hasattr(original, name) and getattr(original, name) != getattr(error, name):
            raise TypeError(f"our {name} would hide its own")
    adopted: Error = restore(combine(type(error), type(original)), original.args)
    vars(adopted).update(vars(error) | vars(original))
    for name, value in slot_values(original).items():
        setattr(adopted, name, value)
    adopted.__cause__ = original.__cause__
    adopted.__suppress_context__ = original.__suppress_context__
    adopted.__context__, adopted.__traceback__ = original.__context__, original.__traceback__
    keep_original_text(adopted, str(original))
    return adopted
