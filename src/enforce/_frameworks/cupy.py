"""CuPy, on CUDA or ROCm."""

from typing import Any

from enforce._base.memory import Pool
from enforce._base.modules import imported
from enforce._base.taxonomy import Kind
from enforce._catalog.registry import Platform
from enforce._catalog.status_types import on_amd
from enforce._frameworks.context import current_device
from enforce._frameworks.interface import (
    IMPLICIT_CAPTURE,
    Reading,
    Runtime,
    library_of_class,
    status_in,
)
from enforce._frameworks.loaded_libraries import is_started

PACKAGES: tuple[str, ...] = ("cupy", "cupy_backends")
_CANNOT_START = (35, 801)  # the driver is too old, or lacks what the runtime needs
_KINDS = {
    "OutOfMemoryError": Kind.out_of_memory,
    **dict.fromkeys(
        ("CompileException", "NVCCException", "HIPCCException", "JitifyException"), Kind.compilation
    ),
}


def read_exception(exception: BaseException, class_name: str) -> Reading:
    library = library_of_class(class_name)
    if library and getattr(imported("cupy_backends.cuda.api.runtime"), "is_hip", False):
        counterpart = on_amd(library)
        library = counterpart.name if counterpart else None
    return status_in(exception, library, "status", "result") or _KINDS.get(class_name)


class CuPy(Runtime):
    @property
    def _cupy(self) -> Any:
        return imported("cupy")

    def platform(self) -> Platform | None:
        if self._cupy is None:
            return None
        platform: Platform = "HIP" if self._cupy.cuda.runtime.is_hip else "CUDA"
        return platform if is_started(platform) and self._suits_the_driver() else None

    def _suits_the_driver(self) -> bool:
        """It has a runtime of its own, and may have been imported beside the one that is in use."""
        runtime = self._cupy.cuda.runtime
        try:
            runtime.getDeviceCount()
        except runtime.CUDARuntimeError as failure:
            return failure.status not in _CANNOT_START
        return True

    def current_stream(self) -> int:
        return int(self._cupy.cuda.get_current_stream().ptr)

    def is_capturing(self, stream: int) -> bool:
        runtime = self._cupy.cuda.runtime
        try:
            return bool(runtime.streamIsCapturing(stream))
        except runtime.CUDARuntimeError as failure:
            return bool(failure.status == IMPLICIT_CAPTURE)
        except RuntimeError as failure:
            # Before 14.0 it cannot capture on ROCm, and refuses the question.
            return "invalidated" in str(failure)

    def wait(self, stream: int, whole_device: bool) -> None:
        if whole_device:
            self._cupy.cuda.runtime.deviceSynchronize()
        else:
            self._cupy.cuda.runtime.streamSynchronize(stream)

    def empty_cache(self) -> None:
        self._cupy.get_default_memory_pool().free_all_blocks()

    def pool(self, device: int) -> Pool | None:
        if device != current_device(self.platform()):
            return None  # its pool speaks only of the current one
        pool = self._cupy.get_default_memory_pool()
        return Pool("CuPy", pool.used_bytes(), pool.free_bytes())
