"""The last step before a `raise`, which every error takes once in a process."""

import os
import time
from typing import TypeVar

from enforce._base import environment
from enforce._base.log import best_effort
from enforce._base.message import ASYNCHRONOUS_HINT, FOLLOWS_PREFIX, REFUSED_HINT, join_present
from enforce._base.state import Basis
from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.registry import LIBRARIES
from enforce._errors import (
    Error,
    Fields,
    GpuError,
    amend,
    basis_of,
    is_a_gpu_packages,
    is_announced,
    is_injected,
    is_seen,
    mark_announced,
    mark_seen,
    set_follows,
    shows_hint,
    title,
)
from enforce._frameworks import context
from enforce._raising.first_fatal import first_fatal, first_real, remember
from enforce._raising.gathering import gather
from enforce._raising.hooks import run_hooks
from enforce._raising.labels import note_maker

_E = TypeVar("_E", bound=Error)


def announce(error: _E) -> _E:
    """`announce_found`, for an error that this task or thread is about to raise."""
    if not is_announced(error) and error.__traceback__ is None:
        note_maker(error)
    return announce_found(error)


def announce_found(
    error: _E, *, is_pinned: bool = False, adopted: BaseException | None = None
) -> _E:
    """Say where and when it happened, weigh it against the first fatal error, and tell the hooks.

    One that is marked as announced, as another process's is, only goes to the hooks. `is_pinned`
    says that the device was idle before the work in hand, so a fault is that work's own.
    `adopted` is the framework's exception, if the error stands for one.
    """
    if not is_announced(error):
        mark_announced(error)
        amend(error, **circumstances(error, is_pinned or environment.SYNC))
        if isinstance(error, GpuError):
            gather(error, adopted)
            _weigh(error)
    if isinstance(error, GpuError) and not is_seen(error):
        mark_seen(error)
        run_hooks(error)
    return error


def circumstances(error: Error, is_pinned: bool = False) -> Fields:
    """The fields that only the process in which it happened can give."""
    fields: Fields = {
        "host": os.uname().nodename if error.host is None else error.host,
        "pid": os.getpid() if error.pid is None else error.pid,
        "time": time.time() if error.time is None else error.time,
    }
    if error.kind is Kind.kernel_fault and shows_hint(error) and not is_pinned:
        own = (error.hint or "").removesuffix(ASYNCHRONOUS_HINT).rstrip()
        fields["hint"] = join_present(" ", own, ASYNCHRONOUS_HINT)
    if isinstance(error, GpuError):
        with best_effort("asking the runtime"):
            fields |= _from_the_runtime(error)
    return fields


def _from_the_runtime(error: GpuError) -> Fields:
    facts = LIBRARIES[error.library].facts if error.library in LIBRARIES else None
    fields: Fields = {}
    if error.device is None and (facts is None or facts.uses_current_device):
        fields["device"] = context.current_device(facts.platform if facts else None)
    if facts and error.code in facts.ambiguous_codes and not is_injected(error):
        is_lost = context.is_hip_context_lost()
        if is_lost and not error.fatal:
            fields["recovery"] = Recovery.restart_process
        elif is_lost is False and error.fatal:
            fields |= Fields(recovery=Recovery.fix_call, hint=REFUSED_HINT)
    return fields


def _weigh(error: GpuError) -> None:
    is_first = error.fatal and first_real() is None and _has_spoilt_this_process(error)
    first = remember(error) if is_first else first_fatal()
    if first is not None and first is not error:
        place = first.location and f"at {first.location}"
        set_follows(error, join_present(" ", FOLLOWS_PREFIX, title(first), place))


def _has_spoilt_this_process(fatal: GpuError) -> bool:
    """Text may be another process's, so a runtime that has been started has the last word."""
    if basis_of(fatal) is Basis.status:
        return True
    is_lost = None
    with best_effort("asking the runtime"):
        is_lost = context.is_any_context_lost()
    return is_a_gpu_packages(fatal) if is_lost is None else is_lost
