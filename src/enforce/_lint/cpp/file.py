"""One C, C++, CUDA or HIP file: what its directives say, and the units to parse."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from enforce._lint.cpp.conditionals import Conditionals
from enforce._lint.cpp.lexer import lex
from enforce._lint.cpp.macros import Macro, read_macro
from enforce._lint.cpp.own_functions import own_functions
from enforce._lint.functions import status_types
from enforce._lint.source import Source

WORD = re.compile(r"[A-Za-z_]\w*")
LAUNCH = re.compile(r"<[ \t]*<[ \t]*<|hipLaunchKernelGGL\b(?<!\whipLaunchKernelGGL)")

_FIRST_WORD = re.compile(r"[\s(]*(?:::)?(\w+)\s*(\(.*)?", re.DOTALL)
_FIRST_ARGUMENT = re.compile(r"\b(\w++)\s*+\((?=[^(),<]*+([(),<]))")
_ONLY_AN_ASSERT = re.compile(r"\s*+(do\b)?[\s{]*+assert\s*\([^;]*+(;[\s}]*+(while\b[^;]*+;?)?\s*)?")
_ONLY_IN_CPP = re.compile(r"\b(template\s*<|namespace\s+\w|class\s+\w+\s*[:{])|\w::\w|<<<")


def places_of_words(code: str) -> dict[str, list[int]]:
    places = defaultdict(list)
    for match in WORD.finditer(code):
        places[match[0]].append(match.start())
    return dict(places)


class CppFile:
    def __init__(self, source: Source, path: Path) -> None:
        self.source = source
        self.path = path
        self.suffix = path.suffix.lower()
        self.code, self.comments, self.directives = lex(source.data, source.start)
        self.conditionals = Conditionals(self.directives, len(self.code))
        self.macros = [
            macro
            for directive in self.directives
            if (macro := read_macro(directive))
            and not self.conditionals.branch_of[directive].is_dead
        ]
        self.unparsed: set[int] = set()  # where a call or launch is in code that made no sense

    @cached_property
    def includes(self) -> set[str]:
        spans = (each for each in self.directives if each.name == "include")
        found = (re.search(r'[<"](.+?)[>"]', self.source.text(*each[2:])) for each in spans)
        return {each[1] for each in found if each}

    @cached_property
    def is_cpp(self) -> bool:
        """Whether no C compiler can be meant to read it."""
        if self.suffix not in (".c", ".h", ".inl"):
            return True
        serves_both = any("__cplusplus" in each.rest for each in self.directives)
        return self.suffix != ".c" and not serves_both and bool(_ONLY_IN_CPP.search(self.code))

    @cached_property
    def runtime(self) -> str | None:
        """The prefix of its runtime's functions, if it is clear which."""
        used = set(re.findall(r"\b(cuda|hip)[A-Z]", self.code))
        if self.suffix == ".hip" or "hip/hip_runtime.h" in self.includes:
            used.add("hip")
        if not used and self.suffix in (".cu", ".cuh"):
            return "cuda"
        return used.pop() if len(used) == 1 else None

    @cached_property
    def keeps_asserts(self) -> bool:
        said = {(each.name, *WORD.findall(each.rest)[:1]) for each in self.directives}
        return bool(said & {("undef", "NDEBUG"), ("define", "assert")})

    @cached_property
    def asserts(self) -> set[str]:
        """`assert`, and the macros that are nothing more in every definition."""
        others = {each.name for each in self.macros if not _ONLY_AN_ASSERT.fullmatch(each.body)}
        return {"assert"} | ({each.name for each in self.macros} - others)

    @cached_property
    def our_macros_in_macros(self) -> frozenset[str]:
        return frozenset(word for word in self._users if word.startswith("ENFORCE"))

    @cached_property
    def first_arguments(self) -> dict[str, set[str]]:
        """For each name that is called, the marks that end the first word of its arguments."""
        found: dict[str, set[str]] = {}
        for name, mark in _FIRST_ARGUMENT.findall(self.code):
            found.setdefault(name, set()).add("(" if mark == "<" else mark)
        return found

    @cached_property
    def _meanings(self) -> dict[str, str | None]:
        """For each macro, the vendor's function whose status it gives, if any."""
        meanings: dict[str, str | None] = {}
        for macro in self.macros:
            head = _FIRST_WORD.fullmatch(macro.body)
            is_alias = head and ";" not in macro.body and head[1] in status_types()
            function = head[1] if head and is_alias else None
            # Where definitions differ, all must give a status.
            meanings[macro.name] = function and meanings.get(macro.name, function)
        return meanings

    @cached_property
    def _own_functions(self) -> set[str]:
        return own_functions(self.code, (self.path.parent / each for each in self.includes))

    def status_function(self, word: str) -> str | None:
        """The function, returning a status, that a name stands for in this file."""
        if word in self._meanings:
            return self._meanings[word]
        if word not in status_types():
            return word if word in self._own_functions else None
        is_old_cublas = word.startswith("cublas") and "cublas.h" in self.includes
        return None if is_old_cublas else word

    def is_debug_only(self, offset: int) -> bool:
        before = bisect_left(self.directive_starts, offset)
        return before > 0 and self.conditionals.branch_of[self.directives[before - 1]].is_debug_only

    def is_alias(self, word: str) -> bool:
        return word in self._meanings

    def macros_that_use(self, words: frozenset[str]) -> set[str]:
        """By themselves, or through other macros."""
        found: set[str] = set()
        left = list(words)
        while left:
            users = self._users.get(left.pop(), set()) - found
            found |= users
            left += users
        return found

    @cached_property
    def _users(self) -> dict[str, set[str]]:
        users: dict[str, set[str]] = {}
        for macro in self.macros:
            for word in set(WORD.findall(macro.body)) - set(macro.parameters):
                users.setdefault(word, set()).add(macro.name)
        return users

    @cached_property
    def directive_starts(self) -> list[int]:
        return [each.start for each in self.directives]

    @cached_property
    def openmp_starts(self) -> list[int]:
        return [each.start for each in self.directives if each.rest.split()[:1] == ["omp"]]

    @cached_property
    def words(self) -> dict[str, list[int]]:
        return places_of_words(self.code)

    def views(self) -> Iterator[tuple[str, set[int]]]:
        """Each text to parse, and the places in it that no earlier one showed."""
        left = {each.start() for each in LAUNCH.finditer(self.code)}
        wrappers = self.macros_that_use(self.our_macros_in_macros)
        for word, places in self.words.items():
            is_ours = word in wrappers or word.startswith(("ENFORCE", "enforce"))
            if is_ours or self.status_function(word):
                left.update(places)
        for view in self.conditionals.views(self.code, sorted(left)):
            shown = {at for at in left if view[at] != " "}
            left -= shown
            yield view, shown

    def may_hold_a_call(self, macro: Macro) -> bool:
        words = WORD.findall(macro.body)
        return "(" in macro.body and any(map(self.status_function, words))
