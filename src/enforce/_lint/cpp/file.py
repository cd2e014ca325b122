"""One C, C++, CUDA or HIP file as its project sees it: what its names mean, and what to parse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from enforce._lint.cpp.lexer import WORD, places_of_words
from enforce._lint.cpp.macros import Macro
from enforce._lint.cpp.outline import Outline
from enforce._lint.cpp.project import Project
from enforce._lint.cpp.statuses import Meaning, is_loaded, meaning_of_macro, own_functions, stubs_of
from enforce._lint.findings import NamedCheck
from enforce._lint.functions import library_of, status_types

LAUNCH = re.compile(r"<[ \t]*<[ \t]*<|hipLaunchKernelGGL\b(?<!\whipLaunchKernelGGL)")

_ONLY_AN_ASSERT = re.compile(r"\s*+(do\b)?[\s{]*+assert\s*\([^;]*+(;[\s}]*+(while\b[^;]*+;?)?\s*)?")
_ONLY_IN_CPP = re.compile(r"\b(template\s*<|namespace\s+\w|class\s+\w+\s*[:{])|\w::\w|<<<")
_CUB_CALL = re.compile(r"(Device(?<!\wDevice)[A-Z]\w*)\s*::\s*(?:template\s+)?([A-Z]\w*)\s*[(<]")
_CUB_NAMESPACE = re.compile(r"\b((?:hip)?cub)\s*::\s*\Z")
_USES_CUB = re.compile(r"using\s+namespace\s+(?:::)?((?:hip)?cub)\s*;")


def _is_an_assert(project: Project, name: str, seen_from: Outline | None) -> bool:
    return all(_ONLY_AN_ASSERT.fullmatch(each.body) for each in project.macros(name, seen_from))


def _keeps_asserts(project: Project, outline: Outline) -> bool:
    said = {(each.name, *WORD.findall(each.rest)[:1]) for each in outline.directives}
    return bool(said & {("undef", "NDEBUG"), ("define", "assert")})


class CppFile:
    def __init__(self, outline: Outline, project: Project, checks: tuple[NamedCheck, ...]) -> None:
        self.outline = outline
        self.project = project
        self.checks = checks  # for fixes to use. With none, they only print a failure.
        self.unparsed: set[int] = set()  # where a call or launch is in code that made no sense

    @cached_property
    def words(self) -> dict[str, list[int]]:
        return places_of_words(self.outline.code)

    @cached_property
    def includes(self) -> set[str]:
        return set(self.outline.includes.values())

    @cached_property
    def reachable(self) -> list[Outline]:
        """Itself, and the project's headers that it includes, at any depth."""
        found, seen = [self.outline], {self.outline}
        for outline in found:
            new = [h for h in self.project.once(Project.included_by, outline) if h not in seen]
            seen.update(new)
            found += new
        return found

    @cached_property
    def is_cpp(self) -> bool:
        """Whether no C compiler can be meant to read it."""
        suffix = self.outline.path.suffix.lower()
        if suffix not in (".c", ".h", ".inl"):
            return True
        serves_both = any("__cplusplus" in each.rest for each in self.outline.directives)
        return suffix != ".c" and not serves_both and bool(_ONLY_IN_CPP.search(self.outline.code))

    @cached_property
    def runtime(self) -> str | None:
        """The prefix of its runtime's functions, if it is clear which."""
        suffix = self.outline.path.suffix.lower()
        used = set(re.findall(r"\b(cuda|hip)[A-Z]", self.outline.code))
        if suffix == ".hip" or "hip/hip_runtime.h" in self.includes:
            used.add("hip")
        if not used and suffix in (".cu", ".cuh"):
            return "cuda"
        return used.pop() if len(used) == 1 else None

    @cached_property
    def keeps_asserts(self) -> bool:
        return any(self.project.once(_keeps_asserts, each) for each in self.reachable)

    @cached_property
    def _macros(self) -> set[str]:
        """Those that it defines or uses."""
        own = self.outline.macros
        words = set(self.words).union(*(each.words for named in own.values() for each in named))
        return set(own).union(word for word in words if self.project.macros(word))

    def _home_of(self, macro: str) -> Outline | None:
        """A header's macro is the same for every file, and is worked out once."""
        return self.outline if macro in self.outline.macros else None

    @cached_property
    def asserts(self) -> set[str]:
        """`assert`, and the macros that are nothing more in every definition."""
        ask = self.project.once
        return {"assert", *(m for m in self._macros if ask(_is_an_assert, m, self._home_of(m)))}

    @cached_property
    def _macros_by_word(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for macro in self._macros:
            for word in self.project.expansion(macro, self.outline):
                found[word].add(macro)
        return dict(found)

    def macros_that_use(self, word: str) -> Iterable[str]:
        """By themselves, or through other macros."""
        return self._macros_by_word.get(word, ())

    @cached_property
    def _own_functions(self) -> set[str]:
        return own_functions(self.project, self.outline)

    def meaning(self, word: str) -> Meaning | None:
        """The function, returning a status, that a name stands for in this file."""
        if word in self._macros:
            return self.project.once(meaning_of_macro, word, self._home_of(word))
        if word not in status_types():
            return Meaning(word, None) if word in self._own_functions else None
        if stubs := self.project.once(stubs_of, word):
            # One that it does not include may still be what some build gives it.
            return Meaning(word, None) if stubs.isdisjoint(self.reachable) else None
        is_old_cublas = word.startswith("cublas") and "cublas.h" in self.includes
        return None if is_old_cublas else Meaning(word, library_of(word))

    def is_loaded(self, name: str) -> bool:
        return self.project.once(is_loaded, name)

    @cached_property
    def _open_cub_namespace(self) -> str | None:
        using = _USES_CUB.search(self.outline.code)
        return using[1] if using else None

    def cub_calls(self, code: str) -> Iterator[tuple[int, str, Meaning]]:
        """Where the last part of each one's name is, and the whole name."""
        for call in _CUB_CALL.finditer(code):
            before = code[max(call.start() - 40, 0) : call.start()]
            if stated := _CUB_NAMESPACE.search(before):
                namespace = stated[1]
            else:
                namespace = None if before.endswith("::") else self._open_cub_namespace
            if namespace:
                name = f"{namespace}::{call[1]}::{call[2]}"
                yield call.start(2), name, Meaning(name, library_of(name))

    @cached_property
    def directive_starts(self) -> list[int]:
        return [each.start for each in self.outline.directives]

    def views(self) -> Iterator[tuple[str, set[int]]]:
        """Each text to parse, and the places in it that no earlier one showed."""
        code = self.outline.code
        left = {each.start() for each in LAUNCH.finditer(code)}
        left.update(at for at, _, _ in self.cub_calls(code))
        for word, places in self.words.items():
            if self.meaning(word) or self.our_words_in(word):
                left.update(places)
        for view in self.outline.conditionals.views(code, sorted(left)):
            shown = {at for at in left if view[at] != " "}
            left -= shown
            yield view, shown

    def our_words_in(self, word: str) -> list[str]:
        """The name itself if it may be one of ours, or else those that it stands for."""
        is_wrapper = word in self._macros and not word.startswith("ENFORCE")
        words = self.project.expansion(word, self.outline) if is_wrapper else (word,)
        return [each for each in words if each.startswith(("ENFORCE", "enforce"))]

    def may_hold_a_call(self, macro: Macro) -> bool:
        words = WORD.findall(macro.body)
        return "(" in macro.body and ("cub::" in macro.body or any(map(self.meaning, words)))
