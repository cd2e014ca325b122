"""The two words that describe any failure: what went wrong, and what can help."""

from enum import StrEnum, auto


class Kind(StrEnum):
    """What went wrong, in the same word on every vendor."""

    __module__ = "enforce"

    out_of_memory = auto()
    kernel_fault = auto()
    hardware = auto()
    no_device = auto()
    driver = auto()
    arch_mismatch = auto()
    compilation = auto()
    capture = auto()
    communication = auto()
    invalid_call = auto()
    timed_out = auto()
    busy = auto()
    not_ready = auto()
    not_initialized = auto()
    unsupported = auto()
    internal = auto()

    invalid_argument = auto()
    invalid_type = auto()
    out_of_range = auto()
    not_found = auto()
    unimplemented = auto()
    precondition = auto()
    already_exists = auto()
    permission_denied = auto()


class Recovery(StrEnum):
    """What can help."""

    __module__ = "enforce"

    retry = auto()
    free_memory = auto()
    wait = auto()
    fix_call = auto()
    fix_setup = auto()
    new_communicator = auto()
    restart_process = auto()
    replace_device = auto()


RETRYABLE = frozenset({Recovery.retry, Recovery.free_memory})
FATAL = frozenset({Recovery.restart_process, Recovery.replace_device})
