"""The frameworks that enforce knows, and those of them that this process has started."""

from collections.abc import Callable

from enforce._catalog.registry import Platform
from enforce._frameworks import bindings, cupy, pytorch
from enforce._frameworks.interface import Reading, Runtime

# Frameworks come first, so that a fault is raised as their class too. Extensions are appended.
RUNTIMES: list[Runtime] = [pytorch.PyTorch(), cupy.CuPy(), *bindings.BINDINGS]

_READERS: dict[str, Callable[[BaseException, str], Reading]] = {
    package: module.read_exception
    for module in (pytorch, cupy, bindings)
    for package in module.PACKAGES
}
# Their exceptions are all about a GPU. Most of PyTorch's are not, and those that are are builtins.
_GPU_PACKAGES = {
    *cupy.PACKAGES,
    *bindings.PACKAGES,
    *("cupyx", "jax", "jaxlib", "pycuda", "rmm", "tensorflow", "triton"),
}


def started() -> dict[Runtime, Platform]:
    return {runtime: platform for runtime in RUNTIMES if (platform := runtime.platform())}


def package_of(cls: type) -> str:
    return str(cls.__module__).partition(".")[0]


def is_of_a_gpu_package(exception: BaseException) -> bool:
    return any(package_of(cls) in _GPU_PACKAGES for cls in type(exception).__mro__)


def read_exception(exception: BaseException) -> Reading:
    """What the exception's class, or the nearest of its bases that is known, tells."""
    for cls in type(exception).__mro__:
        if (read := _READERS.get(package_of(cls))) and (found := read(exception, cls.__name__)):
            return found
    return None
