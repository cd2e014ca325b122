"""PyTorch, on CUDA or ROCm."""

import sys
from typing import Any

from enforce._catalog.registry import Platform
from enforce._frameworks.interface import Runtime


class PyTorch(Runtime):
    @property
    def _cuda(self) -> Any:
        return sys.modules.get("torch.cuda")

    def platform(self) -> Platform | None:
        if self._cuda is None or not self._cuda.is_initialized():
            return None
        return "HIP" if sys.modules["torch"].version.hip else "CUDA"

    def current_stream(self) -> int:
        return int(self._cuda.current_stream().cuda_stream)

    def is_capturing(self, stream: int) -> bool:
        try:
            with self._cuda.stream(self._stream(stream)):
                return bool(self._cuda.is_current_stream_capturing())
        except RuntimeError as failure:
            # Any other failure is a fault that the wait will report.
            return "depend on a capturing blocking stream" in str(failure)

    def wait(self, stream: int, whole_device: bool) -> None:
        (self._cuda if whole_device else self._stream(stream)).synchronize()

    def empty_cache(self) -> None:
        self._cuda.empty_cache()

    def _stream(self, stream: int) -> Any:
        return self._cuda.ExternalStream(stream) if stream else self._cuda.default_stream()
