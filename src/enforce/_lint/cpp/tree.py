"""A text's syntax tree, and the functions in it."""

import re
from functools import cache, cached_property

import tree_sitter_cuda
from tree_sitter import Language, Node, Parser

from enforce._lint.cpp.bodies import keep_bodies_with
from enforce._lint.cpp.lexer import blank

# The grammar takes these in only some of the places where compilers do.
_MARKS = re.compile(
    r"(?:__(?:host|device|global|forceinline|noinline|restrict)__"
    r"|CUDA(?:RT)?(?:_CB|API)|WINAPI|CALLBACK)\b"
)
# Projects hide these behind macros such as CUTLASS_HOST_DEVICE.
_ON_DEVICE = re.compile(
    r"\b(__device__|__global__|([A-Z0-9_]+_)?(DEVICE|GLOBAL)(_?[A-Z]*INLINE)?)\b"
)
_EXCEPTION_SPECIFICATION = re.compile(r"\bnoexcept\b\s*(\(\s*(true\s*\))?)?|\bthrow\s*\(\s*\)")
# Macros that stand for noexcept(false).
_MAY_THROW = re.compile(r"NOEXCEPT\w*?[_(\s]+(?i:false)|(MAY|CAN)_?THROW|(\b|_)THROWS\b")
_NAME = re.compile(r"(~\s*)?\b(operator\b[^(]*|\w+)\s*(<[^()]*>\s*)?\(")
_AFTER_A_STATEMENT = re.compile(r"([;{})]|[^:]:|\belse|\bdo)\Z")


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_cuda.language()))


class Tree:
    def __init__(self, code: str, wanted: set[int] | None) -> None:
        """Of the functions' bodies, only those that hold a `wanted` place are parsed."""
        self.code = code
        self._wanted = wanted
        self._functions: dict[Node, Function] = {}

    @cached_property
    def root(self) -> Node:
        code = self.code
        if self._wanted is not None:
            code = keep_bodies_with(sorted(self._wanted), code)
        return _parser().parse(_MARKS.sub(blank, code).encode("latin-1")).root_node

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

    def function_at(self, node: Node) -> "Function":
        if node not in self._functions:
            self._functions[node] = Function(self, node)
        return self._functions[node]


class Function:
    """A function's definition, or a lambda."""

    def __init__(self, tree: Tree, node: Node) -> None:
        self._tree = tree
        self.node = node
        self.is_lambda = node.type == "lambda_expression"
        body = node.child_by_field_name("body") or node
        declarator = node.child_by_field_name("declarator") or body
        # A macro that the parser did not understand may have been left outside the node.
        start = node.start_byte if self.is_lambda else tree.start_of_statement(node.start_byte)
        self._before_name = tree.code[start : declarator.start_byte]
        self._declarator = tree.text(declarator) if declarator != body else ""
        self._head = tree.code[start : body.start_byte]
        name = None if self.is_lambda else _NAME.search(self._declarator)
        self.name = (name[1] or "").strip() + name[2].strip() if name else ""

    @cached_property
    def is_on_device(self) -> bool:
        marks = self._head if self.is_lambda else self._before_name + self._declarator.split("(")[0]
        return bool(_ON_DEVICE.search(marks))

    @cached_property
    def terminates_on_throw(self) -> bool:
        for stated in _EXCEPTION_SPECIFICATION.finditer(self._declarator):
            before = self._declarator[: stated.start()]
            if before.count("(") == before.count(")"):  # or else it is a parameter's
                return not stated[1] or bool(stated[2])
        return self.name.startswith("~") and not _MAY_THROW.search(self._head)

    @cached_property
    def may_not_throw(self) -> bool:
        """Whether a throw terminates, may terminate, or may have to pass through C."""
        return self.terminates_on_throw or bool(
            re.search(
                r"(?i:noexcept)\b(?!\s*\(\s*false)|NOTHROW|\b(CUDART_CB|CUDA_CB)\b", self._head
            )
        )

    @cached_property
    def return_type(self) -> str | None:
        returned = self.node.child_by_field_name("type")
        is_plain = returned and not self._declarator.startswith(("*", "&"))
        return self._tree.text(returned) if returned and is_plain else None
