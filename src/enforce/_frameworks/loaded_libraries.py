"""The vendor libraries that this process has already loaded, and whether it has used them."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from enforce._catalog.registry import LIBRARIES, Platform

_AMD_DEVICE_FILES = ("/dev/kfd", "/dev/dxg")
_RELAXED_CAPTURE = 2

_handles: dict[str, ctypes.CDLL] = {}


def copies(library: str) -> Iterator[ctypes.CDLL]:
    for soname in LIBRARIES[library].facts.sonames:
        if soname not in _handles:
            with suppress(OSError):
                _handles[soname] = ctypes.CDLL(soname, mode=os.RTLD_NOLOAD)
        if soname in _handles:
            yield _handles[soname]


def is_started(platform: Platform) -> bool:
    """Whether this thread can use the GPU without starting a driver or making a context."""
    if platform == "HIP":
        # Any HIP call would start the runtime, so look for the file that it opens.
        return any(copies("hip")) and any(map(_is_amd_device, Path("/proc/self/fd").iterdir()))
    context = ctypes.c_void_p()
    return any(
        driver.cuCtxGetCurrent(ctypes.byref(context)) == 0 and context.value
        for driver in copies("cuda_driver")
    )


def _is_amd_device(descriptor: Path) -> bool:
    with suppress(OSError):
        return str(descriptor.readlink()) in _AMD_DEVICE_FILES
    return False


@contextmanager
def relaxed_capture(platform: Platform) -> Iterator[None]:
    """Let this thread wait for one stream without spoiling a capture on another."""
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
