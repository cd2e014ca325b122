"""The catalog: a module for each library, and in it a class for each status."""

from importlib import import_module
from types import ModuleType

from enforce._catalog.registry import LIBRARIES as _LIBRARIES


def __getattr__(name: str) -> ModuleType:
    if name in __dir__():
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [name for name, library in _LIBRARIES.copy().items() if library.is_built_in]
