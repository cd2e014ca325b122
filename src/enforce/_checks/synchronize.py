"""Waiting for the GPU, so that an asynchronous fault is raised where it belongs."""

from typing import Protocol, SupportsInt

from enforce._base.message import PENDING_DETAIL, join_present
from enforce._checks.outcome import read
from enforce._frameworks.loaded_libraries import relaxed_capture
from enforce._frameworks.registry import started
from enforce._raising.adoption import annotate, pass_on
from enforce._raising.announcing import announce
from enforce._raising.call_site import caller
from enforce._raising.finding import error_behind


class _HasStream(Protocol):
    def __cuda_stream__(self) -> tuple[int, int]: ...


Stream = SupportsInt | _HasStream


def synchronize(stream: Stream | None = None) -> None:
    """Wait for the GPU, and raise what went wrong in the work that was waited for.

    It does nothing if no GPU runtime has been started, or while a graph is being captured.

    Args:
        stream: A stream's handle, or an object that has `__cuda_stream__`. The default is the whole
            device.

    Raises:
        GpuError: A kernel faulted, or the wait itself failed.
        Error: A kernel's `ENFORCE_SOFT` failed.
        TypeError: `stream` is not a stream.
    """
    __tracebackhide__ = True
    wait(stream_handle(stream), whole_device=stream is None)


def stream_handle(stream: Stream | None) -> int | None:
    if stream is None:
        return None
    if hasattr(stream, "__cuda_stream__"):
        protocol = stream.__cuda_stream__
        return int((protocol() if callable(protocol) else protocol)[1])
    if isinstance(stream, bool | float) or not isinstance(stream, SupportsInt) or int(stream) < 0:
        raise TypeError(f"stream must be a handle or have __cuda_stream__, not {stream!r}")
    return int(stream)


def wait_before_block(stream: int | None) -> None:
    __tracebackhide__ = True
    try:
        wait(stream)
    except Exception as exception:
        detail = getattr(error_behind(exception), "detail", None)
        annotate(exception, detail=join_present("\n", PENDING_DETAIL, detail))
        raise


def wait_after_block(stream: int | None, label: str | None) -> None:
    __tracebackhide__ = True
    try:
        wait(stream)
    except Exception as exception:
        pass_on(exception, label, pinned=True)
        raise


def wait(stream: int | None, *, whole_device: bool = False) -> None:
    """Wait for `stream`, or else for each runtime's current stream."""
    __tracebackhide__ = True
    try:
        runtimes = started()
        streams = {each: each.current_stream() if stream is None else stream for each in runtimes}
        if any(runtime.is_capturing(handle) for runtime, handle in streams.items()):
            return
        for runtime, handle in streams.items():
            with relaxed_capture(runtimes[runtime]):
                result = runtime.wait(handle, whole_device)
            if result is not None and not (outcome := read(result, None)).succeeded:
                raise announce(outcome.error(location=caller().location))
    except Exception as exception:
        try:
            pass_on(exception)
            raise
        except Exception as adopted:
            if getattr(error_behind(adopted), "location", None) is None:
                annotate(adopted, location=caller().location)
            raise
