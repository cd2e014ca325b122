"""What a project's own check does with a failure, and where one can be put in."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain

from enforce._lint.cpp.arguments import CALLED, evaluates_once
from enforce._lint.cpp.file import CppFile
from enforce._lint.cpp.lexer import WORD
from enforce._lint.cpp.outline import Definition, Outline
from enforce._lint.cpp.project import Project
from enforce._lint.functions import library_of

THROW, ABORT = "ENFORCE_GPU_SUCCESS", "ENFORCE_OR_ABORT"

_PRECONDITIONS = frozenset(["enforce/enforce.hpp", "enforce/device.hpp"])
_EXITS = frozenset(["exit", "_exit", "_Exit", "quick_exit", "abort", "terminate", "MPI_Abort"])
_JUMPS = frozenset(["return", "goto", "break", "continue"])
_DEEPEST = 5  # macros and functions, from a check to what it does
_MOST_DEFINITIONS = 8  # of one name. With more, it says nothing of which is meant.


class Ending(Enum):
    exits = auto()  # so nothing that the process holds matters
    jumps = auto()  # by a return or a goto, which only some functions can take
    throws = auto()  # or may


def is_our_macro(file: CppFile, name: str) -> bool:
    """Other projects have an ENFORCE too, and an ENFORCE_EQ."""
    if name.startswith(("ENFORCE_GPU_", "ENFORCE_LAUNCH_", "ENFORCE_STREAM_")):
        return True
    return any(not _PRECONDITIONS.isdisjoint(each.includes.values()) for each in file.reachable)


def _reached(project: Project, name: str, seen_from: Outline) -> Iterator[Definition]:
    seen, level = {name}, project.definitions(name, seen_from)
    for _ in range(_DEEPEST):
        yield from level
        inner = []
        for definition in level:
            for called in set(CALLED.findall(definition.body)) - seen:
                seen.add(called)
                found = project.definitions(called, definition.outline)
                inner += found if len(found) <= _MOST_DEFINITIONS else []
        level = inner


def ending_of(project: Project, name: str, seen_from: Outline) -> Ending:
    if name in (THROW, ABORT):
        return Ending.throws if name == THROW else Ending.exits
    if _JUMPS & project.expansion(name, seen_from):
        return Ending.jumps
    words = {word for each in _reached(project, name, seen_from) for word in each.words}
    return Ending.exits if words & _EXITS and "throw" not in words else Ending.throws


def always_throws(project: Project, name: str, seen_from: Outline, depth: int = 0) -> bool:
    """Whether each definition of a check has a `throw` that nothing catches or switches off."""

    def throws(definition: Definition) -> bool:
        words = definition.words
        if words & {"catch", "uncaught_exceptions"} or re.search(r"\bbool\b", definition.head):
            return False
        # A function that another calls may throw for a reason of its own.
        called = [
            each
            for each in CALLED.findall(definition.body)
            if definition.macro or project.macros(each, definition.outline)
        ]
        return "throw" in words or any(
            project.once(always_throws, each, definition.outline, depth + 1) for each in called
        )

    definitions = project.definitions(name, seen_from) if depth < _DEEPEST else []
    return bool(definitions) and all(map(throws, definitions))


def _libraries_checked_by(project: Project, name: str) -> set[str]:
    given = re.compile(rf"\b{name}\s*\(\s*(?:::)?(\w+)\s*\(")
    functions = {f for each in project.outlines_with(name) for f in given.findall(each.code)}
    return set(filter(None, map(library_of, functions))) or {"cuda", "hip"}


def check_for(file: CppFile, library: str, offset: int, argument: str) -> str | None:
    """The first of the named checks that takes this library's status, and that builds here."""
    for name, only_for in sorted(file.checks, key=lambda each: each.library is None):
        if only_for not in (None, library) or "." in name:
            continue
        if name == ABORT or (name == THROW and file.is_cpp):
            return name
        word = name.rpartition("::")[2]
        takes_it = only_for or library in file.project.once(_libraries_checked_by, word)
        if takes_it and _is_known_at(file, word, offset) and _can_be_given(file, word, argument):
            return name
    return None


def _is_known_at(file: CppFile, name: str, offset: int) -> bool:
    """Whether the file has defined or used it by then, in the same build, or a header has."""
    outline = file.outline
    since = max((at for at in outline.undefined.get(name, ()) if at < offset), default=-1)
    defined = [each.start for each in outline.macros.get(name, ()) if since < each.start < offset]
    used = (at for at in file.words.get(name, ()) if since < at < offset)
    if any(outline.conditionals.branch_at(at).holds(offset) for at in chain(defined, used)):
        return True
    if since >= 0 or name in outline.macros or name in outline.functions:
        # Each branch of an `#if` may define it in its own way.
        return len(defined) > 1
    return not any(_ends_undefined(each, name) for each in file.reachable[1:]) and any(
        name in each.macros or name in each.functions or name in each.users
        for each in file.reachable
    )


def _ends_undefined(header: Outline, name: str) -> bool:
    last = max((each.start for each in header.macros.get(name, ())), default=-1)
    return any(at > last for at in header.undefined.get(name, ()))


def _can_be_given(file: CppFile, name: str, argument: str) -> bool:
    """Whether it takes one argument, evaluates that just once, and hides none of its names."""
    project = file.project
    included = (macro for each in file.reachable for macro in each.macros.get(name, ()))
    for definition in chain(project.macros(name, file.outline), included):
        others = definition.macro.parameters[1:] if definition.macro else []
        if others not in ([], ["__VA_ARGS__"]) or not project.once(evaluates_once, definition, 0):
            return False
    return project.variables_of(name, file.outline).isdisjoint(WORD.findall(argument))
