"""Statuses of NCCL."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import NcclError


class UnhandledCudaError(
    NcclError, _kinds.InternalError, status_name="ncclUnhandledCudaError", code=1
):
    """A GPU runtime call failed inside the library."""

    recovery = _Recovery.new_communicator
    hint = (
        "This only wraps the real error: run with NCCL_DEBUG=WARN and read the line that says "
        "which call failed."
    )


class SystemError(NcclError, _kinds.CommunicationError, status_name="ncclSystemError", code=2):
    """A system call or the network failed."""

    hint = (
        "If shared memory is short, raise the container's --shm-size or set NCCL_SHM_DISABLE=1. "
        "If the wrong interface was chosen, set NCCL_SOCKET_IFNAME."
    )


class InternalError(NcclError, _kinds.InternalError, status_name="ncclInternalError", code=3):
    """A check inside the library failed."""

    recovery = _Recovery.new_communicator
    hint = (
        "Seldom a bug: look for a peer that died, and for an NCCL_SOCKET_IFNAME that names no "
        "interface."
    )


class InvalidArgumentError(
    NcclError, _kinds.InvalidCallError, status_name="ncclInvalidArgument", code=4
):
    """An argument is not acceptable, such as a null pointer or a rank out of range."""


class InvalidUsageError(NcclError, _kinds.InvalidCallError, status_name="ncclInvalidUsage", code=5):
    """The library was used in a way that cannot work."""

    recovery = _Recovery.new_communicator
    hint = (
        "Most often two ranks share one GPU: select the device from the local rank. "
        "NCCL_DEBUG=WARN gives the reason. The communicator is spoilt: abort it."
    )


class RemoteError(NcclError, _kinds.CommunicationError, status_name="ncclRemoteError", code=6):
    """A peer went away, or the network to it failed."""

    hint = (
        "Find the rank that failed first: enforce triage reads all the logs. If none did, check "
        "the fabric."
    )


class InProgressError(NcclError, _kinds.NotReadyError, status_name="ncclInProgress", code=7):
    """A non-blocking communicator is still working on the call."""

    hint = "Poll ncclCommGetAsyncError until it settles."


class TimeoutError(NcclError, _kinds.TimedOutError, status_name="ncclTimeout", code=8):
    """The operation did not finish in the time allowed."""

    recovery = _Recovery.new_communicator
    hint = "A time-out is a symptom: find the rank that failed or fell behind."
