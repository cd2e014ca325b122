"""The one walk over the exceptions that an exception links to."""

from collections import deque
from collections.abc import Callable, Iterator


def walk(
    exception: BaseException | None,
    *,
    contexts: bool = False,
    stop_at: Callable[[BaseException], bool] | None = None,
) -> Iterator[BaseException]:
    """The exception, then its causes and its group's members, the nearest first and each once.

    An exception that was merely being handled is no cause, so it comes only with `contexts`. The
    links of one that `stop_at` accepts are not followed.
    """
    pending, seen = deque([exception]), {}
    while pending:
        current = pending.popleft()
        if current is None or id(current) in seen:
            continue
        seen[id(current)] = current
        if stop_at is None or not stop_at(current):
            pending += (current.__cause__, current.__context__ if contexts else None)
            if isinstance(current, BaseExceptionGroup):
                pending += current.exceptions
        yield current
