"""A node of the syntax tree, and what surrounds it."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from enforce._lint.source import UnreadableError

if TYPE_CHECKING:
    from enforce._lint.cpp.unit import Unit

BLOCKS = ("compound_statement", "case_statement")

_DEEPEST = 2000  # each call costs time for each level above it
_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
# Projects hide these behind macros such as CUTLASS_HOST_DEVICE.
_ON_DEVICE = re.compile(
    r"\b(__device__|__global__|([A-Z0-9_]+_)?(DEVICE|GLOBAL)(_?[A-Z]*INLINE)?)\b"
)
_EXCEPTION_SPECIFICATION = re.compile(r"\bnoexcept\b\s*(\(\s*(true\s*\))?)?|\bthrow\s*\(\s*\)")
# Macros that stand for noexcept(false).
_MAY_THROW = re.compile(r"NOEXCEPT\w*?[_(\s]+(?i:false)|(MAY|CAN)_?THROW|(\b|_)THROWS\b")
_NAME = re.compile(r"(~\s*)?\b(operator\b[^(]*|\w+)\s*(<[^()]*>\s*)?\(")


class Site:
    def __init__(self, unit: "Unit", node: Node) -> None:
        self.unit = unit
        self.node = node
        self.start = node.start_byte
        self.end = node.end_byte

    @cached_property
    def ancestors(self) -> list[Node]:
        """The nearest first."""
        found = []
        node: Node | None = self.unit.root
        while node and node != self.node:
            found.append(node)
            if len(found) > _DEEPEST:
                raise UnreadableError(f"its syntax is nested more than {_DEEPEST:,} levels deep")
            node = node.child_with_descendant(self.node)
        return found[::-1]

    @cached_property
    def functions(self) -> list["Function"]:
        """The functions and lambdas around it, the nearest first."""
        nodes = self.ancestors
        return [
            self.unit.function_at(node)
            for node, parent in zip(nodes, nodes[1:], strict=False)  # noqa: RUF007
            if node.type == "lambda_expression"
            # In a block, `FOR_EACH(x) { ... }` only looks like a function.
            or (node.type == "function_definition" and parent.type not in BLOCKS)
        ]

    @property
    def function_name(self) -> str:
        return next((each.name for each in self.functions if each.name), "")

    @property
    def is_on_device(self) -> bool:
        return any(each.is_on_device for each in self.functions)

    @cached_property
    def _use(self) -> tuple[Node, Node, list[Node]]:
        """The whole expression whose value is this one's, what holds it, and what is above."""
        node = self.node
        for depth, parent in enumerate(self.ancestors):
            is_passed_on = (
                parent.type == "parenthesized_expression"
                or (
                    parent.type == "comma_expression"
                    and node == parent.child_by_field_name("right")
                )
                or (
                    parent.type == "conditional_expression"
                    and node != parent.child_by_field_name("condition")
                )
            )
            if not is_passed_on:
                return node, parent, self.ancestors[depth + 1 :]
            node = parent
        return node, node, []

    @property
    def is_discarded(self) -> bool:
        node, parent, above = self._use
        if parent.type == "for_statement":
            return node != parent.child_by_field_name("condition")
        if parent.type == "comma_expression":
            return Site(self.unit, parent).is_discarded
        if parent.type != "expression_statement":
            return False
        # The last statement of `({ ... })` is its value.
        is_in_expression = len(above) > 1 and above[1].type == "parenthesized_expression"
        return not (is_in_expression and above[0].named_children[-1] == parent)

    @property
    def statement(self) -> Node | None:
        """The statement that consists of this expression, if it parsed cleanly."""
        parent = self.ancestors[0]
        return parent if parent.type == "expression_statement" and not parent.has_error else None

    @property
    def outermost_loop(self) -> Node | None:
        return next((each for each in reversed(self.ancestors) if each.type in _LOOPS), None)

    @property
    def ancestors_in_function(self) -> list[Node]:
        if not self.functions:
            return self.ancestors
        return self.ancestors[: self.ancestors.index(self.functions[0].node)]


class Function:
    """A function's definition, or a lambda."""

    def __init__(self, unit: "Unit", node: Node) -> None:
        self.unit = unit
        self.node = node
        self.is_lambda = node.type == "lambda_expression"
        body = node.child_by_field_name("body") or node
        declarator = node.child_by_field_name("declarator") or body
        # A macro that the parser did not understand may have been left outside the node.
        start = node.start_byte if self.is_lambda else unit.start_of_statement(node.start_byte)
        self._before_name = unit.code[start : declarator.start_byte]
        self._declarator = unit.text(declarator) if declarator != body else ""
        self._head = unit.code[start : body.start_byte]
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
        return self.unit.text(returned) if returned and is_plain else None
