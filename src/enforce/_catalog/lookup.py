"""Finding a status's class, and building errors from the catalog."""

import atexit
import operator
import sys
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, SupportsIndex

from enforce._base.message import UNLISTED_HINT, UNLISTED_SUMMARY
from enforce._base.taxonomy import RETRYABLE, Kind, Recovery
from enforce._catalog.kinds import KIND_CLASSES, InternalError
from enforce._catalog.libraries import LIBRARIES, Library
from enforce._catalog.status_types import library_of_type
from enforce._combined import combine
from enforce._errors import Error, GpuError

_LONGEST_NAME = 200


class Table(NamedTuple):
    """One library's failures."""

    classes: tuple[type[GpuError], ...]
    by_code: dict[int, type[GpuError]]
    by_name: dict[str, type[GpuError]]  # in lower case, aliases included


# The libraries whose statuses this process has checked.
IN_USE: set[str] = set()


@atexit.register
def _load_for_finalizers() -> None:
    # A `__del__` may meet its library's first failure after imports have stopped working.
    for library in list(IN_USE):
        table(library)


@cache
def table(library: str) -> Table:
    if sys.is_finalizing():
        return Table((), {}, {})
    members = vars(import_module(f"enforce.backends.{library}")).values()
    classes = tuple(
        dict.fromkeys(
            cls
            for cls in members
            if isinstance(cls, type) and issubclass(cls, GpuError) and cls.status_name
        )
    )
    return Table(
        classes,
        {code: cls for cls in classes for code in (cls.code, cls._old_code) if code is not None},
        {name.lower(): cls for cls in classes for name in names_of(cls)},
    )


def names_of(cls: type[GpuError]) -> tuple[str, ...]:
    return (cls.status_name or "", *cls._aliases)


def find_library(name: object) -> Library:
    """The library of this name, in any letter case."""
    if not isinstance(name, str):
        raise TypeError(f"library must be a name such as 'cublas', not {type(name).__name__}")
    library = LIBRARIES.get(name.strip().lower().replace("-", "_"))
    if library is None:
        raise ValueError(
            f"unknown library {name[:_LONGEST_NAME]!r}: choose from {', '.join(LIBRARIES)}"
        )
    return library


def lookup(name_or_code: str | SupportsIndex, library: str | None = None) -> type[GpuError]:
    """The class of a status, given by name in any letter case, by number, or as a binding's enum.

    A number needs its `library`. NCCL and RCCL share their names, which mean NCCL's by default.
    Raises LookupError for a name or number that is no failure in the catalog.
    """
    chosen = None if library is None else find_library(library)
    if isinstance(name_or_code, str):
        text = name_or_code.strip()
        if len(text) > _LONGEST_NAME:
            raise LookupError(f"no status has a name of over {_LONGEST_NAME} characters")
        if not text.isdecimal():
            return _lookup_name(text, chosen)
        name_or_code = int(text)
    if isinstance(name_or_code, bool) or not isinstance(name_or_code, SupportsIndex):
        raise TypeError(f"a status is a name or a number, not {type(name_or_code).__name__}")
    code = status_code(name_or_code)
    chosen = choose_library(name_or_code, chosen)
    if code in chosen.successes.values():
        raise LookupError(f"{chosen.name} {code} is a success, and has no error class")
    if code not in table(chosen.name).by_code:
        raise LookupError(f"{chosen.name} has no status {code}")
    return table(chosen.name).by_code[code]


def status_code(status: SupportsIndex) -> int:
    code = operator.index(status)
    if code.bit_length() > 64:
        raise ValueError("a number of over 64 bits is not a status")
    return code


def choose_library(status: SupportsIndex, given: Library | None) -> Library:
    """The library that a status belongs to. Its own type says, or else the caller must."""
    own = library_of_type(type(status))
    if own is not None and given is not None and own.type_names != given.type_names:
        raise ValueError(f"this status belongs to {own.name}, but library={given.name!r} was given")
    library = given or own
    if library is None:
        raise TypeError(
            f"the number {status_code(status)} means something else in each library: "
            "say which with library=, such as library='cublas'"
        )
    return library


def _lookup_name(name: str, chosen: Library | None) -> type[GpuError]:
    key = name.lower()
    libraries = [chosen] if chosen else list(LIBRARIES.values())
    for library in libraries:
        if key in map(str.lower, library.successes):
            raise LookupError(f"{name} is a success, and has no error class")
        if key.startswith(library.prefix.lower()) and key in table(library.name).by_name:
            return table(library.name).by_name[key]
    where = f" in {chosen.name}" if chosen else ""
    nearest = suggest(name, chosen and chosen.name)
    advice = f": did you mean {' or '.join(nearest)}?" if nearest else ""
    raise LookupError(f"no status is named {name!r}{where}{advice}")


def suggest(name: str, library: str | None = None) -> list[str]:
    """Up to three status names that are near to this one, the nearest first."""
    from difflib import get_close_matches

    known = {
        known.lower(): known
        for each in ([library] if library else LIBRARIES)
        for cls in table(each).classes
        for known in names_of(cls)
    }
    return [known[key] for key in get_close_matches(name[:_LONGEST_NAME].lower(), known)]


def error_for_code(library: str, code: int, /, **fields: Any) -> GpuError:
    """The error for a failing status. One that the catalog lacks is of kind `internal`."""
    cls = table(library).by_code.get(code)
    if cls is None:
        unlisted = {"code": code, "summary": UNLISTED_SUMMARY, "hint": UNLISTED_HINT}
        error = combine(LIBRARIES[library].error, InternalError)._create(**unlisted | fields)
        assert isinstance(error, GpuError)
        return error
    if code != cls.code:
        fields = {"code": code, "status_name": cls._name_at(code)} | fields
    return cls._create(**fields)


def error_of_kind(kind: Kind, library: str | None = None, /, **fields: Any) -> Error:
    """The error for a failure that has no status, such as an allocator's or a watchdog's."""
    cls = KIND_CLASSES[kind]
    if library is not None:
        cls = combine(LIBRARIES[library].error, cls)
        if kind is Kind.out_of_memory:
            fields.setdefault("summary", f"{LIBRARIES[library].platform} out of memory.")
        # Repeating a collective on one rank would put the ranks out of step.
        if library in ("nccl", "rccl") and cls.recovery in RETRYABLE:
            fields.setdefault("recovery", Recovery.new_communicator)
    return cls._create(**fields)
