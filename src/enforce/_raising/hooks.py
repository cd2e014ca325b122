"""`on_error`: the user's functions that see each GPU error."""

from _thread import get_ident
from collections.abc import Callable

from enforce._base.callables import is_async
from enforce._base.log import log
from enforce._errors import GpuError

Hook = Callable[[GpuError], object]

_registered: dict["on_error", Hook] = {}
_threads_in_a_hook: set[int] = set()


class on_error:
    """Call `hook(error)` once for each GpuError in this process: raised, adopted, retried or
    warned of. It lasts until `remove()`, or the end of a `with` block.

    A hook that fails is logged and changes nothing.
    """

    __module__ = "enforce"

    def __init__(self, hook: Hook, /) -> None:
        if not callable(hook) or is_async(hook):
            raise TypeError(f"on_error takes a function that is not async, not {hook!r}")
        _registered[self] = hook

    def remove(self) -> None:
        _registered.pop(self, None)

    def __enter__(self) -> "on_error":
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def run_hooks(error: GpuError) -> None:
    # On a lost context a hook's own GPU call fails too, and would call it again without end.
    if not _registered or get_ident() in _threads_in_a_hook:
        return
    _threads_in_a_hook.add(get_ident())
    try:
        for hook in _registered.copy().values():
            try:
                hook(error)
            except Exception as failure:
                log("error", "the on_error hook %r failed", hook, exception=failure)
    finally:
        _threads_in_a_hook.discard(get_ident())
