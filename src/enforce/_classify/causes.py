"""How likely an error is to be a cause, and not the consequence of another."""

from enum import IntEnum

from enforce._base.taxonomy import Kind
from enforce._errors import Error


class Standing(IntEnum):
    WRAPPER = 0  # says only that something else failed
    SYMPTOM = 1  # is usually set off by another failure
    CAUSE = 2
    FATAL = 3  # spoils every call after it


_WRAPPERS = frozenset(
    {
        "ncclUnhandledCudaError",
        "CUDNN_STATUS_EXECUTION_FAILED_CUDA_DRIVER",
        "CUDNN_STATUS_EXECUTION_FAILED_CUBLAS",
        "CUDNN_STATUS_EXECUTION_FAILED_CUDART",
        "CUDNN_STATUS_EXECUTION_FAILED_CURAND",
    }
)
_SYMPTOM_KINDS = frozenset(
    {Kind.communication, Kind.timed_out, Kind.internal, Kind.not_initialized, Kind.not_ready}
)
_INVALIDATED_CAPTURE = 901


def standing(error: Error) -> Standing:
    if error.fatal:
        return Standing.FATAL
    if error.status_name in _WRAPPERS or (error.kind is Kind.internal and error.code is None):
        return Standing.WRAPPER
    if error.kind in _SYMPTOM_KINDS or error.code == _INVALIDATED_CAPTURE:
        return Standing.SYMPTOM
    return Standing.CAUSE
