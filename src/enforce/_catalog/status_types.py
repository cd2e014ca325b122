"""Knowing a status's library by its type, without importing any binding."""

import operator
import sys
from enum import Enum
from functools import lru_cache
from typing import Any

from enforce import _native
from enforce._catalog.registry import LIBRARIES, Library

_AMD_PACKAGES = ("hip", "rocm")

_owners: dict[type | str, str] = {}


def register_types(library: Library) -> None:
    if library.facts.shares_type_with:
        return
    for each in library.status_types:
        if not isinstance(each, str | type) or each in (int, bool):
            raise TypeError(
                f"status_type must be an enum's class, not {each!r}: leave it out for plain numbers"
            )
        owner = library_of_type(each) if isinstance(each, type) else None
        if (name := owner.name if owner else _owners.get(each, library.name)) != library.name:
            raise ValueError(f"status_type={each!r} already belongs to the library {name!r}")
    for each in library.status_types:
        _owners[each] = library.name
        if isinstance(each, type) and not issubclass(each, int):
            _native.remember_status_type(each)
    library_of_type.cache_clear()


@lru_cache(maxsize=256)
def library_of_type(cls: type) -> Library | None:
    """The library whose statuses have this type, if any."""
    if cls in _owners:
        return LIBRARIES[_owners[cls]]
    if cls.__name__ not in _owners or not issubclass(cls, int):
        return None
    library = LIBRARIES[_owners[cls.__name__]]
    # hip-python has RCCL's type under NCCL's name, and its interop gives CUDA's to HIP's values.
    is_amds = cls.__module__.partition(".")[0] in _AMD_PACKAGES or getattr(
        sys.modules.get(cls.__module__), "HIP_PYTHON", False
    )
    return (is_amds and on_amd(library.name)) or library


def on_amd(library: str) -> Library | None:
    """What stands for one of NVIDIA's libraries on AMD."""
    libraries = list(LIBRARIES.values())
    return next((each for each in libraries if library in each.facts.counterpart_of), None)


def number_of(status: object) -> int | None:
    """The number of an int, or of an enum's member, be that pybind11's or a plain `Enum`'s."""
    value: Any = status.value if isinstance(status, Enum) else status
    if isinstance(value, bool) or not hasattr(type(value), "__index__"):
        return None
    return int(operator.index(value))
