"""What a project's own check does with a failure, and where one can be put in."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from enforce._lint.cpp.file import CppFile
from enforce._lint.cpp.lexer import WORD, arguments_at
from enforce._lint.cpp.macros import Macro
from enforce._lint.cpp.outline import Definition, Outline
from enforce._lint.cpp.project import Project
from enforce._lint.functions import library_of

THROW, ABORT = "ENFORCE_GPU_SUCCESS", "ENFORCE_OR_ABORT"

_PRECONDITIONS = frozenset(["enforce/enforce.hpp", "enforce/device.hpp"])
_EXITS = frozenset(["exit", "_exit", "_Exit", "quick_exit", "abort", "terminate", "MPI_Abort"])
_JUMPS = frozenset(["return", "goto", "break", "continue"])
_CALLED = re.compile(r"\b([A-Za-z_]\w*+)\s*+\(")
_NOT_EVALUATED = re.compile(
    r"(\b(case|sizeof|decltype|noexcept|(__)?typeof(__)?)[\s(]*|\.|->|::)\Z"
)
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
            for called in set(_CALLED.findall(definition.body)) - seen:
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
            for each in _CALLED.findall(definition.body)
            if definition.macro or project.macros(each, definition.outline)
        ]
        return "throw" in words or any(
            project.once(always_throws, each, definition.outline, depth + 1) for each in called
        )

    definitions = project.definitions(name, seen_from) if depth < _DEEPEST else []
    return bool(definitions) and all(map(throws, definitions))


def evaluations(
    project: Project, outline: Outline, macro: Macro, parameter: str, depth: int = 0
) -> list[int]:
    """Where a macro's body has a parameter that is surely evaluated, and not only quoted."""
    body = macro.body
    places = {
        each.start()
        for each in re.finditer(rf"\b{re.escape(parameter)}\b", body)
        if not _NOT_EVALUATED.search(body[: each.start()].rstrip()[-40:])
    }
    for call in _CALLED.finditer(body):
        inner = project.macros(call[1], outline) if call[1] != macro.name else []
        if inner or call[1].isupper():  # what an unknown macro does with it is unknown
            for index, (start, end) in enumerate(arguments_at(body, call.end(1))):
                given = {at for at in places if start <= at < end}
                answers = (project.once(_evaluates, each, index, depth) for each in inner)
                if given and not (inner and depth < _DEEPEST and all(answers)):
                    places -= given
    return sorted(places)


def _evaluates(project: Project, definition: Definition, index: int, depth: int) -> bool:
    macro = definition.macro
    if not (macro and macro.parameters):  # it is another name for a function
        return True
    parameter = macro.parameters[: index + 1][-1]
    return bool(evaluations(project, definition.outline, macro, parameter, depth + 1))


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
    own = [*file.words.get(name, ()), *(each.start for each in outline.macros.get(name, ()))]
    if any(at < offset and outline.conditionals.branch_at(at).holds(offset) for at in own):
        return True
    if name in outline.macros or name in outline.functions:
        # Each branch of an `#if` may define it in its own way.
        return sum(each.start < offset for each in outline.macros.get(name, ())) > 1
    return any(
        name in each.macros or name in each.functions or name in each.users
        for each in file.reachable
    )


def _can_be_given(file: CppFile, name: str, argument: str) -> bool:
    """Whether it takes one argument, evaluates that just once, and hides none of its names."""
    project, words = file.project, set(WORD.findall(argument))
    for definition in project.macros(name, file.outline):
        if not (macro := definition.macro) or not macro.parameters:
            continue
        if name in file.asserts or macro.parameters[1:] not in ([], ["__VA_ARGS__"]):
            return False
        times = len(evaluations(project, definition.outline, macro, macro.parameters[0]))
        if times > 1 and "(" in argument:
            return False
    return words.isdisjoint(project.variables_of(name, file.outline))
