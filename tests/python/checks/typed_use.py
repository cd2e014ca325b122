"""Read by mypy --strict, which also fails on an ignore that is not needed."""

from collections.abc import Iterator
from datetime import timedelta
from typing import assert_type

import enforce


@enforce.enforce_gpu_success
@enforce.enforce_gpu_success("label", sync=True)
@enforce.retry
@enforce.retry(timeout=timedelta(seconds=1), on=enforce.BusyError)
@enforce.shrink_on_oom("size")
def decorated(size: int, *, name: str = "") -> float:
    return size / len(name)


@enforce.retry
async def fetch() -> bytes:
    return b""


async def use(maybe: int | None, anything: object) -> None:
    assert_type(decorated(1, name="x"), float)
    decorated("one")  # type: ignore[arg-type]
    assert_type(await fetch(), bytes)
    assert_type(enforce.require_not_none(maybe), int)
    assert_type(enforce.require_instance(anything, str), str)
    assert_type(enforce.map_batches(decorated, [1], 1), Iterator[float])
    assert_type(enforce.classify("text"), enforce.Error | None)
    assert_type(enforce.require_gpu().arch, str | None)
    with enforce.on_error(lambda error: assert_type(error.device, int | None)) as handle:
        handle.remove()
    enforce.misspelt()  # type: ignore[attr-defined]


class PoolError(enforce.GpuError, library="pool", success=0): ...


class PoolFullError(PoolError, enforce.OutOfMemoryError, status_name="POOL_FULL", code=3): ...
