"""One parsed text: a view of a file, or a macro's body."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

import tree_sitter_cuda
from tree_sitter import Language, Node, Parser

from enforce._lint.cpp.bodies import keep_bodies_with
from enforce._lint.cpp.file import LAUNCH, CppFile, places_of_words
from enforce._lint.cpp.lexer import blank
from enforce._lint.cpp.macros import Macro
from enforce._lint.cpp.site import Function, Site
from enforce._lint.findings import Hit
from enforce._lint.functions import status_types
from enforce._lint.source import Edit

# The grammar takes these in only some of the places where compilers do.
_MARKS = re.compile(
    r"(?:__(?:host|device|global|forceinline|noinline|restrict)__"
    r"|CUDA(?:RT)?(?:_CB|API)|WINAPI|CALLBACK)\b"
)
_BEFORE_A_BODY = "void _(){"
_OPENS_A_CHECK = re.compile(r"[;{}]\s*+(?!for\b)(\w++)\(\Z")
_CALLED = re.compile(r"\s*[(<]")
_AFTER_A_STATEMENT = re.compile(r"([;{})]|[^:]:|\belse|\bdo)\Z")


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_cuda.language()))


class Call(NamedTuple):
    site: Site
    name: str  # as written
    function: str  # what an alias stands for


class Unit:
    """Offsets are into `code`. For a view of a file they are the file's too."""

    def __init__(
        self, file: CppFile, code: str, shown: set[int] | None = None, macro: Macro | None = None
    ) -> None:
        self.file = file
        self.code = code
        self.macro = macro
        self._shown = shown
        self._shift = macro.body_start - len(_BEFORE_A_BODY) if macro else 0
        self._functions: dict[Node, Function] = {}

    @classmethod
    def all_of(cls, file: CppFile) -> Iterator["Unit"]:
        for view, shown in file.views():
            yield cls(file, view, shown)
        for macro in file.macros:
            if macro.parameters or file.may_hold_a_call(macro):
                yield cls(file, f"{_BEFORE_A_BODY}{macro.body};}}", macro=macro)

    @cached_property
    def root(self) -> Node:
        code = self.code
        if self._shown is not None:
            code = keep_bodies_with(sorted(self._shown), code)
        return _parser().parse(_MARKS.sub(blank, code).encode("latin-1")).root_node

    @cached_property
    def words(self) -> dict[str, list[int]]:
        """Where each word is."""
        return self.file.words if self.code == self.file.code else places_of_words(self.code)

    def places_of(self, words: Iterable[str]) -> list[int]:
        return sorted(at for word in words for at in self.words.get(word, ()))

    def is_new(self, offset: int) -> bool:
        """Whether this is the first view that shows a call or launch."""
        return self._shown is None or offset in self._shown

    def text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte]

    def before(self, offset: int) -> str:
        """Enough of the code before an offset to see its last token."""
        end = offset
        while end > 0 and self.code[max(end - 80, 0) : end].isspace():
            end -= 80
        return self.code[max(end - 160, 0) : max(end, 0)].rstrip()

    def starts_a_statement(self, offset: int) -> bool:
        return bool(_AFTER_A_STATEMENT.search(self.before(offset)[-5:]))

    def start_of_statement(self, offset: int) -> int:
        earliest = max(offset - 200, 0)
        return max(earliest, *(self.code.rfind(each, earliest, offset) + 1 for each in ";{}"))

    def node_at(self, offset: int) -> Node:
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    def function_at(self, node: Node) -> Function:
        if node not in self._functions:
            self._functions[node] = Function(self, node)
        return self._functions[node]

    def call_at(self, offset: int) -> Site | None:
        """The call of the name at this offset, unless that is a member's or a namespace's."""
        node = self.node_at(offset)
        while (parent := node.parent) and (
            parent.type == "template_function"
            or (parent.type == "qualified_identifier" and not parent.child_by_field_name("scope"))
        ):
            node = parent
        is_called = parent and node == parent.child_by_field_name("function")
        return Site(self, parent) if parent and is_called else None

    @cached_property
    def status_functions(self) -> dict[str, str]:
        """The words that name one, and what each stands for."""
        return {word: f for word in self.words if (f := self.file.status_function(word))}

    def _is_plainly_checked(self, offset: int) -> bool:
        """Most calls start a statement as `CHECK(call`. Seeing that needs no tree."""
        check = _OPENS_A_CHECK.search(self.code, max(offset - 60, 0), offset)
        return bool(check and check[1] not in self.file.asserts)

    @cached_property
    def calls(self) -> dict[int, Call]:
        """The host's calls that return a status and may be wrong, by the offset of their names."""
        calls = {}
        for name, function in self.status_functions.items():
            places = self.words[name]
            if self._is_redefined(name, places):
                continue
            for at in places:
                if not _CALLED.match(self.code, at + len(name)) or self._is_plainly_checked(at):
                    continue
                site = self.call_at(at)
                if not (site and site.functions):
                    if function in status_types() and self.starts_a_statement(at):
                        self._note_unparsed(at)
                elif not site.is_on_device:
                    calls[at] = Call(site, name, function)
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
            re.search(r"\b(void|bool|int)\Z", self.before(at)[-5:]) for at in places
        )

    def _note_unparsed(self, offset: int) -> None:
        if not self.macro and self.is_new(offset):
            self.file.unparsed.add(offset)

    def hit(self, site: Site, message: str, edits: Iterable[Edit] = ()) -> Hit:
        owner = self.macro.name if self.macro else site.function_name
        return Hit(site.start + self._shift, site.end + self._shift, message, owner, tuple(edits))
