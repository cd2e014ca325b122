"""`checked`: a module or ctypes library whose every call is checked."""

from collections.abc import Iterable
from functools import lru_cache
from types import ModuleType
from typing import Any

from enforce._catalog.lookup import find_library
from enforce._checks.checkpoint import checked_function


def checked(api: object, /, *, library: str | None = None, unchecked: Iterable[str] = ()) -> Any:
    """Return a view of `api` in which every function is checked, as if by `check`.

    Args:
        api: A binding's module, such as `cuda.bindings.driver`, or a ctypes library.
        library: Whose statuses the functions return, such as "cudnn". A ctypes library needs this.
        unchecked: The names of functions that return no status. enforce already knows the vendors'
            own, such as `cudnnGetVersion`.

    Raises:
        TypeError: `api` is not a module or a library, or is a ctypes library with no `library`.
        ValueError: `library` is unknown, or `unchecked` has a name that `api` lacks.
    """
    name = None if library is None else find_library(library).name
    skipped = frozenset([unchecked] if isinstance(unchecked, str) else unchecked)
    if api is None or isinstance(api, str | bytes | int | tuple):
        raise TypeError(f"checked takes a module or a ctypes library, not {type(api).__name__}")
    if missing := sorted(each for each in skipped if not hasattr(api, each)):
        raise ValueError(f"unchecked names what {api!r} does not have: {', '.join(missing)}")
    if isinstance(api, ModuleType) and "__getattr__" not in vars(api):
        return _checked_module(api, name, skipped)
    if name is None and type(api).__module__ == "ctypes":
        raise TypeError(
            "ctypes gives statuses as plain numbers: say whose with library=, such as 'cudnn'"
        )
    return _CheckedApi(api, name, skipped)


# A plain module, filled at once: the interpreter finds its attributes as fast as the original's.
@lru_cache(maxsize=64)
def _checked_module(api: ModuleType, library: str | None, skipped: frozenset[str]) -> ModuleType:
    # Under the original's name, cloudpickle would send a worker the original, unchecked.
    view = ModuleType(f"checked({api.__name__})", api.__doc__)
    for name, member in list(vars(api).items()):
        # A binding's private tables of C pointers would keep the view from pickling.
        if not name.startswith("_" if type(member) is dict else "__"):
            setattr(view, name, _wrap(api, name, member, library, skipped))
    return view


class _CheckedApi:
    """For an API that makes its attributes on demand, as a ctypes library does."""

    def __init__(self, api: object, library: str | None, skipped: frozenset[str]) -> None:
        self.__api, self.__library, self.__skipped = api, library, skipped

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_CheckedApi")):
            raise AttributeError(name)
        member = getattr(self.__api, name)
        if not callable(member):
            return member
        wrapped = _wrap(self.__api, name, member, self.__library, self.__skipped)
        setattr(self, name, wrapped)
        return wrapped

    def __dir__(self) -> list[str]:
        return dir(self.__api)

    def __repr__(self) -> str:
        return f"<checked {self.__api!r}>"


def _wrap(
    api: object, name: str, member: object, library: str | None, skipped: frozenset[str]
) -> object:
    if not callable(member) or isinstance(member, type) or name in skipped:
        return member
    return checked_function(api, name, library)
