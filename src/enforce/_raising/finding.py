"""Finding the error that an exception stands for. Nothing here has a side effect."""

from collections.abc import Callable

from enforce._base.chains import walk
from enforce._base.companions import companion_of
from enforce._base.log import best_effort
from enforce._base.taxonomy import Kind
from enforce._base.text import text_of
from enforce._errors import Error, GpuError, original_text
from enforce._frameworks.pools import is_remote_traceback
from enforce._frameworks.registry import is_of_a_gpu_package

# Under torch.ops a failed precondition of ours arrives as a builtin, with only its text.
_OWN_HEADLINES = tuple(f"{kind} (enforce): " for kind in Kind)


def carried_error(exception: BaseException) -> Error | None:
    """The error that an exception already is or carries. Nothing is classified."""
    return exception if isinstance(exception, Error) else companion_of(exception)


def error_behind(exception: BaseException) -> Error | None:
    """The error that an exception is, wraps or groups, or would be adopted as."""
    if (error := carried_error(exception)) is not None:
        return error
    if not isinstance(exception, Exception) or not any(map(_may_report, walk(exception))):
        return None
    # While the interpreter exits, nothing can be imported. The first error matters more.
    with best_effort("classifying an exception"):
        from enforce._match.exceptions import reported_by

        return reported_by(exception)
    return None


def holds_for_every_failure(exception: BaseException, test: Callable[[Error], bool]) -> bool:
    """Whether the exception's error passes, and that of each member of a group behind it."""
    groups = (
        link
        for link in walk(exception, stop_at=_is_settled)
        if isinstance(link, BaseExceptionGroup) and not _is_settled(link)
    )
    failures = [exception, *(member for group in groups for member in group.exceptions)]
    return all(error is not None and test(error) for error in map(error_behind, failures))


def can_take_our_class(exception: BaseException) -> bool:
    if isinstance(exception, BaseExceptionGroup) or not isinstance(exception, Exception):
        return False
    if type(exception) in (IndexError, ValueError, TypeError):
        return text_of(exception).startswith(_OWN_HEADLINES)
    is_builtin = isinstance(exception, RuntimeError | OSError | MemoryError)
    return is_builtin or is_of_a_gpu_package(exception)


def _may_report(exception: BaseException) -> bool:
    return (
        isinstance(carried_error(exception), GpuError)
        or can_take_our_class(exception)
        or is_remote_traceback(exception)
    )


def _is_settled(exception: BaseException) -> bool:
    """Whether it is a failure in its own right, whatever its cause. An adopted one may wrap."""
    return isinstance(exception, Error) and original_text(exception) is None
