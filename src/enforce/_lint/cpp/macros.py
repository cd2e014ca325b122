"""The macros that a file defines."""

import re
from typing import NamedTuple

from enforce._lint.cpp.lexer import Directive

_DEFINITION = re.compile(r"\s+(\w+)(?:\(([^)]*)\))?")
_PARAMETER = re.compile(r"(\w+)(?:\s*\.{3})?|\.{3}")
_PASTED = re.compile(r"(?:\b\w++\s*+)?##\s*\w*")
_QUOTED = re.compile(r"#\s*(\w+)")


class Macro(NamedTuple):
    name: str
    parameters: list[str]
    body: str  # as code that a parser takes: with no # or ##
    name_start: int
    body_start: int
    quoted: list[str]  # the parameters that it turns into text


def read_macro(directive: Directive) -> Macro | None:
    head = _DEFINITION.match(directive.rest) if directive.name == "define" else None
    if not head:
        return None
    body = _PASTED.sub(lambda match: "_" * len(match[0]), directive.rest[head.end() :])
    quoted = _QUOTED.findall(body)
    body = _QUOTED.sub(lambda match: f'"{" " * (len(match[0]) - 2)}"', body)
    parameters = [each or "__VA_ARGS__" for each in _PARAMETER.findall(head[2] or "")]
    start = directive.end - len(directive.rest)
    return Macro(head[1], parameters, body, start + head.start(1), start + head.end(), quoted)
