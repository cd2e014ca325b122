"""Whether anything can read a status once it is set. Where that is in doubt, something can."""

import ast
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

from enforce._lint.python.module import SCOPES, Module
from enforce._lint.source import any_in

_LOOPS = (ast.For, ast.AsyncFor, ast.While)


class Flow:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._uses: dict[tuple[ast.AST, str], list[ast.Name]] = defaultdict(list)
        self._reads: dict[tuple[ast.AST, str], list[int]] = defaultdict(list)
        self._shared: set[tuple[ast.AST | None, str]] = set()  # with another scope
        self._jumps: list[int] = []
        for node in module.parents:
            if isinstance(node, ast.Name):
                scope, binder = module.scope_of(node), module.binder_of(node.id, node)
                self._uses[scope, node.id].append(node)
                if self._is_read(node):
                    self._reads[scope, node.id].append(self._start(node))
                if binder is not scope:
                    self._shared.add((binder, node.id))
            elif isinstance(node, ast.Global | ast.Nonlocal):
                scopes = [each for each in module.ancestors(node) if isinstance(each, SCOPES)]
                self._shared |= {(scope, name) for scope in scopes for name in node.names}
            elif isinstance(node, ast.Break | ast.Continue):
                self._jumps.append(self._start(node))
        for uses in self._uses.values():
            uses.sort(key=self._start)
        for places in (self._jumps, *self._reads.values()):
            places.sort()

    def _start(self, node: ast.expr | ast.stmt) -> int:
        return self._module.span(node)[0]

    def _is_read(self, name: ast.Name) -> bool:
        return not isinstance(name.ctx, ast.Store) or isinstance(
            self._module.parents[name], ast.AugAssign
        )

    def is_never_read(self, name: str, assignment: ast.Assign) -> bool:
        module = self._module
        scope = module.scope_of(assignment)
        if (scope, name) in self._shared or (scope, "locals") in self._uses:
            return False
        above = list(module.ancestors(assignment))
        above = above[: above.index(scope) + 1]
        reads, end = self._reads[scope, name], module.span(assignment)[1]
        loops = [self._start(each) for each in above if isinstance(each, _LOOPS)]
        if not reads or reads[-1] < min([end, *loops]):
            return not isinstance(scope, ast.ClassDef)
        # A handler or a `finally` may run between any two statements.
        if any(isinstance(each, ast.Try) for each in above):
            return False
        uses = self._uses[scope, name]
        index = bisect_left(uses, end, key=self._start)
        if index == len(uses):
            return False
        write = next(each for each in module.ancestors(uses[index]) if isinstance(each, ast.stmt))
        stop = module.span(write)[1]
        others = [self._start(each) for each in getattr(above[0], "orelse", [])[:1]]
        is_in_same_block = module.parents[write] is above[0] and not any_in(others, end, stop)
        return (
            isinstance(write, ast.Assign)
            and is_in_same_block
            and not any(any_in(each, end, stop) for each in (reads, self._jumps))
        )


@lru_cache(maxsize=1)
def flow_of(module: Module) -> Flow:
    return Flow(module)
