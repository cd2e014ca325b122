"""PyTorch, on CUDA or ROCm."""

import sys
from collections import Counter
from typing import Any

from enforce._base.memory import Line, Pool
from enforce._base.modules import imported
from enforce._base.taxonomy import Kind
from enforce._base.text import text_of
from enforce._catalog.registry import Platform
from enforce._frameworks.interface import Reading, Runtime, status_in

PACKAGES = ("torch",)
# c10 takes a handle that is odd for a number in its own pool.
_LEGACY_STREAM = 1
# gloo's failures are plain RuntimeErrors. Most name the source file that raised them.
_OF_GLOO = ("gloo/", "timeout caused pair closure")
# A snapshot takes time for each block, and nothing public says whether it will have a history.
_MOST_BLOCKS = 2000
_SHOWN_LINES = 3


def read_exception(exception: BaseException, class_name: str) -> Reading:
    if class_name == "OutOfMemoryError":
        return Kind.out_of_memory
    # Other accelerators use this class too, with codes of their own.
    if class_name == "AcceleratorError" and text_of(exception).startswith(("CUDA e", "HIP e")):
        return status_in(exception, "hip" if speaks_of_hip(exception) else "cuda", "error_code")
    return None


def speaks_of_hip(exception: BaseException) -> bool:
    """Whether PyTorch means HIP in this exception. Its ROCm builds say "CUDA" for it."""
    text = text_of(exception)
    if text.startswith("HIP error") or "`hipError" in text or "`cudaError" in text:
        return "`cudaError" not in text
    is_torchs = type(exception) is RuntimeError or type(exception).__module__.startswith("torch")
    return is_torchs and bool(getattr(imported("torch.version"), "hip", None))


def is_collective_failure(exception: BaseException) -> bool:
    return isinstance(exception, getattr(imported("torch.distributed"), "DistError", ())) or (
        isinstance(exception, RuntimeError) and any(mark in text_of(exception) for mark in _OF_GLOO)
    )


def _users_line(block: dict[str, Any]) -> tuple[str, int] | None:
    """The innermost Python frame outside PyTorch."""
    folder = sys.modules["torch"].__path__[0] + "/"
    for frame in block.get("frames", ()):
        file = frame["filename"]
        if (file.endswith(".py") or file.startswith("<")) and not file.startswith(folder):
            return file, frame["line"]
    return None


class PyTorch(Runtime):
    @property
    def _cuda(self) -> Any:
        return imported("torch.cuda")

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

    def pool(self, device: int) -> Pool:
        counts = self._cuda.memory_stats_as_nested_dict(device)
        in_use, reserved = (
            counts[name]["all"]["current"] for name in ("allocated_bytes", "reserved_bytes")
        )
        return Pool("PyTorch", in_use, reserved - in_use)

    def holding_lines(self, device: int) -> list[Line]:
        counts = self._cuda.memory_stats_as_nested_dict(device)
        if counts["active"]["all"]["current"] > _MOST_BLOCKS:
            return []
        sizes: Counter[tuple[str, int]] = Counter()
        for segment in self._cuda.memory_snapshot(include_traces=False):
            for block in segment["blocks"] if segment["device"] == device else ():
                if block["state"] == "active_allocated" and (place := _users_line(block)):
                    sizes[place] += block["size"]
        return [Line(*place, size) for place, size in sizes.most_common(_SHOWN_LINES)]

    def _stream(self, stream: int) -> Any:
        if stream in (0, _LEGACY_STREAM):
            return self._cuda.default_stream()
        return self._cuda.ExternalStream(stream)
