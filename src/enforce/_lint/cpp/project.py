"""What all the files of a project define and use. A file is lexed only when a question needs it.

Names are matched as text, with no include path and no types. So a name may have several
definitions, and each question says whether it needs all of them to agree, or any.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from enforce._lint.cpp.lexer import Directive
from enforce._lint.cpp.outline import Definition, Outline
from enforce._lint.files import HEADER_SUFFIXES, read
from enforce._lint.source import UnreadableError

_T = TypeVar("_T")

_DEFINED = re.compile(rb"define[ \t]+(\w+)")
_INCLUDED = re.compile(rb'include[ \t]*"([^"\n]+)"')
_INCLUDED_BASE_NAME = re.compile(rb'include[ \t]*["<](?:[^">\n]*/)?([^">\n/]+)')
_ONLY_WORDS = bytes(each if re.match(rb"\w", bytes([each])) else ord(" ") for each in range(256))
_DEEPEST_MACRO = 8
_VARIABLE = re.compile(r"\b(?!return\b|else\b|do\b)\w++[\s*&]++(\w++)\s*+=(?!=)")


class Project:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = paths
        self._outlines: dict[str, Outline] = {}
        self._answers: dict[tuple[object, ...], Any] = {}

    def once(self, ask: Callable[..., _T], *arguments: object) -> _T:
        """`ask(project, *arguments)`, which is worked out once for all the files."""
        key = (ask, *arguments)
        if key not in self._answers:
            self._answers[key] = ask(self, *arguments)
        answer: _T = self._answers[key]
        return answer

    @cached_property
    def _data(self) -> dict[str, bytes]:
        """By real path. Headers that are included by a relative path are part of the project."""
        found: dict[str, bytes] = {}
        names = [os.path.realpath(each) for each in self._paths]
        seen = set()
        for name in names:
            if name not in seen:
                seen.add(name)
                with suppress(UnreadableError):  # said elsewhere, if it is a file to lint
                    found[name] = read(Path(name))
                    included = map(os.fsdecode, _INCLUDED.findall(found[name]))
                    names += filter(None, (self._beside(name, each) for each in included))
        return found

    @staticmethod
    def _beside(includer: str | Path, name: str) -> str | None:
        path = os.path.join(os.path.dirname(includer), name)  # noqa: PTH118, PTH120 (much quicker)
        return os.path.realpath(path) if os.path.isfile(path) else None  # noqa: PTH113

    def outline_of(self, path: Path, data: bytes) -> Outline:
        name = os.path.realpath(path)
        if name not in self._outlines or self._outlines[name].source.data != data:
            self._outlines[name] = Outline(Path(name), data)
        return self._outlines[name]

    def _outline(self, name: str) -> Outline:
        if name not in self._outlines:
            self._outlines[name] = Outline(Path(name), self._data[name])
        return self._outlines[name]

    @cached_property
    def _files_by_word(self) -> dict[bytes, list[str]]:
        found = defaultdict(list)
        for name, data in self._data.items():
            for word in set(data.translate(_ONLY_WORDS).split()):
                found[word].append(name)
        return dict(found)

    @cached_property
    def _headers_by_macro(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, data in self._data.items():
            if Path(name).suffix.lower() in HEADER_SUFFIXES:
                for macro in set(_DEFINED.findall(data)):
                    found[macro.decode()].append(name)
        return dict(found)

    @cached_property
    def _files_by_base_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self._data:
            found[name.rpartition("/")[2]].append(name)
        return dict(found)

    def outlines_with(self, word: str) -> Iterator[Outline]:
        return map(self._outline, self._files_by_word.get(word.encode(), ()))

    def headers_matching(self, word: str, pattern: re.Pattern[bytes]) -> Iterator[Outline]:
        """Of those that have this word."""
        for name in self._files_by_word.get(word.encode(), ()):
            if Path(name).suffix.lower() in HEADER_SUFFIXES and pattern.search(self._data[name]):
                yield self._outline(name)

    @cached_property
    def _files_by_include(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, data in self._data.items():
            for included in set(_INCLUDED_BASE_NAME.findall(data)):
                found[os.fsdecode(included)].append(name)
        return dict(found)

    def includes_of(self, base_name: str) -> list[tuple[Outline, Directive]]:
        """Each `#include` of a file by this name, in any folder."""
        return [
            (outline, directive)
            for outline in map(self._outline, self._files_by_include.get(base_name, ()))
            for directive, name in outline.includes.items()
            if name.rpartition("/")[2] == base_name
        ]

    def included_by(self, outline: Outline) -> list[Outline]:
        """The headers that it names: beside it, or else the only file whose path ends so."""
        found = []
        for name in outline.includes.values():
            path = self._beside(outline.path, name) or self.once(Project._ending_with, name)
            if path and path in self._data:
                found.append(self._outline(path))
        return found

    def _ending_with(self, name: str) -> str | None:
        ending = "/" + name.rpartition("../")[2]
        alike = self._files_by_base_name.get(ending.rpartition("/")[2], ())
        paths = [each for each in alike if each.endswith(ending)]
        return paths[0] if len(paths) == 1 else None

    def macros(self, name: str, seen_from: Outline | None = None) -> list[Definition]:
        """A file's own definitions, or else those of every header."""
        if seen_from and name in seen_from.macros:
            return seen_from.macros[name]
        return self.once(Project._macros, name) if name in self._headers_by_macro else []

    def _macros(self, name: str) -> list[Definition]:
        headers = map(self._outline, self._headers_by_macro[name])
        return [macro for header in headers for macro in header.macros.get(name, ())]

    def definitions(self, name: str, seen_from: Outline | None = None) -> list[Definition]:
        """The macros that a name may stand for, or else the functions."""
        own = seen_from and (seen_from.macros.get(name) or seen_from.functions.get(name))
        return own or self.macros(name) or self.once(Project._functions, name)

    def _functions(self, name: str) -> list[Definition]:
        found = (f for each in self.outlines_with(name) for f in each.functions.get(name, ()))
        return [each for each in found if not each.is_local]

    def expansion(self, name: str, seen_from: Outline) -> frozenset[str]:
        """The words that a macro may bring in, but for the variables that it declares."""
        return self.once(Project._expand, name, seen_from if name in seen_from.macros else None)[0]

    def variables_of(self, name: str, seen_from: Outline) -> frozenset[str]:
        """Those that a macro declares."""
        return self.once(Project._expand, name, seen_from if name in seen_from.macros else None)[1]

    def _expand(self, name: str, seen_from: Outline | None) -> tuple[frozenset[str], ...]:
        found: set[str] = set()
        variables: set[str] = set()
        macros = self.macros(name, seen_from)
        for _ in range(_DEEPEST_MACRO):
            inner = []
            for macro in macros:
                declared = set(_VARIABLE.findall(macro.body))
                words = macro.words - declared - found
                found |= words
                variables |= declared
                inner += [each for word in words for each in self.macros(word, macro.outline)]
            macros = inner
        return frozenset(found), frozenset(variables)
