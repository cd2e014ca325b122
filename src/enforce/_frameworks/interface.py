"""What enforce asks of a runtime or framework."""

from abc import ABC, abstractmethod

from enforce._catalog.registry import Platform

# Asking about the default stream fails with this while a blocking stream is being captured.
IMPLICIT_CAPTURE = 906


class Runtime(ABC):
    """A stream is its handle, with 0 for the default one."""

    @abstractmethod
    def platform(self) -> Platform | None:
        """The platform that the process has started through this, or None if it has not."""

    def current_stream(self) -> int:
        return 0

    @abstractmethod
    def is_capturing(self, stream: int) -> bool: ...

    @abstractmethod
    def wait(self, stream: int, whole_device: bool) -> object:
        """Wait for the work. A failure is raised, or returned as a binding's status."""

    def empty_cache(self) -> None:  # noqa: B027
        """Hand cached memory back to the driver, if there is a cache."""
