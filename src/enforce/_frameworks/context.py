"""Asking a started runtime about its context. Nothing here makes one, waits or spoils a capture."""

from collections.abc import Iterator
from typing import Any

from enforce._catalog.lookup import error_for_code
from enforce._catalog.registry import LIBRARIES, Platform
from enforce._frameworks.interface import Status
from enforce._frameworks.loaded_libraries import copies, is_started, relaxed_capture

# No other thread can be capturing it, as one could the legacy stream.
_THIS_THREADS_STREAM = 2
_NO_DEVICE = (100, 101)


def current_device(platform: Platform | None) -> int | None:
    """This thread's device, on this platform or else on whichever has been started."""
    for each in [platform] if platform else ("CUDA", "HIP"):
        if is_started(each):
            status, device = _ask_device(each)
            return device if status == 0 else None
    return None


def uses_several_devices(platform: Platform) -> bool:
    """HIP does not say which devices are in use, so there it is whether several are visible."""
    if platform == "CUDA":
        return any(len(_active_devices(driver)) > 1 for driver in copies("cuda_driver"))
    import ctypes

    count = ctypes.c_int()
    is_known = is_started("HIP") and next(copies("hip")).hipGetDeviceCount(ctypes.byref(count)) == 0
    return is_known and count.value > 1


def is_hip_context_lost() -> bool | None:
    """A dead device fails every later call. None if the runtime has not been started."""
    status = _ask_device("HIP")[0] if is_started("HIP") else None
    return None if status is None or status in _NO_DEVICE else status != 0


def is_any_context_lost() -> bool | None:
    """None if this process has no context to ask."""
    answers = [_is_fatal(status) for status, _ in _answers()]
    return any(answers) if answers else None


def standing_faults() -> Iterator[tuple[Status, int | None]]:
    """What each lost context of this process answers, and its device."""
    return (answer for answer in _answers() if _is_fatal(answer[0]))


def _answers() -> Iterator[tuple[Status, int | None]]:
    for driver in copies("cuda_driver"):
        yield from _cuda_answers(driver)
    if is_started("HIP"):
        yield Status("hip", _ask_device("HIP")[0]), None


def _is_fatal(status: Status) -> bool:
    # These calls have no argument to refuse, so an ambiguous status means a dead device.
    is_ambiguous = status.code in LIBRARIES[status.library].facts.ambiguous_codes
    return status.code != 0 and (is_ambiguous or error_for_code(*status).fatal)


def _ask_device(platform: Platform) -> tuple[int, int]:
    import ctypes

    library, name = (
        ("hip", "hipGetDevice") if platform == "HIP" else ("cuda_driver", "cuCtxGetDevice")
    )
    device = ctypes.c_int()
    return getattr(next(copies(library)), name)(ctypes.byref(device)), device.value


def _cuda_answers(driver: Any) -> list[tuple[Status, int | None]]:
    answers = [(_poll(driver), current_device("CUDA"))] if is_started("CUDA") else []
    # A health check often runs on a thread of its own, which has no context.
    answers += [(_poll_primary(driver, device), device) for device in _active_devices(driver)]
    return [(Status("cuda_driver", status), device) for status, device in answers]


def _active_devices(driver: Any) -> list[int]:
    import ctypes

    active = []
    count, flags, is_active = ctypes.c_int(), ctypes.c_uint(), ctypes.c_int()
    for device in range(count.value if driver.cuDeviceGetCount(ctypes.byref(count)) == 0 else 0):
        status = driver.cuDevicePrimaryCtxGetState(
            device, ctypes.byref(flags), ctypes.byref(is_active)
        )
        if status == 0 and is_active.value:
            active.append(device)
    return active


def _poll_primary(driver: Any, device: int) -> int:
    import ctypes

    context = ctypes.c_void_p()
    if status := int(driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), device)):
        return status
    try:
        if status := int(driver.cuCtxPushCurrent_v2(context)):
            return status
        try:
            return _poll(driver)
        finally:
            driver.cuCtxPopCurrent_v2(ctypes.byref(context))
    finally:
        driver.cuDevicePrimaryCtxRelease_v2(device)


def _poll(driver: Any) -> int:
    import ctypes

    stream, capture = ctypes.c_void_p(_THIS_THREADS_STREAM), ctypes.c_int()
    with relaxed_capture("CUDA"):
        status = int(driver.cuStreamIsCapturing(stream, ctypes.byref(capture)))
        return status if status or capture.value else int(driver.cuStreamQuery(stream))
