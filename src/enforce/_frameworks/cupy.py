"""CuPy, on CUDA or ROCm."""

import sys
from typing import Any

from enforce._catalog.registry import Platform
from enforce._frameworks.interface import IMPLICIT_CAPTURE, Runtime
from enforce._frameworks.loaded_libraries import is_started


class CuPy(Runtime):
    @property
    def _cupy(self) -> Any:
        return sys.modules.get("cupy")

    def platform(self) -> Platform | None:
        if self._cupy is None:
            return None
        platform: Platform = "HIP" if self._cupy.cuda.runtime.is_hip else "CUDA"
        return platform if is_started(platform) else None

    def current_stream(self) -> int:
        return int(self._cupy.cuda.get_current_stream().ptr)

    def is_capturing(self, stream: int) -> bool:
        runtime = self._cupy.cuda.runtime
        if runtime.is_hip:  # where CuPy cannot capture, and refuses the question
            return False
        try:
            return bool(runtime.streamIsCapturing(stream))
        except runtime.CUDARuntimeError as failure:
            return bool(failure.status == IMPLICIT_CAPTURE)

    def wait(self, stream: int, whole_device: bool) -> None:
        if whole_device:
            self._cupy.cuda.runtime.deviceSynchronize()
        else:
            self._cupy.cuda.runtime.streamSynchronize(stream)

    def empty_cache(self) -> None:
        self._cupy.get_default_memory_pool().free_all_blocks()
