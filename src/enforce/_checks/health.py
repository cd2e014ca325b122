"""`check_health`: whether this process can still use its GPU."""

from enforce._base.log import best_effort
from enforce._base.message import UNSEEN_DETAIL
from enforce._base.taxonomy import Recovery
from enforce._catalog.lookup import error_for_code
from enforce._errors import GpuError, amend, copy_of
from enforce._frameworks.context import standing_faults
from enforce._raising.announcing import announce
from enforce._raising.call_site import caller
from enforce._raising.first_fatal import first_fatal, first_real


def check_health() -> None:
    """Raise this process's fatal error, if there is one.

    It also asks a runtime that is already started, so it finds a fault that never passed through
    enforce. It makes no context, waits for no work and spoils no capture.

    Raises:
        GpuError: This process can no longer use its GPU.
    """
    __tracebackhide__ = True
    look_for_unseen_fault()
    if (fatal := first_fatal()) is not None:
        # A copy, or each probe would add its frames and labels to the one error.
        raise copy_of(fatal)


def look_for_unseen_fault() -> None:
    if first_real() is None:
        with best_effort("asking the runtime"):
            if (fault := _standing_fault()) is not None:
                announce(fault)


def _standing_fault() -> GpuError | None:
    for status, device in standing_faults():
        error = error_for_code(
            *status, device=device, detail=UNSEEN_DETAIL, location=caller().location
        )
        if not error.fatal:
            amend(error, recovery=Recovery.restart_process)
        return error
    return None
