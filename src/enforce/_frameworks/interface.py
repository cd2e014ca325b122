"""What enforce asks of a runtime or framework."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from enforce._base.memory import Line, Pool
from enforce._base.taxonomy import Kind
from enforce._catalog.registry import LIBRARIES, Platform

# Asking about the default stream fails with this while a blocking stream is being captured.
IMPLICIT_CAPTURE = 906


class Runtime(ABC):
    """A stream is its handle, with 0 for the default one."""

    @abstractmethod
    def platform(self) -> Platform | None:
        """The platform that the process has started through this, or None if it has not."""

    def current_stream(self) -> int:
        return 0

    @abstractmethod
    def is_capturing(self, stream: int) -> bool: ...

    @abstractmethod
    def wait(self, stream: int, whole_device: bool) -> object:
        """Wait for the work. A failure is raised, or returned as a binding's status."""

    def empty_cache(self) -> None:  # noqa: B027
        """Hand cached memory back to the driver, if there is a cache."""

    def pool(self, device: int) -> Pool | None:
        """What its allocator holds of a device, if it has one."""
        return None

    def holding_lines(self, device: int) -> list[Line]:
        """The lines of the program that hold most of that, if it keeps a history."""
        return []


class Status(NamedTuple):
    library: str
    code: int


# What an exception's class tells: a status, only a kind, or nothing.
Reading = Status | Kind | None

_OTHER_SPELLINGS = {
    "cudaruntime": "cuda",
    "cudadriver": "cuda_driver",
    "cudaapi": "cuda_driver",
    "cublaslt": "cublas",
    "cusolverdn": "cusolver",
}


def library_of_class(name: str) -> str | None:
    """Whose statuses a class such as `cuBLASError` holds. Each package has its own letter case."""
    stem = name.lower().removesuffix("error")
    # A bare "CUDAError" is the driver's in one package and the runtime's in another.
    if stem in ("cuda", name.lower()):
        return None
    return stem if stem in LIBRARIES else _OTHER_SPELLINGS.get(stem)


def status_in(exception: BaseException, library: str | None, *attributes: str) -> Status | None:
    for name in attributes:
        code = getattr(exception, name, None)
        if library and isinstance(code, int) and not LIBRARIES[library].succeeded(code):
            return Status(library, int(code))
    return None
