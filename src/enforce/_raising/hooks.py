"""`on_error`: the user's functions that see each GPU error."""

from _thread import _local
from collections.abc import Callable

from enforce._base.callables import is_async
from enforce._errors import GpuError
from enforce._raising.reporting import log_error

Hook = Callable[[GpuError], object]

_registered: dict["on_error", Hook] = {}
_this_thread = _local()


class on_error:
    """Call `hook` once for each `GpuError` that this process raises, adopts, retries or warns of.

    The hook lasts until `remove()` is called, or until the end of a `with` block.

    Args:
        hook: Called as `hook(error)`. If it raises, that is logged and changes nothing.

    Raises:
        TypeError: `hook` is not a function, or is async.
    """

    __module__ = "enforce"

    def __init__(self, hook: Hook, /) -> None:
        if not callable(hook) or is_async(hook):
            raise TypeError(f"on_error takes a function that is not async, not {hook!r}")
        _registered[self] = hook

    def remove(self) -> None:
        """Stop calling the hook. It never raises."""
        _registered.pop(self, None)

    def __enter__(self) -> "on_error":
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def run_hooks(error: GpuError) -> None:
    # On a lost context a hook's own GPU call fails too, and would call it again without end.
    if not _registered or getattr(_this_thread, "is_in_a_hook", False):
        return
    _this_thread.is_in_a_hook = True
    try:
        for hook in _registered.copy().values():
            try:
                hook(error)
            except Exception as failure:
                log_error("error", "the hook %r failed", hook, error=error, exception=failure)
    finally:
        _this_thread.is_in_a_hook = False
