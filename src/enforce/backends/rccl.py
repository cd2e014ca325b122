"""Statuses of RCCL."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import RcclError
from enforce.backends import nccl as _nccl


class UnhandledCudaError(
    RcclError,
    _kinds.InternalError,
    status_name="ncclUnhandledCudaError",
    code=1,
    same_as=_nccl.UnhandledCudaError,
): ...


class SystemError(
    RcclError,
    _kinds.CommunicationError,
    status_name="ncclSystemError",
    code=2,
    same_as=_nccl.SystemError,
): ...


class InternalError(
    RcclError,
    _kinds.InternalError,
    status_name="ncclInternalError",
    code=3,
    same_as=_nccl.InternalError,
): ...


class InvalidArgumentError(
    RcclError,
    _kinds.InvalidCallError,
    status_name="ncclInvalidArgument",
    code=4,
    same_as=_nccl.InvalidArgumentError,
): ...


class InvalidUsageError(
    RcclError,
    _kinds.InvalidCallError,
    status_name="ncclInvalidUsage",
    code=5,
    same_as=_nccl.InvalidUsageError,
): ...


class RemoteError(
    RcclError,
    _kinds.CommunicationError,
    status_name="ncclRemoteError",
    code=6,
    same_as=_nccl.RemoteError,
): ...


class InProgressError(
    RcclError,
    _kinds.NotReadyError,
    status_name="ncclInProgress",
    code=7,
    same_as=_nccl.InProgressError,
): ...


class TimeoutError(
    RcclError, _kinds.TimedOutError, status_name="ncclTimeout", code=8, same_as=_nccl.TimeoutError
): ...
