"""The runtime inside a C++ extension whose kernels use ENFORCE_SOFT."""

from collections.abc import Callable

from enforce._catalog.registry import Platform
from enforce._frameworks.interface import Runtime
from enforce._frameworks.loaded_libraries import is_started


class Extension(Runtime):
    def __init__(
        self,
        platform: Callable[[], Platform | None],
        is_capturing: Callable[[int], bool],
        wait: Callable[[int, bool], None],
    ) -> None:
        self._platform, self._is_capturing, self._wait = platform, is_capturing, wait

    def platform(self) -> Platform | None:
        platform = self._platform()
        return platform if platform and is_started(platform) else None

    def is_capturing(self, stream: int) -> bool:
        return self._is_capturing(stream)

    def wait(self, stream: int, whole_device: bool) -> None:
        self._wait(stream, whole_device)
