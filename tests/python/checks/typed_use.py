"""Read by mypy --strict, which also fails on an ignore that is not needed."""

from collections.abc import Iterator
from typing import assert_type

import enforce


@enforce.enforce_gpu_success
@enforce.enforce_gpu_success("label", sync=True)
@enforce.retry
@enforce.retry(attempts=2, on=enforce.BusyError)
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
    enforce.misspelt()  # type: ignore[attr-defined]
