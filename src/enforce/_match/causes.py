"""Why jobs fail, and the one ranking of what is a cause and what follows from another failure."""

from enum import IntEnum, StrEnum, auto

from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.registry import is_collective
from enforce._errors import Error


class Cause(StrEnum):
    gpu_error = auto()
    hardware = auto()
    network = auto()
    exception = auto()
    setup = auto()
    collective_mismatch = auto()
    crash = auto()
    host_out_of_memory = auto()
    storage = auto()
    hang = auto()
    stopped = auto()
    killed = auto()
    unknown = auto()


class Action(StrEnum):
    fix = auto()
    resize = auto()
    requeue = auto()
    replace_node = auto()
    unknown = auto()


class Ends(StrEnum):
    """What a wording says has ended."""

    process = auto()
    job = auto()  # by its launcher's or its scheduler's word


class Standing(IntEnum):
    WRAPPER = 0  # says only that something else failed
    SYMPTOM = 1  # is usually set off by another failure
    CAUSE = 2
    FATAL = 3  # spoils every call after it


WAITING = frozenset({Kind.communication, Kind.timed_out})

_SYMPTOM_KINDS = WAITING | {Kind.internal, Kind.not_initialized, Kind.not_ready}
_WRAPPERS = frozenset(
    {
        "ncclUnhandledCudaError",
        "CUDNN_STATUS_EXECUTION_FAILED_CUDA_DRIVER",
        "CUDNN_STATUS_EXECUTION_FAILED_CUBLAS",
        "CUDNN_STATUS_EXECUTION_FAILED_CUDART",
        "CUDNN_STATUS_EXECUTION_FAILED_CURAND",
        "CUTENSOR_STATUS_CUDA_ERROR",
        "CUTENSOR_STATUS_CUBLAS_ERROR",
        "CU_FILE_CUDA_DRIVER_ERROR",
    }
)
_INVALIDATED_CAPTURE = (Kind.capture, 901)


def standing(error: Error) -> Standing:
    if error.fatal:
        return Standing.FATAL
    if error.status_name in _WRAPPERS or (error.kind is Kind.internal and error.code is None):
        return Standing.WRAPPER
    if error.kind in _SYMPTOM_KINDS or (error.kind, error.code) == _INVALIDATED_CAPTURE:
        return Standing.SYMPTOM
    return Standing.CAUSE


def weight(standing: Standing, kind: Kind | None = None) -> int:
    """Of two failures, the one with more is the likelier cause of the other.

    Waiting in vain is the weakest of symptoms, and bad hardware makes everything after it fail.
    """
    if kind is Kind.hardware and standing >= Standing.CAUSE:
        return 2 * Standing.FATAL + 1
    return 2 * standing + (standing is Standing.SYMPTOM and kind not in WAITING)


def cause_of(error: Error) -> Cause:
    # A memory error that the card has contained is no reason to give the card up.
    if error.recovery is Recovery.replace_device or (
        error.kind is Kind.hardware and error.recovery is not Recovery.restart_process
    ):
        return Cause.hardware
    if error.kind is Kind.communication:
        return Cause.network
    if error.kind is Kind.timed_out and is_collective(error.library):
        return Cause.hang
    return Cause.gpu_error
