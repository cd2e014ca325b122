"""Steering the simulated GPU from inside a process that runs on it."""

import ctypes
import math
import operator
import os
from typing import SupportsIndex

from enforce._frameworks.registry import started
from enforce._raising.first_fatal import _first
from enforce._simulator.values import Status, check_memory, read_fault, read_size


class SimulatedGpu:
    """What the `simulated_gpu` fixture gives. It changes the GPU for this process only."""

    __slots__ = ("_library", "_platform")

    def __init__(self, library: ctypes.CDLL, platform: str) -> None:
        self._library = library
        self._platform = platform
        library.enforce_simulator_memory.restype = ctypes.c_size_t
        library.enforce_simulator_allocated.restype = ctypes.c_size_t

    @property
    def memory(self) -> int:
        """The bytes of each device. Once it is set, other processes' memory no longer counts."""
        return int(self._library.enforce_simulator_memory())

    @memory.setter
    def memory(self, size: float | str) -> None:
        if isinstance(size, str):
            number = read_size(size)
        elif isinstance(size, float):
            number = int(size) if math.isfinite(size) else 0
        elif isinstance(size, SupportsIndex):
            number = operator.index(size)
        else:
            raise TypeError(f"memory is a number of bytes or a size such as '1GiB', not {size!r}")
        self._library.enforce_simulator_set_memory(ctypes.c_size_t(check_memory(number, size)))

    @property
    def allocated(self) -> int:
        """The bytes that this test has allocated and not freed, a framework's cache included."""
        return int(self._library.enforce_simulator_allocated())

    def fault(self, status: Status, *, kernel: str = "") -> None:
        """Make kernels fail.

        Args:
            status: A status's name, number, enum or class, or a kind. A fatal one arrives at the
                next wait, and stays. Any other refuses the launch.
            kernel: Fail each kernel whose name holds this text, in any letter case. The default is
                every kernel.

        Raises:
            ValueError: `status` is not a failure of this GPU's runtime.
        """
        fault = read_fault(kernel, status, self._platform)
        self._library.enforce_simulator_plan_fault(kernel.encode(), fault.code, fault.is_fatal)


def find_simulated_gpu() -> SimulatedGpu | None:
    for platform in ("cuda", "hip"):
        try:
            library = ctypes.CDLL(f"libenforce_simulator_{platform}.so", mode=os.RTLD_NOLOAD)
        except OSError:
            continue
        return SimulatedGpu(library, platform)
    return None


def make_as_new(gpu: SimulatedGpu) -> None:
    gpu._library.enforce_simulator_reset()
    _first.clear()
    # A cached block would serve the next test without counting against its memory.
    for runtime in started():
        runtime.empty_cache()
