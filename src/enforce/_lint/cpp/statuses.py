"""Which of a project's names give a status: aliases, loaded functions, and its own functions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from enforce._lint.cpp.bodies import end_of_body
from enforce._lint.cpp.lexer import arguments_at
from enforce._lint.cpp.outline import Outline
from enforce._lint.cpp.project import Project
from enforce._lint.functions import library_of, status_type_names, status_types

_ALIAS = re.compile(r"[\s(]*+(?:::)?(\w++)")
# A function with any of these in its name or body may deal with a failure itself.
_HANDLES = re.compile(
    r"(?i:check|chk|assert|verify|print|log|warn)|\b(exit|abort|throw|cerr|cout)\b"
)
_ONLY_SUCCEEDS = re.compile(r"\w*(Success|SUCCESS|success)")
_AFTER_THE_TYPE = r"\s+(\w+)\s*\(([^(){};]*)\)\s*([;{])"
_LONGEST_BODY = 20_000


class Meaning(NamedTuple):
    function: str
    library: str | None


def _renamed_to(body: str) -> str | None:
    """The name that a macro is, or whose call it is."""
    head = _ALIAS.match(body)
    if not head:
        return None
    arguments = arguments_at(body, head.end())
    rest = body[arguments[-1][1] if arguments else head.end() :]
    return None if rest.strip(" \t)") else head[1]


def meaning_of_macro(project: Project, name: str, seen_from: Outline | None) -> Meaning | None:
    names = [_renamed_to(each.body) or "" for each in project.macros(name, seen_from)]
    functions = [each for each in names if each in status_types()]
    # Another name may be a third vendor's function, but a macro could be a check.
    if not all(each in functions or (each and not each.isupper()) for each in names):
        return None
    if name in status_types():
        # A porting layer gives it the same sense on another GPU, and our headers follow that.
        is_port = all(each in functions or each.endswith(name[-4:]) for each in names)
        return Meaning(name, library_of(name)) if is_port or functions else None
    libraries = set(map(library_of, names))
    return (
        Meaning(functions[0], libraries.pop() if len(libraries) == 1 else None)
        if functions
        else None
    )


def is_loaded(project: Project, name: str) -> bool:
    """Whether a member or a namespace's function that has a vendor's name gives its status."""
    if name not in status_types():
        return False
    declared = re.compile(
        rf"\b{status_types()[name]}\s++(?:\w+\s++)?{name}\s*\(|\*\s*{name}\s*\)\s*\("
        rf"|decltype\s*\([\s&:]*{name}\b|\bPFN_{name}|\"{name}\"|\w\s*\(\s*{name}\s*[,)]".encode()
    )
    is_declared = any(declared.search(each.source.data) for each in project.outlines_with(name))
    return is_declared and all(
        status_types()[name] in each.head and not _HANDLES.search(each.body)
        for each in project.definitions(name)
        if not each.macro
    )


def stubs_of(project: Project, name: str) -> set[Outline]:
    """The headers with a function by a vendor's name that gives no status, as for a CPU build."""
    stub = rf"\b(void|bool)\s+{name}\s*\("
    headers = project.headers_matching(name, re.compile(stub.encode()))
    return {
        header
        for header in headers
        if re.search(stub, header.code)
        and not any(each.owner for each in header.functions.get(name, ()))
    }


def _handles_failures(body: str) -> bool:
    returned = re.findall(r"\breturn\s+(\w+)", body)
    return bool(_HANDLES.search(body)) or all(map(_ONLY_SUCCEEDS.fullmatch, returned))


def _declarations(code: str) -> Iterator[re.Match[str]]:
    # A search for each plain text is several times as fast as one for any of them.
    for status in status_type_names():
        yield from re.finditer(rf"{status}(?<!\w{status}){_AFTER_THE_TYPE}", code)


def _declared_in(project: Project, outline: Outline) -> list[tuple[str, bool]]:
    """Each function that returns a status, and whether its caller surely has to look."""
    found, code = [], outline.code
    for match in _declarations(code):
        name, parameters, mark = match.groups()
        if name in status_types():
            continue
        is_wrapper = bool(_HANDLES.search(name)) or any(
            s in parameters for s in status_type_names()
        )
        if mark == "{":
            start = match.end()
            body = code[start : end_of_body(code, start, start + _LONGEST_BODY) or start]
            is_wrapper = is_wrapper or _handles_failures(body)
        else:
            is_wrapper = is_wrapper or project.once(_is_handled_where_defined, name)
        found.append((name, not is_wrapper))
    return found


def _is_handled_where_defined(project: Project, name: str) -> bool:
    return any(_handles_failures(each.body) for each in project.definitions(name))


def own_functions(project: Project, outline: Outline) -> set[str]:
    """Those that the file or its headers declare, which leave a status to their callers."""
    files = (outline, *project.included_by(outline))
    declared = [each for file in files for each in project.once(_declared_in, file)]
    return {name for name, _ in declared} - {name for name, is_plain in declared if not is_plain}
