"""Whether a check may stop a function at a failure. Where that is in doubt, it may not."""

import re

from enforce._lint.cpp.bodies import end_of_body
from enforce._lint.cpp.callers import Callers
from enforce._lint.cpp.checks import Ending, always_throws, ending_of
from enforce._lint.cpp.last_error import CLEAR, LastError
from enforce._lint.cpp.lexer import WORD
from enforce._lint.cpp.outline import Definition, Outline
from enforce._lint.cpp.project import Project
from enforce._lint.cpp.site import Site
from enforce._lint.cpp.unit import Unit
from enforce._lint.functions import status_type_names
from enforce._lint.resources import (
    gives_any_back,
    is_named_for_cleanup,
    resets_a_flag,
    takes_any,
    wakes_any,
    would_strand,
)

# After a type, as in `std::lock_guard<M> lock(m)`, a name is a variable that cleans up by itself.
_CALLED = re.compile(
    r"(?:[;{}(),=.:!&|?]|->|\A|\b(?:return|else|do))\s*+(\w++)\s*+(?:<[^<>;]*>\s*)?(?=\()"
    r"|\b(new|delete)\b"
)
_NOT_CALLED = re.compile(r"\b[A-Za-z_]\w*+(?=\s*+[,)};])")
_ADDRESS = re.compile(r"&\s*+\(?(?:\w++(?:\[[^\]]*\])?(?:\.|->))*(\w+)")
_FIRST_ARGUMENT = re.compile(r"\((?:[^,]*\W)?(\w+)\s*[,)]")
_CANNOT_THROW = re.compile(r"(?i:noexcept)\b(?!\s*\(\s*false)|NOTHROW|throw\s*\(|_CB\b")
# An operator with under two parameters may be a deleter, or a thread's body.
_SMALL_OPERATOR = re.compile(r"\boperator\s*\(\s*\)\s*\([^,]*\Z")
# A lambda may be a deleter, a callback or a thread's body.
_LAMBDA_OR_HANDLER = re.compile(
    r"(?:(?<![\w\])])\[[^\[\];]*\]|\bcatch)\s*+(?:\([^{};]*\))?[\w\s>:<-]*+\{"
)


def can_leave(unit: Unit, site: Site, called: str, check: str) -> bool:
    project, outline = unit.file.project, unit.file.outline
    function = outline.function_at(site.start)
    if not function or _cleans_up(function) or _expects_a_failure(unit, site, function):
        return False
    if any(each.type == "catch_clause" for each in site.ancestors):
        return False
    name = check.rpartition("::")[2]
    ending = project.once(ending_of, name, outline)
    # Its callers expect a failure to come back as a status.
    if ending is not Ending.jumps and site.functions[0].return_type in status_type_names():
        return False
    if ending is Ending.exits:
        return True
    if _holds_something(unit, site, called, function) or _is_shut_in(function, site.start):
        return False
    if ending is Ending.jumps:
        return name in function.words and not site.outermost_loop
    return not (
        _stops_a_throw(project, function)
        or project.once(LastError).is_seen_by_a_caller(function)
        or project.once(_unprepared_callers).any_passes(function)
    )


def _cleans_up(function: Definition) -> bool:
    """Or is given a status, and so may be a check itself."""
    is_given_a_status = not status_type_names().isdisjoint(
        WORD.findall(function.head.partition("(")[2])
    )
    return function.name.startswith("~") or is_named_for_cleanup(function.name) or is_given_a_status


def _expects_a_failure(unit: Unit, site: Site, function: Definition) -> bool:
    """Whether it goes on to test what the call gave, to return a default, or to clear the error."""
    call = unit.text(site.node)
    before, after = unit.code[function.start : site.start], unit.code[site.end : function.end]
    results = _ADDRESS.findall(call)
    if takes_any(WORD.findall(call)[:1]):
        results += _FIRST_ARGUMENT.findall(call)[:1]
    return bool(CLEAR.search(after)) or any(
        re.search(rf"\b(if|while)\s*\([^;{{]*\b{each}\b|\b{each}\b[^;]*(\?|[!=]=|&&|\|\|)", after)
        or (
            re.search(rf"\b{each}\s*[={{]", before)
            and re.search(rf"return\b[^;]*\b{each}\b", after)
        )
        for each in results
    )


def _called_in(code: str) -> list[str]:
    return [function or keyword for function, keyword in _CALLED.findall(code)]


def _holds_something(unit: Unit, site: Site, called: str, function: Definition) -> bool:
    # In a loop, what comes later has also come before.
    loop = site.outermost_loop
    before = unit.code[function.start : loop.end_byte if loop else site.start]
    after = unit.code[site.end : function.end]
    return resets_a_flag(before, after) or would_strand(
        _called_in(before), called, _called_in(after)
    )


def _is_shut_in(function: Definition, offset: int) -> bool:
    """Whether a place is in a lambda or a handler, or after a pragma that starts threads."""
    body, at = function.body, offset - function.start
    return any(
        (end_of_body(body, each.end(), len(body)) or len(body)) > at
        for each in _LAMBDA_OR_HANDLER.finditer(body, 0, at)
    ) or any(
        function.start < each.start < offset and each.rest.split()[:1] == ["omp"]
        for each in function.outline.directives
    )


def _uncalled_names(project: Project, outline: Outline) -> set[str]:
    return set(_NOT_CALLED.findall(outline.code))


def _is_called_from_outside(project: Project, name: str) -> bool:
    """By C, or through a pointer, as a thread's body, a deleter or a callback is."""
    return any(
        name in each.layout.with_c_linkage or name in project.once(_uncalled_names, each)
        for each in project.outlines_with(name)
    )


def _stops_a_throw(project: Project, function: Definition) -> bool:
    return not function.macro and (
        _cleans_up(function)
        or bool(_CANNOT_THROW.search(function.head) or _SMALL_OPERATOR.search(function.head))
        or function.outline.path.suffix == ".c"
        or project.once(_is_called_from_outside, function.name)
    )


def _unprepared_callers(project: Project) -> Callers:
    def is_unprepared(caller: Definition, at: int) -> bool:
        before, after = _called_in(caller.body[:at]), _called_in(caller.body[at:])
        return (
            _stops_a_throw(project, caller)
            or _is_shut_in(caller, caller.start + at)
            or (takes_any(before) and gives_any_back(after))
            or wakes_any(after)
            or resets_a_flag(caller.body[:at], caller.body[at:])
        )

    def throws_already(caller: Definition) -> bool:
        """Then those above it have to bear a throw as it is."""
        macros = (each for each in caller.words if project.macros(each, caller.outline))
        return "throw" in caller.words or any(
            project.once(always_throws, each, caller.outline) for each in macros
        )

    return Callers(project, is_unprepared, throws_already)
