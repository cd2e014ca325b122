"""One Python module: which of its names are a binding's, and which calls give a status."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from enforce._lint.findings import Fix, Hit, NamedCheck
from enforce._lint.functions import status_types
from enforce._lint.source import Source, UnreadableError

# The modules whose functions return their status. cuda-python's others raise.
_STATUS_FUNCTION = re.compile(
    r"(?:cuda\.(?:cuda|cudart|nvrtc|bindings\.(?:driver|runtime|nvrtc))|(?:hip|rocm\.bindings)\.\w+)"
    r"\.(\w+)"
)
_BINDINGS = frozenset(["cuda", "hip", "rocm"])
_IMPORTERS = ("import_module", "importorskip")
_STRING_OR_COMMENT = re.compile(rb"""('{3}|"{3}|'|")(?:\\.|.)*?\1|(#[^\r\n]*)""", re.DOTALL)

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Module)


class Call(NamedTuple):
    node: ast.Call
    function: str


class Module:
    def __init__(self, source: Source, checks: tuple[NamedCheck, ...]) -> None:
        self.source = source
        self.checks = checks  # for fixes to use. With none, they only log a failure.
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(source.data[source.start :].decode())
        except SyntaxError as error:
            raise UnreadableError(f"line {error.lineno} is not valid Python: {error.msg}") from None
        except (RecursionError, MemoryError):
            raise UnreadableError("it is nested too deeply for Python's parser") from None
        self._meanings: dict[tuple[ast.AST, str], str | None] = {}

    @property
    def comments(self) -> list[tuple[int, int]]:
        return [each.span() for each in _STRING_OR_COMMENT.finditer(self.source.data) if each[2]]

    @cached_property
    def statements(self) -> list[ast.AST]:
        """At any depth, with the handlers. Most modules need no walk through their expressions."""
        found: list[ast.AST] = [self.tree]
        for node in found:
            for field in ("body", "orelse", "handlers", "finalbody", "cases"):
                found += getattr(node, field, ())
        return found

    @cached_property
    def packages(self) -> set[str]:
        """Those that it imports."""
        names = re.findall(rb"import(?:_module|orskip)\(\s*['\"](\w+)", self.source.data)
        found = {each.decode() for each in names}
        for node in self.statements:
            if isinstance(node, ast.Import):
                found |= {each.name.partition(".")[0] for each in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                found.add(node.module.partition(".")[0])
        return found

    @cached_property
    def has_foreign_star(self) -> bool:
        """Whether an `import *` may bring in any name at all."""
        origins = self._bindings[self.tree].get("*", ())
        return any(str(each).partition(".")[0] not in _BINDINGS for each in origins)

    @cached_property
    def names(self) -> set[str]:
        """Each that it binds or reads, in any scope."""
        found = set()
        for node in self.parents:
            if isinstance(node, ast.alias):
                found.add(node.asname or node.name.partition(".")[0])
            elif not isinstance(node, ast.keyword):
                found |= {str(getattr(node, field, "")) for field in ("id", "name", "arg", "rest")}
        return found

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node is not self.tree:
            node = self.parents[node]
            yield node

    def scope_of(self, node: ast.AST) -> ast.AST:
        return next(each for each in self.ancestors(node) if isinstance(each, SCOPES))

    def function_name(self, node: ast.AST) -> str:
        return next(
            (each.name for each in self.ancestors(node) if isinstance(each, FUNCTIONS[:2])), ""
        )

    @cached_property
    def calls(self) -> list[Call]:
        """The calls that return a status."""
        if not self.packages & _BINDINGS:
            return []
        found = []
        for node in self.parents:
            if isinstance(node, ast.Call):
                match = _STATUS_FUNCTION.fullmatch(self.resolve(node.func) or "")
                if match and match[1] in status_types():
                    found.append(Call(node, match[1]))
        return found

    def resolve(self, node: ast.AST) -> str | None:
        """The dotted name that an expression was imported as."""
        names = []
        while isinstance(node, ast.Attribute):
            names.append(node.attr)
            node = node.value
        root = None
        if isinstance(node, ast.Name):
            root = self.meaning(node.id, node)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            first = node.args[0] if node.args else None
            if isinstance(first, ast.Constant) and _plain_name(node.func) in _IMPORTERS:
                root = str(first.value)
        return root and ".".join([root, *reversed(names)])

    def meaning(self, name: str, at: ast.AST) -> str | None:
        scope = self.binder_of(name, at)
        if scope is None:
            starred = (f"{each}.{name}" for each in self._bindings[self.tree].get("*", ()))
            return next(filter(_STATUS_FUNCTION.fullmatch, starred), None)
        if (scope, name) not in self._meanings:
            self._meanings[scope, name] = None  # for `a = a.b`
            found = [
                self.resolve(each) if isinstance(each, ast.AST) else each
                for each in self._bindings[scope][name]
            ]
            # They may differ, where one import stands in for another that failed.
            agree = (
                all(found) and len({str(each).split(".")[0] in _BINDINGS for each in found}) == 1
            )
            self._meanings[scope, name] = found[0] if agree else None
        return self._meanings[scope, name]

    def binder_of(self, name: str, at: ast.AST) -> ast.AST | None:
        """The scope that gives a name its value there."""
        scopes = [each for each in self.ancestors(at) if isinstance(each, SCOPES)]
        visible = [scopes[0], *(each for each in scopes[1:] if not isinstance(each, ast.ClassDef))]
        return next((each for each in visible if name in self._bindings[each]), None)

    @cached_property
    def _bindings(self) -> dict[ast.AST, dict[str, list[str | ast.expr | None]]]:
        """By scope and name: each dotted name or expression that it is given, None if unknown."""
        found: dict[ast.AST, dict[str, list[str | ast.expr | None]]] = defaultdict(dict)
        for node in self.parents:
            for name, value in self._bound_by(node):
                if not (isinstance(value, ast.Constant) and value.value is None):
                    found[self.scope_of(node)].setdefault(name, []).append(value)
        return found

    def _bound_by(self, node: ast.AST) -> Iterator[tuple[str, str | ast.expr | None]]:
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                parent = self.parents[node]
                yield name, parent.value if isinstance(parent, ast.Assign) else None
            case ast.Import(names=aliases):
                for alias in aliases:
                    top = alias.name.partition(".")[0]
                    yield (alias.asname, alias.name) if alias.asname else (top, top)
            case ast.ImportFrom(module=module, names=aliases, level=level):
                origin = f"{'.' * level}{module}"
                for alias in aliases:
                    is_star = alias.name == "*"
                    yield (
                        alias.asname or alias.name,
                        origin if is_star else f"{origin}.{alias.name}",
                    )
            case ast.arg(arg=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name, None

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        starts = self.source.line_starts
        end = starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)
        return starts[node.lineno - 1] + node.col_offset, end

    def hit(self, node: ast.expr, message: str, fix: Fix | None = None) -> Hit:
        return Hit(*self.span(node), message, self.function_name(node), fix)


def _plain_name(node: ast.Name | ast.Attribute) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr
