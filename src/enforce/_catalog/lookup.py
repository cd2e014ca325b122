"""Finding a status's class, and building errors from the catalog."""

from enum import Enum
from typing import SupportsIndex, Unpack

from enforce._base.message import UNDECLARED_SUMMARY, UNLISTED_HINT, UNLISTED_SUMMARY
from enforce._base.taxonomy import RETRYABLE, Kind, Recovery
from enforce._catalog.kinds import KIND_CLASSES, InternalError
from enforce._catalog.registry import LIBRARIES, Library, folded, name_at, names_of, table
from enforce._catalog.status_types import library_of_type, number_of
from enforce._combined import combine
from enforce._errors import Error, Fields, GpuError, compose

_LONGEST_NAME = 200


def find_library(name: object) -> Library:
    """The library of this name, in any letter case."""
    if not isinstance(name, str):
        raise TypeError(f"library must be a name such as 'cublas', not {type(name).__name__}")
    library = LIBRARIES.get(name) or next(
        (each for each in list(LIBRARIES.values()) if folded(each.name) == folded(name)), None
    )
    if library is None:
        raise ValueError(
            f"unknown library {name[:_LONGEST_NAME]!r}: choose from {', '.join(LIBRARIES)}"
        )
    return library


def lookup(name_or_code: str | SupportsIndex | Enum, library: str | None = None) -> type[GpuError]:
    """Return the error class of a status.

    Args:
        name_or_code: The status's name in any letter case, its number, or a binding's enum.
        library: Whose status it is. A number needs this. NCCL and RCCL share their names, which
            mean NCCL's by default.

    Raises:
        LookupError: The catalog has no failure of this name or number.
        TypeError: A number came with no `library`, or the argument is not a status.
        ValueError: `library` is unknown, or the status belongs to another.
    """
    chosen = None if library is None else find_library(library)
    if isinstance(name_or_code, str):
        text = name_or_code.strip()
        if len(text) > _LONGEST_NAME:
            raise LookupError(f"no status has a name of over {_LONGEST_NAME} characters")
        if not text.removeprefix("-").isdecimal():
            return _lookup_name(text, chosen)
        name_or_code = int(text)
    code = status_code(name_or_code)
    chosen = choose_library(name_or_code, chosen)
    if chosen.succeeded(code):
        raise LookupError(f"{chosen.name} {code} is a success, and has no error class")
    if code not in table(chosen.name).by_code:
        raise LookupError(f"{chosen.name} has no status {code}")
    return table(chosen.name).by_code[code]


def status_code(status: object) -> int:
    code = number_of(status)
    if code is None:
        raise TypeError(f"a status is a name or a number, not {type(status).__name__}")
    if code.bit_length() > 64:
        raise ValueError("a number of over 64 bits is not a status")
    return code


def choose_library(status: object, given: Library | None) -> Library:
    """The library that a status belongs to. Its own type says, or else the caller must."""
    cls: type = type(status)
    own = library_of_type(cls)
    if own is not None and given is not None and not _have_one_type(own, given):
        raise ValueError(f"this status belongs to {own.name}, but library={given.name!r} was given")
    library = given or own
    if library is None:
        raise TypeError(
            f"the number {status_code(status)} means something else in each library: "
            "say which with library=, such as library='cublas'"
        )
    return library


def _have_one_type(a: Library, b: Library) -> bool:
    return (a.facts.shares_type_with or a.name) == (b.facts.shares_type_with or b.name)


def _lookup_name(name: str, chosen: Library | None) -> type[GpuError]:
    key = name.lower()
    found: list[type[GpuError]] = []
    for library in [chosen] if chosen else list(LIBRARIES.values()):
        if not found and key in map(str.lower, library.successes):
            raise LookupError(f"{name} is a success, and has no error class")
        could_have_it = chosen or key.startswith(library.facts.prefix.lower())
        if could_have_it and key in table(library.name).by_name:
            found.append(table(library.name).by_name[key])
            if library.is_built_in:
                break
    if len(found) > 1:
        owners = " and ".join(str(cls.library) for cls in found)
        raise LookupError(f"{name} is a status of {owners}: say which with library=")
    if found:
        return found[0]
    where = f" in {chosen.name}" if chosen else ""
    nearest = suggest(name, chosen and chosen.name)
    advice = f": did you mean {' or '.join(nearest)}?" if nearest else ""
    raise LookupError(f"no status is named {name!r}{where}{advice}")


def suggest(name: str, library: str | None = None) -> list[str]:
    """Up to three status names that are near to this one, the nearest first."""
    from difflib import get_close_matches

    known = {
        known.lower(): known
        for each in ([library] if library else list(LIBRARIES))
        for cls in list(table(each).classes)
        for known in names_of(cls)
    }
    return [known[key] for key in get_close_matches(name[:_LONGEST_NAME].lower(), known)]


def error_for_code(library: str, code: int, /, **fields: Unpack[Fields]) -> GpuError:
    """The error for a failing status. One that the catalog lacks is of kind `internal`."""
    cls = table(library).by_code.get(code)
    if cls is None:
        unlisted = _unlisted(LIBRARIES[library], code) | fields
        error = compose(combine(LIBRARIES[library].error, InternalError), **unlisted)
        assert isinstance(error, GpuError)
        return error
    if code != cls.code:
        fields = Fields(code=code, status_name=name_at(cls, code)) | fields
    return compose(cls, **fields)


def _unlisted(library: Library, code: int) -> Fields:
    if library.is_built_in:
        return Fields(code=code, summary=UNLISTED_SUMMARY, hint=UNLISTED_HINT)
    names = (
        name
        for each in library.status_types
        for name, member in getattr(each, "__members__", {}).items()
        if number_of(member) == code
    )
    return Fields(code=code, summary=UNDECLARED_SUMMARY, status_name=next(names, None))


def error_of_kind(kind: Kind, of_library: str | None = None, /, **fields: Unpack[Fields]) -> Error:
    """The error for a failure that has no status, such as an allocator's or a watchdog's."""
    cls = KIND_CLASSES[kind]
    if of_library is not None:
        library = LIBRARIES[of_library]
        cls = combine(library.error, cls)
        if kind is Kind.out_of_memory and library.facts.platform:
            fields.setdefault("summary", f"{library.facts.platform} out of memory.")
        # Repeating a collective on one rank would put the ranks out of step.
        if library.facts.is_collective and cls.recovery in RETRYABLE:
            fields.setdefault("recovery", Recovery.new_communicator)
    return compose(cls, **fields)
