"""Statuses of CUPTI."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CuptiError


class InvalidParameterError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_PARAMETER", code=1
):
    """An argument is not acceptable."""


class InvalidDeviceError(
    CuptiError, _kinds.NoDeviceError, status_name="CUPTI_ERROR_INVALID_DEVICE", code=2
):
    """There is no such GPU."""


class InvalidContextError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_CONTEXT", code=3
):
    """The context is null, or no longer exists."""


class InvalidEventDomainIdError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_EVENT_DOMAIN_ID", code=4
):
    """No event domain has this number."""


class InvalidEventIdError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_EVENT_ID", code=5
):
    """No event has this number."""


class InvalidEventNameError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_EVENT_NAME", code=6
):
    """No event has this name."""


class InvalidOperationError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_OPERATION", code=7
):
    """The call is not allowed at this point."""


class OutOfMemoryError(
    CuptiError, _kinds.OutOfMemoryError, status_name="CUPTI_ERROR_OUT_OF_MEMORY", code=8
):
    """CUDA out of memory. The profiler could not allocate what it needs."""


class HardwareError(CuptiError, _kinds.InternalError, status_name="CUPTI_ERROR_HARDWARE", code=9):
    """The GPU's performance counters failed."""


class ParameterSizeNotSufficientError(
    CuptiError,
    _kinds.InvalidCallError,
    status_name="CUPTI_ERROR_PARAMETER_SIZE_NOT_SUFFICIENT",
    code=10,
):
    """The buffer is too small for the answer."""


class ApiNotImplementedError(
    CuptiError, _kinds.UnsupportedError, status_name="CUPTI_ERROR_API_NOT_IMPLEMENTED", code=11
):
    """This release does not have the function."""


class MaxLimitReachedError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_MAX_LIMIT_REACHED", code=12
):
    """A limit was reached, or no record is left."""

    hint = "From cuptiActivityGetNextRecord it marks the end of the buffer: allow this status."


class NotReadyError(CuptiError, _kinds.BusyError, status_name="CUPTI_ERROR_NOT_READY", code=13):
    """The object cannot serve the request yet."""


class NotCompatibleError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_NOT_COMPATIBLE", code=14
):
    """The object is in the wrong state for this call."""


class NotInitializedError(
    CuptiError, _kinds.NotInitializedError, status_name="CUPTI_ERROR_NOT_INITIALIZED", code=15
):
    """The profiler could not attach to the driver, or load its own libraries."""

    recovery = _Recovery.fix_setup
    hint = (
        "Run enforce doctor, and check that libnvperf_host.so and libnvperf_target.so can be found."
    )


class InvalidMetricIdError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_METRIC_ID", code=16
):
    """No metric has this number."""


class InvalidMetricNameError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_METRIC_NAME", code=17
):
    """No metric has this name."""


class QueueEmptyError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_QUEUE_EMPTY", code=18
):
    """There is nothing in the queue."""


class InvalidHandleError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_HANDLE", code=19
):
    """The handle is not a live one."""


class InvalidStreamError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_STREAM", code=20
):
    """The stream is not a live one."""


class InvalidKindError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_KIND", code=21
):
    """The call does not take this kind of activity or record."""


class InvalidEventValueError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_EVENT_VALUE", code=22
):
    """An event's value is not acceptable."""


class DisabledError(CuptiError, _kinds.BusyError, status_name="CUPTI_ERROR_DISABLED", code=23):
    """Another profiler is active, so this one is switched off."""

    recovery = _Recovery.fix_setup


class InvalidModuleError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_MODULE", code=24
):
    """The module is not a loaded one."""


class InvalidMetricValueError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_METRIC_VALUE", code=25
):
    """A metric's value is not acceptable."""


class HardwareBusyError(
    CuptiError, _kinds.BusyError, status_name="CUPTI_ERROR_HARDWARE_BUSY", code=26
):
    """Another program holds the GPU's performance counters."""

    hint = "A monitor such as DCGM may hold them: pause its profiling."


class NotSupportedError(
    CuptiError, _kinds.UnsupportedError, status_name="CUPTI_ERROR_NOT_SUPPORTED", code=27
):
    """This system or GPU does not offer that."""


class UmProfilingNotSupportedError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED",
    code=28,
):
    """Unified memory cannot be profiled on this system."""


class UmProfilingNotSupportedOnDeviceError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED_ON_DEVICE",
    code=29,
):
    """Unified memory cannot be profiled on this GPU."""


class UmProfilingNotSupportedOnNonP2PDevicesError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED_ON_NON_P2P_DEVICES",
    code=30,
):
    """Unified memory cannot be profiled across GPUs that lack peer access."""


class UmProfilingNotSupportedWithMpsError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED_WITH_MPS",
    code=31,
):
    """Unified memory cannot be profiled under MPS."""


class CdpTracingNotSupportedError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_CDP_TRACING_NOT_SUPPORTED",
    code=32,
):
    """Kernels that launch kernels cannot be traced on this GPU."""


class VirtualizedDeviceNotSupportedError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED",
    code=33,
):
    """This virtual GPU cannot be profiled."""

    recovery = _Recovery.fix_setup


class CudaCompilerNotCompatibleError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_CUDA_COMPILER_NOT_COMPATIBLE",
    code=34,
):
    """Profiling goes on, but its results may be wrong for code from an nvcc before 9.0."""

    hint = "If the code is newer, allow this status."


class InsufficientPrivilegesError(
    CuptiError, _kinds.UnsupportedError, status_name="CUPTI_ERROR_INSUFFICIENT_PRIVILEGES", code=35
):
    """This user may not read the GPU's performance counters."""

    recovery = _Recovery.fix_setup
    hint = "Run with CAP_SYS_ADMIN, or load the driver with NVreg_RestrictProfilingToAdminUsers=0."


class OldProfilerApiInitializedError(
    CuptiError,
    _kinds.InvalidCallError,
    status_name="CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED",
    code=36,
):
    """The old event and metric functions were used, which rules out the newer ones."""


class OpenaccUndefinedRoutineError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_OPENACC_UNDEFINED_ROUTINE",
    code=37,
):
    """The OpenACC library lacks a function that the profiler needs."""

    recovery = _Recovery.fix_setup
    hint = "Link it dynamically."


class LegacyProfilerNotSupportedError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_LEGACY_PROFILER_NOT_SUPPORTED",
    code=38,
):
    """These older profiling functions do not work on this GPU or release."""

    hint = "Use those of cupti_range_profiler.h and cupti_profiler_host.h."


class MultipleSubscribersNotSupportedError(
    CuptiError,
    _kinds.BusyError,
    status_name="CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED",
    code=39,
):
    """Another tool has subscribed in this process already."""

    recovery = _Recovery.fix_setup
    hint = "Use one at a time: Nsight, cuda-gdb and a framework's profiler each count."


class VirtualizedDeviceInsufficientPrivilegesError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES",
    code=40,
):
    """The hypervisor forbids profiling this virtual GPU."""

    recovery = _Recovery.fix_setup


class ConfidentialComputingNotSupportedError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED",
    code=41,
):
    """Confidential computing is on, which forbids profiling."""

    recovery = _Recovery.fix_setup


class CmpDeviceNotSupportedError(
    CuptiError, _kinds.UnsupportedError, status_name="CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED", code=42
):
    """Mining cards cannot be profiled."""

    recovery = _Recovery.fix_setup


class MigDeviceNotSupportedError(
    CuptiError, _kinds.UnsupportedError, status_name="CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED", code=43
):
    """This cannot be profiled on a MIG instance."""

    recovery = _Recovery.fix_setup


class SliDeviceNotSupportedError(
    CuptiError, _kinds.UnsupportedError, status_name="CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED", code=44
):
    """GPUs that are joined by SLI cannot be profiled."""

    recovery = _Recovery.fix_setup


class WslDeviceNotSupportedError(
    CuptiError, _kinds.UnsupportedError, status_name="CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED", code=45
):
    """This cannot be profiled under WSL."""

    recovery = _Recovery.fix_setup


class InvalidChipNameError(
    CuptiError, _kinds.InvalidCallError, status_name="CUPTI_ERROR_INVALID_CHIP_NAME", code=46
):
    """The profiler knows no chip of this name."""


class HesTraceNotSupportedOnMpsError(
    CuptiError,
    _kinds.UnsupportedError,
    status_name="CUPTI_ERROR_HES_TRACE_NOT_SUPPORTED_ON_MPS",
    code=47,
):
    """Tracing by hardware events does not work under MPS."""


class UnknownError(CuptiError, _kinds.InternalError, status_name="CUPTI_ERROR_UNKNOWN", code=999):
    """The profiler failed and gave no reason."""

    hint = "It also comes when there is no driver: run enforce doctor."
