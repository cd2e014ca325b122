"""What a framework's out-of-memory message states. It is from the moment of the failure."""

import re

from enforce._base.memory import Memory, Pool

_SIZE = r"(\d[\d,]{0,24}(?:\.\d+)?) ?(?:([KMGT])i?B|bytes)\b"
_ROUNDING = 1 << 24  # PyTorch gives hundredths of a GiB


def request_in(text: str) -> int | None:
    return _size_in(rf"allocat(?:e|ing) {_SIZE}", text)


def device_in(text: str) -> int | None:
    found = re.search(r"GPU (\d{1,4}) has a total capac", text)
    return int(found[1]) if found else None


def pool_in(text: str) -> Pool | None:
    in_use = _size_in(rf"{_SIZE} is allocated by PyTorch", text)
    cached = _size_in(rf"{_SIZE} is reserved by PyTorch but unallocated", text)
    if in_use is not None and cached is not None:
        return Pool("PyTorch", in_use, cached)
    # CuPy has emptied its cache before it gives up.
    held = _size_in(rf"\(allocated so far: {_SIZE}", text)
    return None if held is None else Pool("CuPy", held, 0)


def as_stated(memory: Memory, text: str) -> Memory:
    """By the time that an exception is adopted, the frames that it left may have freed much."""
    free, stated = _size_in(rf"of which {_SIZE} is free", text), pool_in(text)
    if free is not None and memory.free - free > _ROUNDING:
        own = None if memory.own is None else memory.own + memory.free - free
        memory = memory._replace(free=free, own=own)
    if stated is None:
        return memory
    pools = {pool.framework: pool for pool in memory.pools}
    now = pools.get(stated.framework, Pool(stated.framework, 0, 0))
    if abs(stated.in_use - now.in_use) + abs(stated.cached - now.cached) > _ROUNDING:
        pools[stated.framework] = stated
    return memory._replace(pools=tuple(pools.values()))


def _size_in(pattern: str, text: str) -> int | None:
    found = re.search(pattern, text)
    if found is None:
        return None
    return int(float(found[1].replace(",", "")) * (1 << 10 * " KMGT".index(found[2] or " ")))
