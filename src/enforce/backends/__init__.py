"""The catalog: a module for each library, and in it a class for each status."""

from importlib import import_module
from types import ModuleType

from enforce._catalog.libraries import LIBRARIES as _LIBRARIES


def __getattr__(name: str) -> ModuleType:
    if name in _LIBRARIES:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(_LIBRARIES)
