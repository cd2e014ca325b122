"""What a macro does with an argument: how often it evaluates it, and whether it quotes it."""

import re
from collections.abc import Iterator

from enforce._lint.cpp.lexer import WORD, arguments_at
from enforce._lint.cpp.macros import Macro
from enforce._lint.cpp.outline import Definition, Outline
from enforce._lint.cpp.project import Project

CALLED = re.compile(r"\b([A-Za-z_]\w*+)\s*+\(")

_NOT_EVALUATED = re.compile(
    r"(\b(case|sizeof|decltype|noexcept|(__)?typeof(__)?)[\s(]*|\.|->|::)\Z"
)
_MAY_SKIP_OR_REPEAT = re.compile(r"&&|\|\||\?|\b(for|while|sizeof)\b")
_CHOICE = re.compile(r"\b(if|switch)\b(\s+constexpr)?")
_NEVER_QUOTES = "AT_DISPATCH_"  # PyTorch's, which take the lambda that holds a launch
_DEEPEST = 5  # macros within macros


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
    for call in CALLED.finditer(body):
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


def _is_foreign_macro(name: str) -> bool:
    """Of a name that the project does not define."""
    return name.isupper() or name == "assert"


def _parameter(macro: Macro, index: int) -> str:
    return macro.parameters[: index + 1][-1]


def _places(macro: Macro, index: int) -> list[int]:
    return [each.start() for each in re.finditer(rf"\b{_parameter(macro, index)}\b", macro.body)]


def _receivers(macro: Macro, index: int, places: list[int]) -> Iterator[tuple[str, int]]:
    """Each name that an argument is handed on to, and as which of its arguments."""
    for call in CALLED.finditer(macro.body):
        for position, (start, end) in enumerate(arguments_at(macro.body, call.end(1))):
            if call[1] != macro.name and any(start <= at < end for at in places):
                is_all_the_rest = _parameter(macro, index) == "__VA_ARGS__"
                yield call[1], position + is_all_the_rest * (index + 1 - len(macro.parameters))


def _is_always_reached(body: str, at: int) -> bool:
    choices = (arguments_at(body, each.end()) for each in _CHOICE.finditer(body, 0, at))
    return not _MAY_SKIP_OR_REPEAT.search(body, 0, at) and all(
        condition and at < condition[-1][1] for condition in choices
    )


def evaluates_once(project: Project, definition: Definition, index: int, depth: int = 0) -> bool:
    """Whether a macro surely evaluates an argument exactly once, in every build."""
    macro = definition.macro
    if not macro or depth > _DEEPEST:
        return not macro
    if macro.parameters:
        body = macro.body
        places = [
            at
            for at in _places(macro, index)
            if not _NOT_EVALUATED.search(body[:at].rstrip()[-40:])
        ]
        if len(places) != 1 or not _is_always_reached(body, places[0]):
            return False
        receivers = list(_receivers(macro, index, places))
    elif names := WORD.findall(macro.body):  # it is another name for something
        receivers = [(names[-1], index)] if names[-1] != macro.name else []
    else:
        return False
    for name, position in receivers:
        inner = project.macros(name, definition.outline)
        if not inner and _is_foreign_macro(name):
            return False
        if not all(project.once(evaluates_once, each, position, depth + 1) for each in inner):
            return False
    return True


def may_quote(project: Project, name: str, seen_from: Outline, index: int, depth: int = 0) -> bool:
    """Whether a name may be a macro that makes text of this argument, as `#x` does."""
    definitions = project.macros(name, seen_from)
    if not definitions or depth > _DEEPEST:
        return bool(definitions) or (_is_foreign_macro(name) and not name.startswith(_NEVER_QUOTES))
    for definition in definitions:
        if not (macro := definition.macro):
            continue
        if not macro.parameters:
            receivers = [(each, index) for each in WORD.findall(macro.body)[-1:] if each != name]
        elif _parameter(macro, index) in macro.quoted:
            return True
        else:
            receivers = list(_receivers(macro, index, _places(macro, index)))
        if any(
            project.once(may_quote, inner, definition.outline, position, depth + 1)
            for inner, position in receivers
        ):
            return True
    return False
