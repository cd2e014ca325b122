"""The thin bindings: cuda-python and hip-python, and those built in their style."""

from contextlib import suppress
from typing import Any

from enforce._base.modules import imported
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


def read_exception(exception: BaseException, class_name: str) -> Reading:
    library = library_of_class(class_name)
    # cuFile says only that the driver failed, and keeps the driver's own status beside its own.
    if library and LIBRARIES[library].facts.driver_error_code:
        cause = status_in(exception, "cuda_driver", "cuda_error")
        if cause is not None:
            return cause
    return status_in(exception, library, "status", "value", "code") or _KINDS.get(class_name)


class Binding(Runtime):
    def __init__(self, platform: Platform, module: str) -> None:
        self._platform = platform
        self._name = module

    @property
    def _module(self) -> Any:
        return imported(self._name)

    def platform(self) -> Platform | None:
        return self._platform if self._module and is_started(self._platform) else None


class CudaPython(Binding):
    """It waits through the driver. The runtime that is built into it may never have been used, as
    when PyTorch imports it, and may be unable to start."""

    def is_capturing(self, stream: int) -> bool:
        return _is_capture(*self._module.cuStreamIsCapturing(stream))

    def wait(self, stream: int, whole_device: bool) -> object:
        driver = self._module
        (status,) = (
            driver.cuCtxSynchronize() if whole_device else driver.cuStreamSynchronize(stream)
        )
        # A program on the runtime catches the runtime's classes. The two share their numbers.
        if runtime := imported("cuda.bindings.runtime"):
            with suppress(ValueError):
                return runtime.cudaError_t(int(status))
        return status


class HipPython(Binding):
    def is_capturing(self, stream: int) -> bool:
        status, capture = self._module.hipStreamIsCapturing(stream)
        if status == IMPLICIT_CAPTURE:
            self._module.hipGetLastError()
        return _is_capture(status, capture)

    def wait(self, stream: int, whole_device: bool) -> object:
        hip = self._module
        return hip.hipDeviceSynchronize() if whole_device else hip.hipStreamSynchronize(stream)


def _is_capture(status: int, capture: int | None) -> bool:
    return status == IMPLICIT_CAPTURE or (status == 0 and capture != 0)


BINDINGS: tuple[Binding, ...] = (
    CudaPython("CUDA", "cuda.bindings.driver"),
    HipPython("HIP", "rocm.bindings.hip"),
    HipPython("HIP", "hip.hip"),
)
