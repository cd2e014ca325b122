"""The vendor libraries that this process has already loaded, and whether it has used them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from enforce import _native
from enforce._catalog.registry import LIBRARIES, Platform

_AMD_DEVICE_FILES = ("/dev/kfd", "/dev/dxg", "/memfd:simulated-kfd (deleted)")
_RELAXED_CAPTURE = 2

_handles: dict[str, Any] = {}
# Looking for an absent library searches the disk, so wait until something new has been loaded.
_absent_at: dict[str, int] = {}


def copies(library: str) -> Iterator[Any]:
    for soname in LIBRARIES[library].facts.sonames:
        if soname not in _handles and _absent_at.get(soname) != _native.count_loads():
            import ctypes

            loads = _native.count_loads()
            try:
                _handles[soname] = ctypes.CDLL(soname, mode=os.RTLD_NOLOAD)
            except OSError:
                _absent_at[soname] = loads
        if soname in _handles:
            yield _handles[soname]


def is_started(platform: Platform) -> bool:
    """Whether this thread can use the GPU without starting a driver or making a context."""
    if platform == "HIP":
        # Any HIP call would start the runtime, so look for the file that it opens.
        return any(copies("hip")) and any(map(_is_amd_device, [*os.scandir("/proc/self/fd")]))
    for driver in copies("cuda_driver"):
        import ctypes

        context = ctypes.c_void_p()
        return driver.cuCtxGetCurrent(ctypes.byref(context)) == 0 and bool(context.value)
    return False


def _is_amd_device(descriptor: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return os.readlink(descriptor) in _AMD_DEVICE_FILES  # noqa: PTH115 (slow to import)
    return False


@contextmanager
def relaxed_capture(platform: Platform) -> Iterator[None]:
    """Let this thread wait for one stream without spoiling a capture on another."""
    import ctypes

    library, prefix = ("cuda_driver", "cu") if platform == "CUDA" else ("hip", "hip")
    exchange = getattr(
        next(copies(library), None), f"{prefix}ThreadExchangeStreamCaptureMode", None
    )
    mode = ctypes.c_int(_RELAXED_CAPTURE)
    if exchange is None or exchange(ctypes.byref(mode)) != 0:
        yield
        return
    try:
        yield
    finally:
        exchange(ctypes.byref(mode))
