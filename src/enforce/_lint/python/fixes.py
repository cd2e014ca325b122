"""The edits that put a check in Python. Each function gives none where it cannot be sure."""

import ast
import re
from itertools import takewhile

from enforce._lint.functions import can_be_wrapped, is_cleanup
from enforce._lint.python.module import Call, Module
from enforce._lint.source import Edit, insertion

_CLEANS_UP = re.compile(
    r"__(del|a?exit)__|(^|_)(clean_?up|close|destroy|free|release|shutdown)(_|$)"
)


def _is_in_cleanup(module: Module, node: ast.AST) -> bool:
    if _CLEANS_UP.search(module.function_name(node)):
        return True
    for parent in module.ancestors(node):
        if isinstance(parent, ast.ExceptHandler) or node in getattr(parent, "finalbody", ()):
            return True
        node = parent
    return False


def check_call(module: Module, call: Call) -> list[Edit]:
    node, statement = call.node, module.parents[call.node]
    is_taken = module.binder_of("enforce", node) and module.meaning("enforce", node) != "enforce"
    if is_taken or not can_be_wrapped(call.function):
        return []
    warns = is_cleanup(call.function) or _is_in_cleanup(module, node)
    start, end = module.span(node)
    wrap = [
        insertion(start, b"enforce.warn(" if warns else b"enforce.check("),
        insertion(end, b")"),
    ]
    if isinstance(statement, ast.Expr):
        return wrap
    if not isinstance(statement, ast.Assign):
        return []
    target = statement.targets[0]
    values = target.elts[1:] if isinstance(target, ast.Tuple | ast.List) else []
    first = module.span(statement)[0]
    is_simple = statement.lineno == node.lineno and module.source.data[
        first:start
    ].rstrip().endswith(b"=")
    if not is_simple or any(isinstance(each, ast.Starred) for each in values):
        return []
    # `check` gives the values without the status, and `warn` gives none.
    if not values:
        return [Edit(first, start, b""), *wrap] if isinstance(target, ast.Tuple | ast.List) else []
    if warns:
        return []
    kept = b", ".join(module.source.data[slice(*module.span(each))] for each in values)
    return [Edit(*module.span(target), kept), *wrap]


def add_import(module: Module, edits: list[Edit]) -> list[Edit]:
    """It goes after the imports that open the module, before any code can need it."""
    source, body = module.source, module.tree.body
    first = min(edits).start
    for statement in body:
        if isinstance(statement, ast.Import) and module.span(statement)[0] < first:
            tops = [each.name.partition(".")[0] for each in statement.names if not each.asname]
            if "enforce" in tops:
                return []
    skipped = ast.get_docstring(module.tree, clean=False) is not None
    imports = takewhile(lambda each: isinstance(each, ast.Import | ast.ImportFrom), body[skipped:])
    opening = [*body[:skipped], *imports]
    if not opening:
        line = min(
            [body[0].lineno, *(each.lineno for each in getattr(body[0], "decorator_list", ()))]
        )
        return [insertion(source.line_starts[line - 1], b"import enforce" + source.newline)]
    end = module.span(opening[-1])[1]
    if body[len(opening)].lineno == opening[-1].end_lineno:
        return [insertion(end, b"; import enforce")]
    return [insertion(source.line_end(end), source.newline + b"import enforce")]
