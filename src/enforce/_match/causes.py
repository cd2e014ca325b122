"""Why jobs fail, and what can be done then."""

from enum import IntEnum, StrEnum, auto

from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.registry import is_collective
from enforce._errors import Error
from enforce._match.tables import data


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
    """A rule's `standing`, from which `precedence` is worked out."""

    WRAPPER = 0  # says only that something else failed
    SYMPTOM = 1  # is usually set off by another failure
    CAUSE = 2
    FATAL = 3  # spoils every call after it


_SYMPTOM_KINDS = ("communication", "timed_out", "internal", "not_initialized", "not_ready")
_WRAPPERS = data("statuses.toml")["wrappers"]
_INVALIDATED_CAPTURE = (Kind.capture, 901)


def standing(error: Error) -> Standing:
    if error.fatal:
        return Standing.FATAL
    is_vague = error.kind is Kind.internal and error.code is None
    if is_vague or error.status_name in _WRAPPERS:
        return Standing.WRAPPER
    if error.kind in _SYMPTOM_KINDS or (error.kind, error.code) == _INVALIDATED_CAPTURE:
        return Standing.SYMPTOM
    return Standing.CAUSE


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
