"""What a framework's out-of-memory message states. It is from the moment of the failure."""

import re

from enforce._base.memory import Memory, Pool, Process

_SIZE = r"(\d[\d,]{0,24}(?:\.\d+)?) ?(?:([KMGT])i?B|bytes)\b"
_FREE = rf"of which {_SIZE} is free"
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


def memory_in(text: str) -> Memory | None:
    """PyTorch's whole account of the card, for a reader that cannot ask the driver."""
    total = _size_in(rf"total capac\w+ of {_SIZE}", text)
    if not total:
        return None
    free, pool = _size_in(_FREE, text) or 0, pool_in(text)
    own = _size_in(rf"this process has {_SIZE}", text)
    listed = re.findall(rf"Process (\d{{1,10}}) has {_SIZE} memory in use", text)
    others = [Process(int(pid), None, _bytes(*size)) for pid, *size in listed]
    if others and own is None:
        # In a container PyTorch takes itself for another, and the nearest in size is it.
        pooled = pool.in_use + pool.cached if pool else 0
        itself = min(others, key=lambda each: abs(each.size - pooled))
        others.remove(itself)
        own = itself.size
    return Memory(total, free, own, tuple(others), pools=(pool,) if pool else ())


def would_help(size: int, memory: Memory, request: int | None) -> bool:
    """Whether so much is a real share of the card, and with it free the request would have fit."""
    if request is None:
        return size > max(memory.free, memory.total // 4)
    return size > memory.total // 10 and size + memory.free >= request


def is_mostly_own(memory: Memory) -> bool:
    return max(memory.own or 0, sum(pool.in_use for pool in memory.pools)) > memory.total // 2


def as_stated(memory: Memory, text: str) -> Memory:
    """By the time that an exception is adopted, the frames that it left may have freed much."""
    free, stated = _size_in(_FREE, text), pool_in(text)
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
    return found and _bytes(*found.groups())


def _bytes(number: str, unit: str | None) -> int:
    return int(float(number.replace(",", "")) * (1 << 10 * " KMGT".index(unit or " ")))
