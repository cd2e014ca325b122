"""What a class statement declares: a library, or one of its statuses. Ours and users' alike."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

from enforce import _native
from enforce._catalog.registry import (
    LIBRARIES,
    TABLES,
    ZERO_SUCCEEDS,
    Entry,
    Facts,
    Library,
    Table,
    folded,
    table,
    user_declarations,
)
from enforce._catalog.status_types import number_of, register_types
from enforce._errors import Declaration, GpuError, on_declaration

_LIBRARY_NAME = re.compile(r"[A-Za-z][\w-]{0,39}", re.ASCII)


def _declare(cls: type[GpuError], given: Declaration) -> None:
    if "library" in given:
        _declare_library(cls, given)
    elif stray := sorted(given.keys() & {"status_type", "success"}):
        raise TypeError(f"{cls.__name__} has {stray[0]}=, which needs library= beside it")
    if given.get("status_name") is not None:
        _declare_status(cls, given)
    elif given.get("code") is not None and not _is_of_a_built_in_library(cls):
        raise TypeError(f"{cls.__name__} has code=, which needs status_name= beside it")
    if not _is_ours(cls):
        user_declarations.append(cls)


def _declare_library(cls: type[GpuError], given: Declaration) -> None:
    name = given["library"]
    if not isinstance(name, str) or not _LIBRARY_NAME.fullmatch(name) or folded(name) == "enforce":
        raise ValueError(f"library={name!r} must be a short name of its own, such as 'pool'")
    for other in list(LIBRARIES.values()):
        if folded(other.name) == folded(name) and not _is_redefinition(cls, other.error):
            raise ValueError(f"library={name!r} is already declared, by {_path(other.error)}")
    types = given.get("status_type") or ()
    types = types if isinstance(types, tuple) else (types,)
    successes = _successes(given.get("success", 0), types)
    library = Library(name, cls, types, successes, given.get("_facts", Facts(name)), _is_ours(cls))
    register_types(library)
    cls.library = name
    if library.is_built_in:
        cls.__doc__ = f"Any failure from {library.facts.title}."
    if name in LIBRARIES:
        ZERO_SUCCEEDS.discard(name)
        _native.forget_successes()
    TABLES[name] = Table({}, {}, {})
    LIBRARIES[name] = library


def _successes(given: Any, types: tuple[type | str, ...]) -> dict[str, int]:
    if isinstance(given, Mapping):
        found = {name: _code("success", value) for name, value in given.items()}
    else:
        many = isinstance(given, Iterable) and not isinstance(given, Enum | str)
        names = {
            member.value: name
            for each in types
            for name, member in getattr(each, "__members__", {}).items()
        }
        codes = [_code("success", value) for value in (given if many else [given])]
        found = {names.get(code, str(code)): code for code in codes}
    if not found:
        raise ValueError("success= needs at least one status")
    return found


def _declare_status(cls: type[GpuError], given: Declaration) -> None:
    name, code = given["status_name"], given.get("code")
    if not isinstance(name, str) or not name:
        raise TypeError(f"status_name must be a name, not {name!r}")
    entry = Entry(given.get("aliases", ()), given.get("old_code"), given.get("same_as"))
    cls.status_name, cls.code = name, None if code is None else _code("code", code)
    if entry.same_as is not None:
        for field in {"summary", "hint", "recovery"} - vars(cls).keys():
            setattr(cls, field, getattr(entry.same_as, field))
    # `python -OO` strips docstrings, which leaves the kind's summary.
    if cls.__doc__:
        cls.summary = " ".join(cls.__doc__.strip().partition("\n\n")[0].split())
    if cls.library in LIBRARIES:
        _enter(cls, entry, LIBRARIES[cls.library])


def _enter(cls: type[GpuError], entry: Entry, library: Library) -> None:
    listed = TABLES[library.name] if _is_ours(cls) else table(library.name)
    codes = [code for code in (cls.code, entry.old_code) if code is not None]
    names = [name.lower() for name in (cls.status_name or "", *entry.aliases)]
    if any(map(library.succeeded, codes)):
        raise ValueError(f"{cls.__name__} has code={cls.code}, a success in {library.name}")
    holders = {f"code={code}": listed.by_code.get(code) for code in codes}
    holders |= {f"the name {name!r}": listed.by_name.get(name) for name in names}
    for what, holder in holders.items():
        if holder is not None and not _is_redefinition(cls, holder):
            raise ValueError(
                f"{cls.__name__} has {what}, which {_path(holder)} already has in {library.name}"
            )
    if not _is_ours(cls):
        _drop_earlier_definition(cls, listed)
    listed.classes[cls] = entry
    listed.by_code.update(dict.fromkeys(codes, cls))
    listed.by_name.update(dict.fromkeys(names, cls))


def _drop_earlier_definition(cls: type[GpuError], listed: Table) -> None:
    # One class statement in a loop makes many statuses, which differ in both name and code.
    earlier = [
        each
        for each in list(listed.classes)
        if each.status_name == cls.status_name or (each.code == cls.code and cls.code is not None)
    ]
    indexes: list[dict[Any, type[GpuError]]] = [listed.by_code, listed.by_name]
    for each in earlier:
        del listed.classes[each]
        for index in indexes:
            for key in [key for key, holder in index.copy().items() if holder is each]:
                del index[key]


def _code(keyword: str, value: object) -> int:
    number = number_of(value)
    if number is None:
        raise TypeError(f"{keyword} must be a number or an enum's member, not {value!r}")
    return number


def _is_ours(cls: type) -> bool:
    return cls.__module__.partition(".")[0] == "enforce"


def _is_of_a_built_in_library(cls: type[GpuError]) -> bool:
    return cls.library not in LIBRARIES or LIBRARIES[cls.library].is_built_in


def _is_redefinition(new: type, old: type) -> bool:
    """As when a module is reloaded, or a notebook's cell is run again."""
    return _path(new) == _path(old)


def _path(cls: type) -> str:
    # A spawned worker runs the main module again, under another name.
    return f"{cls.__module__.replace('__mp_main__', '__main__')}.{cls.__qualname__}"


on_declaration(_declare)
