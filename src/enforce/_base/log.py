"""The `enforce` logger, which is imported only when there is something to say."""

from collections.abc import Mapping
from contextlib import suppress
from types import TracebackType
from typing import Literal

Level = Literal["debug", "warning", "error", "critical"]


def log(
    level: Level,
    template: str,
    *values: object,
    extra: Mapping[str, object] | None = None,
    exception: BaseException | None = None,
) -> None:
    """Never raises: not for a broken handler, nor when imports have stopped working at exit."""
    with suppress(Exception):
        import logging

        logger, number = logging.getLogger("enforce"), getattr(logging, level.upper())
        if logger.isEnabledFor(number):
            file, line, function, _ = logger.findCaller(stacklevel=2)
            info = (type(exception), exception, exception.__traceback__) if exception else None
            record = logger.makeRecord(
                logger.name, number, file, line, template, values, info, function
            )
            # Not by `extra=`, which raises if the program's record factory has set such a name.
            vars(record).update({**(extra or {}), **vars(record)})
            logger.handle(record)


class best_effort:
    """A block whose failure must not hide the error in hand. It is logged at debug level."""

    __slots__ = ("_doing",)

    def __init__(self, doing: str) -> None:
        self._doing = doing

    def __enter__(self) -> None: ...

    def __exit__(
        self,
        cls: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool:
        if not isinstance(exception, Exception):
            return False
        log("debug", "%s failed, and was left out", self._doing, exception=exception)
        return True
