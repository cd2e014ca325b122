"""The one hook through which `enforce.testing` makes calls fail."""

from collections.abc import Callable

from enforce import _native
from enforce._errors import Error

# Takes a site's names and whether it is a checked call, and gives the error to fail it with.
Injector = Callable[[tuple[str, ...], bool], Error | None]

injector: Injector | None = None


def install(new: Injector | None) -> None:
    global injector
    injector = new
    _native.set_intercepted(new is not None)


def injected_error(names: tuple[str, ...], is_call: bool) -> Error | None:
    current = injector
    return None if current is None else current(names, is_call)
