"""`guard`: a block that labels and adopts the GPU errors that leave it."""

from types import TracebackType

from enforce._base import environment
from enforce._checks import synchronize
from enforce._checks.checkpoint import Checkpoint
from enforce._checks.synchronize import Stream
from enforce._raising import injection
from enforce._raising.adoption import pass_on


class guard:
    """A `with` block that labels the errors that leave it, and adopts frameworks' GPU exceptions.

    An adopted exception is an instance of its old class and of enforce's.

    Args:
        label: What the block does, such as "load batch".
        sync: Wait for the GPU before and after the block, so that a kernel's fault is raised by
            the block that launched it. The default is False, unless `ENFORCE_SYNC=1` is set.
        stream: The stream that `sync` waits for. The default is the current one.

    Raises:
        GpuError: A GPU error left the block, or a wait found a fault.
        Error: A wait found a kernel's failed `ENFORCE_SOFT`.
        TypeError: `label` is not a string, or `stream` is not a stream.
    """

    __module__ = "enforce"
    __slots__ = ("_label", "_stream", "_sync")

    def __init__(
        self, label: str | None = None, *, sync: bool | None = None, stream: Stream | None = None
    ) -> None:
        if type(label) is not str and label is not None:
            check_label(label)
        self._label = label
        self._sync = environment.SYNC if sync is None else sync
        self._stream = None if stream is None else synchronize.stream_handle(stream)

    def __enter__(self) -> None:
        if self._sync or injection.injector:
            self._begin()

    def __exit__(
        self,
        cls: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if exception is not None:
            pass_on(exception, self._label, pinned=self._sync)
        elif self._sync:
            synchronize.wait_after_block(self._stream, self._label)

    def _begin(self) -> None:
        __tracebackhide__ = True
        if self._sync:
            synchronize.wait_before_block(self._stream)
        try:
            Checkpoint(*filter(None, [self._label]), is_call=False).enter(name_the_call=False)
        except Exception as exception:
            pass_on(exception, self._label)
            raise


def check_label(label: object) -> None:
    if label is not None and not isinstance(label, str):
        advice = ": to decorate a function, use @enforce_gpu_success" if callable(label) else ""
        raise TypeError(f"a label is a string, not {type(label).__name__}{advice}")
