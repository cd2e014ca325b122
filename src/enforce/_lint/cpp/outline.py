"""What one file includes and defines, learnt with no parser."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from attrs import frozen

from enforce._lint.cpp.bodies import Layout, layout_of
from enforce._lint.cpp.conditionals import Conditionals
from enforce._lint.cpp.lexer import WORD, Directive, arguments_at, count_arguments, lex
from enforce._lint.cpp.macros import Macro, read_macro
from enforce._lint.files import HEADER_SUFFIXES
from enforce._lint.source import Source

_INCLUDED = re.compile(r'[<"](.+?)[>"]')


@frozen(eq=False)
class Definition:
    """Of a function or a macro."""

    outline: "Outline"
    name: str
    body: str
    start: int  # of the body
    head: str = ""
    is_local: bool = False  # no other file can use it
    macro: Macro | None = None
    owner: str = ""  # its class

    @property
    def end(self) -> int:
        return self.start + len(self.body)

    @property
    def arity(self) -> int | None:
        """How many parameters a function has, if that is fixed."""
        name = re.search(rf"\b{self.name}\s*(<[^()]*>\s*)?(?=\()", self.head)
        spans = arguments_at(self.head, name.end()) if name else []
        parameters = self.head[spans[0][0] : spans[-1][1]] if spans else "..."
        return None if "..." in parameters else count_arguments(parameters)

    @property
    def words(self) -> set[str]:
        """Those of its body. A macro's parameters stand for other words, and are left out."""
        return set(WORD.findall(self.body)).difference(self.macro.parameters if self.macro else ())


class Outline:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.is_header = path.suffix.lower() in HEADER_SUFFIXES
        self.source = Source(data)
        self.code, self.comments, self.directives = lex(data, self.source.start)
        self.conditionals = Conditionals(self.directives, len(self.code))

    @cached_property
    def includes(self) -> dict[Directive, str]:
        directives = (each for each in self.directives if each.name == "include")
        found = ((d, _INCLUDED.search(self.source.text(d.start, d.end))) for d in directives)
        return {directive: name[1] for directive, name in found if name}

    @cached_property
    def macros(self) -> dict[str, list[Definition]]:
        found = defaultdict(list)
        for directive in self.directives:
            macro = read_macro(directive)
            if macro and not self.conditionals.branch_of[directive].is_dead:
                name, body, start = macro.name, macro.body, macro.body_start
                found[name].append(
                    Definition(self, name, body, start, "", not self.is_header, macro)
                )
        return dict(found)

    @cached_property
    def undefined(self) -> dict[str, list[int]]:
        """Where each name has an `#undef`."""
        found = defaultdict(list)
        for directive in self.directives:
            if directive.name == "undef" and not self.conditionals.branch_of[directive].is_dead:
                found[directive.rest.strip()].append(directive.start)
        return dict(found)

    @cached_property
    def _balanced(self) -> str:
        """Each of two branches may open the same brace."""
        is_balanced = self.code.count("{") == self.code.count("}")
        return self.code if is_balanced else self.conditionals.first_view(self.code)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self._balanced)

    @cached_property
    def _functions(self) -> list[Definition]:
        return [
            Definition(
                self,
                each.name,
                self.code[each.start : each.end],
                each.start,
                each.head,
                each.is_local and not self.is_header,
                owner=each.owner,
            )
            for each in self.layout.bodies
        ]

    @cached_property
    def functions(self) -> dict[str, list[Definition]]:
        found = defaultdict(list)
        for function in self._functions:
            found[function.name].append(function)
        return dict(found)

    @cached_property
    def users(self) -> dict[str, list[Definition]]:
        """For each word, the functions and macros whose bodies have it."""
        found = defaultdict(list)
        for definitions in (self._functions, *self.macros.values()):
            for definition in definitions:
                for word in definition.words:
                    found[word].append(definition)
        return dict(found)

    def function_at(self, offset: int) -> Definition | None:
        index = bisect_right(self._functions, offset, key=lambda each: each.start)
        return (
            self._functions[index - 1]
            if index and offset < self._functions[index - 1].end
            else None
        )

    def is_inside_braces(self, offset: int) -> bool:
        return bisect_right(self.layout.nestings, offset) % 2 == 1
