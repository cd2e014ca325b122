"""A node of the syntax tree, and what surrounds it."""

from functools import cached_property

from tree_sitter import Node

from enforce._lint.cpp.tree import Function, Tree
from enforce._lint.source import UnreadableError

BLOCKS = ("compound_statement", "case_statement")

_DEEPEST = 2000  # each call costs time for each level above it
_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")


class Site:
    def __init__(self, tree: Tree, node: Node) -> None:
        self.tree = tree
        self.node = node
        self.start = node.start_byte
        self.end = node.end_byte

    @cached_property
    def ancestors(self) -> list[Node]:
        """The nearest first."""
        found = []
        node: Node | None = self.tree.root
        while node and node != self.node:
            found.append(node)
            if len(found) > _DEEPEST:
                raise UnreadableError(f"its syntax is nested more than {_DEEPEST:,} levels deep")
            node = node.child_with_descendant(self.node)
        return found[::-1]

    @cached_property
    def functions(self) -> list[Function]:
        """The functions and lambdas around it, the nearest first."""
        nodes = self.ancestors
        return [
            self.tree.function_at(node)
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
                    parent.type == "binary_expression"
                    and parent.children[1].type in ("&&", "||", "and", "or")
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
            return Site(self.tree, parent).is_discarded
        if parent.type != "expression_statement":
            return False
        # The last statement of `({ ... })` is its value.
        is_in_expression = len(above) > 1 and above[1].type == "parenthesized_expression"
        return not (is_in_expression and above[0].named_children[-1] == parent)

    @property
    def is_returned(self) -> bool:
        return self._use[1].type == "return_statement"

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
