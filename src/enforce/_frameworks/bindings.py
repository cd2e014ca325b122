"""The thin bindings: cuda-python and hip-python, and those built in their style."""

import sys
from typing import Any

from enforce._base.taxonomy import Kind
from enforce._catalog.registry import LIBRARIES, Platform
from enforce._frameworks.interface import (
    IMPLICIT_CAPTURE,
    Reading,
    Runtime,
    library_of_class,
    status_in,
)
from enforce._frameworks.loaded_libraries import is_started

PACKAGES: tuple[str, ...] = (
    "cuda",
    "cupti",
    "hip",
    "nccl",
    "numba",
    "numba_cuda",
    "nvmath",
    "pynvml",
    "rocm",
)
_KINDS = {"CUDAOutOfMemoryError": Kind.out_of_memory, "DynamicLibNotFoundError": Kind.driver}
_TOO_NEW_FOR_DRIVER = (35, 36)


def read_exception(exception: BaseException, class_name: str) -> Reading:
    library = library_of_class(class_name)
    # cuFile says only that the driver failed, and keeps the driver's own status beside its own.
    if library and LIBRARIES[library].facts.driver_error_code:
        cause = status_in(exception, "cuda_driver", "cuda_error")
        if cause is not None:
            return cause
    return status_in(exception, library, "status", "value", "code") or _KINDS.get(class_name)


class Binding(Runtime):
    def __init__(self, platform: Platform, **prefixes: str) -> None:
        """`prefixes` gives the module for each prefix of function names, the preferred first."""
        self._platform = platform
        self._prefixes = prefixes

    def platform(self) -> Platform | None:
        return self._platform if self._imported() and is_started(self._platform) else None

    def is_capturing(self, stream: int) -> bool:
        status, capture = self._call("StreamIsCapturing", stream)
        if status == IMPLICIT_CAPTURE and self._imported()[0] != "cu":
            self._call("GetLastError")
        return bool(status == IMPLICIT_CAPTURE or (status == 0 and capture != 0))

    def wait(self, stream: int, whole_device: bool) -> object:
        if whole_device:
            result = self._call(
                ("Ctx" if self._imported()[0] == "cu" else "Device") + "Synchronize"
            )
        else:
            result = self._call("StreamSynchronize", stream)
        # Then it was another runtime that started the GPU, and this one has no work on it.
        return None if result[0] in _TOO_NEW_FOR_DRIVER else result

    def _imported(self) -> list[str]:
        return [prefix for prefix, module in self._prefixes.items() if module in sys.modules]

    def _call(self, name: str, *arguments: object) -> Any:
        prefix = self._imported()[0]
        return getattr(sys.modules[self._prefixes[prefix]], prefix + name)(*arguments)


BINDINGS: tuple[Binding, ...] = (
    Binding("CUDA", cuda="cuda.bindings.runtime", cu="cuda.bindings.driver"),
    Binding("HIP", hip="rocm.bindings.hip"),
    Binding("HIP", hip="hip.hip"),
)
