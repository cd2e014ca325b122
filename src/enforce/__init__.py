"""Typed GPU error handling, on NVIDIA and AMD."""

from typing import TYPE_CHECKING

from enforce import backends
from enforce._base.paths import get_cmake_dir, get_include
from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.kinds import (
    AlreadyExistsError,
    ArchMismatchError,
    BusyError,
    CaptureError,
    CommunicationError,
    CompilationError,
    DriverError,
    HardwareError,
    InternalError,
    InvalidArgumentError,
    InvalidCallError,
    InvalidTypeError,
    KernelFaultError,
    NoDeviceError,
    NotFoundError,
    NotInitializedError,
    NotReadyError,
    OutOfMemoryError,
    OutOfRangeError,
    PermissionDeniedError,
    PreconditionError,
    TimedOutError,
    UnimplementedError,
    UnsupportedError,
)
from enforce._catalog.libraries import (
    CublasError,
    CudaDriverError,
    CudaError,
    CudnnError,
    CudssError,
    CufftError,
    CufileError,
    CuptiError,
    CurandError,
    CusolverError,
    CusparseError,
    CutensorError,
    CutlassError,
    HipblasError,
    HipError,
    HipfftError,
    HiprandError,
    HiprtcError,
    HipsolverError,
    HipsparseError,
    HsaError,
    MiopenError,
    NcclError,
    NppError,
    NvjitlinkError,
    NvjpegError,
    NvmlError,
    NvrtcError,
    RcclError,
    RocblasError,
    RocrandError,
    RocsparseError,
)
from enforce._catalog.lookup import lookup
from enforce._checks.api_view import checked
from enforce._checks.check import ready, warn
from enforce._checks.decorator import enforce_gpu_success
from enforce._checks.guard import guard
from enforce._checks.health import check_health
from enforce._checks.log_failure import log_failure
from enforce._checks.require import (
    require,
    require_eq,
    require_ge,
    require_gt,
    require_instance,
    require_le,
    require_lt,
    require_ne,
    require_not_none,
)
from enforce._checks.synchronize import synchronize
from enforce._errors import CheckError, Error, GpuError, GpuWarning
from enforce._native import check
from enforce._raising.first_fatal import first_fatal
from enforce._raising.hooks import on_error
from enforce._recovery.attempts import is_retryable
from enforce._recovery.retry import retry
from enforce._recovery.shrink import map_batches, shrink_on_oom

if TYPE_CHECKING:
    from enforce import distributed, testing
    from enforce._match import classify
    from enforce._probe.api import probe, require_gpu
    from enforce._probe.model import Device, Machine
else:
    # Loaded on first use, to keep `import enforce` quick.
    _LAZY = {
        "classify": "_match",
        "Device": "_probe.model",
        "Machine": "_probe.model",
        "probe": "_probe.api",
        "require_gpu": "_probe.api",
        "distributed": "distributed",
        "testing": "testing",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f"{__name__}.{_LAZY[name]}")
        globals()[name] = module if name == _LAZY[name] else getattr(module, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})


__all__ = [
    "AlreadyExistsError",
    "ArchMismatchError",
    "BusyError",
    "CaptureError",
    "CheckError",
    "CommunicationError",
    "CompilationError",
    "CublasError",
    "CudaDriverError",
    "CudaError",
    "CudnnError",
    "CudssError",
    "CufftError",
    "CufileError",
    "CuptiError",
    "CurandError",
    "CusolverError",
    "CusparseError",
    "CutensorError",
    "CutlassError",
    "Device",
    "DriverError",
    "Error",
    "GpuError",
    "GpuWarning",
    "HardwareError",
    "HipError",
    "HipblasError",
    "HipfftError",
    "HiprandError",
    "HiprtcError",
    "HipsolverError",
    "HipsparseError",
    "HsaError",
    "InternalError",
    "InvalidArgumentError",
    "InvalidCallError",
    "InvalidTypeError",
    "KernelFaultError",
    "Kind",
    "Machine",
    "MiopenError",
    "NcclError",
    "NoDeviceError",
    "NotFoundError",
    "NotInitializedError",
    "NotReadyError",
    "NppError",
    "NvjitlinkError",
    "NvjpegError",
    "NvmlError",
    "NvrtcError",
    "OutOfMemoryError",
    "OutOfRangeError",
    "PermissionDeniedError",
    "PreconditionError",
    "RcclError",
    "Recovery",
    "RocblasError",
    "RocrandError",
    "RocsparseError",
    "TimedOutError",
    "UnimplementedError",
    "UnsupportedError",
    "backends",
    "check",
    "check_health",
    "checked",
    "classify",
    "distributed",
    "enforce_gpu_success",
    "first_fatal",
    "get_cmake_dir",
    "get_include",
    "guard",
    "is_retryable",
    "log_failure",
    "lookup",
    "map_batches",
    "on_error",
    "probe",
    "ready",
    "require",
    "require_eq",
    "require_ge",
    "require_gpu",
    "require_gt",
    "require_instance",
    "require_le",
    "require_lt",
    "require_ne",
    "require_not_none",
    "retry",
    "shrink_on_oom",
    "synchronize",
    "testing",
    "warn",
]
