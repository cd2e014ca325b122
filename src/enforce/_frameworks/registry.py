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
# These packages also have errors about files, shapes and source code, which quote their input.
_CLASSES_FOR_GPU_FAILURES = {
    "torch": {
        *("AcceleratorError", "CudaError", "DeferredCudaCallError", "DistBackendError"),
        "OutOfMemoryError",
    },
    **dict.fromkeys(("jax", "jaxlib"), frozenset({"JaxRuntimeError", "XlaRuntimeError"})),
    "tensorflow": {"InternalError", "ResourceExhaustedError", "UnknownError"},
    "triton": {"OutOfResources", "PTXASError"},
    "numba": {"CudaAPIError", "CudaDriverError", "CudaSupportError", "NvrtcError", "NvvmError"},
}


def started() -> dict[Runtime, Platform]:
    return {runtime: platform for runtime in RUNTIMES if (platform := runtime.platform())}


def package_of(cls: type) -> str:
    return str(cls.__module__).partition(".")[0]


def is_of_a_gpu_package(exception: BaseException) -> bool:
    return any(package_of(cls) in _GPU_PACKAGES for cls in type(exception).__mro__)


def is_for_gpu_failures(module: str, class_name: str) -> bool:
    """Whether a class says that a GPU call has failed, so that its text need only say how."""
    package = module.partition(".")[0]
    listed = _CLASSES_FOR_GPU_FAILURES.get(package)
    return package in _GPU_PACKAGES if listed is None else class_name in listed


def was_raised_by_a_gpu_package(exception: BaseException) -> bool:
    """By its class, or by the code in which its traceback ends. PyTorch must have started a GPU."""
    packages = set(map(package_of, type(exception).__mro__))
    traceback = exception.__traceback__
    while traceback is not None and traceback.tb_next is not None:
        traceback = traceback.tb_next
    if traceback is not None:
        packages.add(str(traceback.tb_frame.f_globals.get("__name__")).partition(".")[0])
    if not pytorch.PyTorch().platform():
        packages -= {*pytorch.PACKAGES}  # it also raises text that it is given
    return not packages.isdisjoint({*_GPU_PACKAGES, *_READERS})


def read_exception(exception: BaseException) -> Reading:
    """What the exception's class, or the nearest of its bases that is known, tells."""
    for cls in type(exception).__mro__:
        if (read := _READERS.get(package_of(cls))) and (found := read(exception, cls.__name__)):
            return found
    return None
