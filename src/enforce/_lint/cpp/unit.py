"""One text to judge, a view of a file or a macro's body, and the calls and launches in it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from enforce._lint.cpp.file import LAUNCH, CppFile
from enforce._lint.cpp.lexer import places_of_words
from enforce._lint.cpp.macros import Macro
from enforce._lint.cpp.site import Site
from enforce._lint.cpp.tree import Tree
from enforce._lint.findings import Fix, Hit
from enforce._lint.functions import status_types

_BEFORE_A_BODY = "void _(){"
_OPENS_A_CHECK = re.compile(r"[;{}]\s*+(?!for\b)(\w++)\(\Z")
_CALLED = re.compile(r"\s*[(<]")
_RETURNS_NO_STATUS = re.compile(r"\b(void|bool|int)\Z")
_OF_SOMETHING = re.compile(r"(\.|->|(?<!\belse)(?<!\breturn)(?<=[\w>])::)\Z")
_PARTS_OF_A_NAME = (
    "template_function",
    "template_method",
    "qualified_identifier",
    "dependent_name",
)


class Call(NamedTuple):
    site: Site
    name: str  # as written
    function: str  # what an alias stands for
    library: str | None  # None where it is not the same in every build, or not one of ours


class Unit(Tree):
    """Offsets are into `code`. For a view of a file they are the file's too."""

    def __init__(
        self, file: CppFile, code: str, shown: set[int] | None = None, macro: Macro | None = None
    ) -> None:
        super().__init__(code, shown)
        self.file = file
        self.macro = macro
        self.shift = macro.body_start - len(_BEFORE_A_BODY) if macro else 0  # to the file's

    @classmethod
    def all_of(cls, file: CppFile) -> Iterator["Unit"]:
        for view, shown in file.views():
            yield cls(file, view, shown)
        for definitions in file.outline.macros.values():
            for macro in filter(None, (each.macro for each in definitions)):
                if macro.parameters or file.may_hold_a_call(macro):
                    yield cls(file, f"{_BEFORE_A_BODY}{macro.body};}}", macro=macro)

    @cached_property
    def words(self) -> dict[str, list[int]]:
        """Where each word is."""
        is_whole = self.code == self.file.outline.code
        return self.file.words if is_whole else places_of_words(self.code)

    def places_of(self, words: Iterable[str]) -> list[int]:
        return sorted(at for word in words for at in self.words.get(word, ()))

    def is_new(self, offset: int) -> bool:
        """Whether this is the first view that shows a call or launch."""
        return self._wanted is None or offset in self._wanted

    def call_at(self, offset: int) -> Site | None:
        """The call of the name at this offset, with any object or namespace before that."""
        node = self.node_at(offset)
        while (parent := node.parent) and (
            parent.type in _PARTS_OF_A_NAME or node == parent.child_by_field_name("field")
        ):
            node = parent
        is_called = parent and node == parent.child_by_field_name("function")
        return Site(self, parent) if parent and is_called else None

    def _is_plainly_checked(self, offset: int) -> bool:
        """Most calls start a statement as `CHECK(call`. Seeing that needs no tree."""
        check = _OPENS_A_CHECK.search(self.code, max(offset - 60, 0), offset)
        return bool(check and check[1] not in self.file.asserts)

    def _named_calls(self) -> Iterator[tuple[int, str, str, str | None]]:
        """The place, name, function and library of each call that may need a look."""
        for name, places in self.words.items():
            meaning = self.file.meaning(name)
            if not meaning or self._is_redefined(name, places):
                continue
            for at in places:
                if not _CALLED.match(self.code, at + len(name)) or self._is_plainly_checked(at):
                    continue
                if not _OF_SOMETHING.search(self.before(at)[-10:]) or self.file.is_loaded(name):
                    yield at, name, *meaning
        for at, name, meaning in self.file.cub_calls(self.code):
            yield at, name, *meaning

    @cached_property
    def calls(self) -> dict[int, Call]:
        """The host's calls that return a status and may be wrong, by the offset of their names."""
        calls = {}
        for at, name, function, library in self._named_calls():
            site = self.call_at(at)
            if not (site and site.functions):
                if function in status_types() and self.starts_a_statement(at):
                    self._note_unparsed(at)
            elif not site.is_on_device:
                calls[at] = Call(site, name, function, library)
        return calls

    @cached_property
    def new_calls(self) -> list[Call]:
        return [call for at, call in self.calls.items() if self.is_new(at)]

    @cached_property
    def launches(self) -> dict[int, Site]:
        launches = {}
        for match in LAUNCH.finditer(self.code):
            at = match.start()
            if match[0].startswith("hip"):
                site = self.call_at(at)
            else:
                syntax = self.node_at(at).parent
                call = syntax.parent if syntax and syntax.type == "kernel_call_syntax" else None
                site = call and Site(self, call)
            if not (site and site.functions):
                if not self.before(at).endswith("operator"):
                    self._note_unparsed(at)
            elif not site.is_on_device:
                launches[at] = site
        return launches

    def _is_redefined(self, name: str, places: list[int]) -> bool:
        """Whether the file has a function by this name that returns no status."""
        return bool(self.macro and name in self.macro.parameters) or any(
            _RETURNS_NO_STATUS.search(self.before(at)[-5:]) for at in places
        )

    def _note_unparsed(self, offset: int) -> None:
        if not self.macro and self.is_new(offset):
            self.file.unparsed.add(offset)

    def hit(self, site: Site, message: str, fix: Fix | None = None) -> Hit:
        owner = self.macro.name if self.macro else site.function_name
        return Hit(site.start + self.shift, site.end + self.shift, message, owner, fix)
