"""Handing back the GPU memory that a failed attempt has let go of."""

import gc

from enforce._base.log import best_effort, log
from enforce._base.memory import format_size
from enforce._frameworks.card_memory import pools_on
from enforce._frameworks.registry import started

_MUCH_GARBAGE = 64 << 20


def collect_garbage(name: str, device: int | None) -> None:
    with best_effort("collecting garbage"):
        before = _in_use(device)
        # A full collection is slow, and worth it only where it can free GPU memory.
        gc.collect(2 if started() else 1)
        if (freed := before - _in_use(device)) >= _MUCH_GARBAGE:
            log(
                "warning",
                "%s: collecting garbage freed %s of GPU memory, so a reference cycle keeps "
                "buffers alive after their last use",
                name,
                format_size(freed),
            )


def empty_caches() -> None:
    # A cache that cannot be emptied is no reason to give up, or to hide the first error.
    with best_effort("freeing memory"):
        for runtime in started():
            with best_effort("emptying a cache"):
                runtime.empty_cache()


def _in_use(device: int | None) -> int:
    return 0 if device is None else sum(pool.in_use for pool in pools_on(device))
