"""Who holds a card's memory, by the driver's account and by the frameworks'."""

from enforce import _native
from enforce._base.log import best_effort
from enforce._base.memory import Line, Memory, Pool, memory_from
from enforce._catalog.registry import Platform
from enforce._frameworks.context import current_device
from enforce._frameworks.loaded_libraries import copies
from enforce._frameworks.registry import started

KFD = "/sys/class/kfd/kfd"


def ask_driver(platform: Platform, device: int | None) -> Memory | None:
    """With no device, it answers only if just one is visible."""
    if platform == "CUDA":
        return memory_from(_native.cuda_memory(-1 if device is None else device))
    if device is None or device != current_device("HIP"):
        return None
    from ctypes import c_void_p, cast

    hip = next(copies("hip"))
    get_info, get_bus_id = (
        cast(function, c_void_p).value or 0
        for function in (hip.hipMemGetInfo, hip.hipDeviceGetPCIBusId)
    )
    return memory_from(_native.hip_memory(device, get_info, get_bus_id, KFD))


def pools_on(device: int) -> tuple[Pool, ...]:
    pools = []
    for runtime in started():
        with best_effort("asking a framework of its memory"):
            pools.append(runtime.pool(device))
    return tuple(pool for pool in pools if pool and pool.in_use + pool.cached)


def lines_on(device: int) -> tuple[Line, ...]:
    with best_effort("reading a framework's memory history"):
        return tuple(line for runtime in started() for line in runtime.holding_lines(device))
    return ()
