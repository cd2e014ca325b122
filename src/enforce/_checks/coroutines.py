"""Taking over the coroutine that a plain function has returned, whose work is yet to be done."""

from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any


class _Unstarted:
    """If ours is closed before it starts, so is this, which would warn that nobody awaited it."""

    def __init__(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        self._coroutines = [coroutine]

    def __await__(self) -> Generator[Any, Any, Any]:
        return self._coroutines.pop().__await__()

    def __del__(self) -> None:
        for coroutine in self._coroutines:
            coroutine.close()


def take_over(coroutine: Any, finish: Callable[[Awaitable[Any]], Any]) -> Any:
    """The coroutine of `finish`, which is to await this one, under this one's name."""
    ours = finish(_Unstarted(coroutine))
    ours.__name__, ours.__qualname__ = coroutine.__name__, coroutine.__qualname__
    return ours
