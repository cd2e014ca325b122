"""The edits that put a check in Python. Each function gives none where it cannot be sure."""

import ast
from itertools import takewhile

from enforce._lint.findings import Fix
from enforce._lint.functions import fails_by_design, is_cleanup, is_probe, library_of
from enforce._lint.python.leaving import can_raise
from enforce._lint.python.module import Call, Module
from enforce._lint.source import Edit, insertion

_LOG, _RAISE = "enforce.log_failure", "enforce.check"


def _can_name(module: Module, name: str, at: ast.AST) -> bool:
    root = name.partition(".")[0]
    if root == "enforce":
        is_ours = root not in module.names or module.meaning(root, at) == root
        return is_ours and not module.has_foreign_star
    return root.isidentifier() and module.binder_of(root, at) is module.tree


def check_call(module: Module, call: Call) -> Fix | None:
    node, library = call.node, library_of(call.function)
    named = sorted(module.checks, key=lambda each: each.library is None)
    names = [each.name for each in named if each.library in (None, library)] if named else [_LOG]
    check = next((each for each in names if _can_name(module, each, node)), None)
    if not (check and library) or fails_by_design(call.function):
        return None
    # `f"{call()=}"` prints its own text.
    if any(type(each).__name__ in ("JoinedStr", "TemplateStr") for each in module.ancestors(node)):
        return None
    start, end = module.span(node)
    edits = [insertion(start, f"{check}(".encode()), insertion(end, b")")]
    if check != _LOG:
        if is_cleanup(call.function) or is_probe(call.function) or not can_raise(module, call):
            return None
        if not isinstance(module.parents[node], ast.Expr):
            # What a project's own check returns is unknown.
            if not (check == _RAISE and (unpacking := _without_the_status(module, node))):
                return None
            edits.insert(0, unpacking)
    return Fix(tuple(edits), check == _LOG, "enforce" if check in (_LOG, _RAISE) else "")


def _without_the_status(module: Module, call: ast.Call) -> Edit | None:
    """`err, p = ` becomes `p = `, since `check` gives only the values."""
    statement, data = module.parents[call], module.source.data
    if not isinstance(statement, ast.Assign):
        return None
    target, first, start = statement.targets[0], module.span(statement)[0], module.span(call)[0]
    is_simple = statement.lineno == call.lineno and data[first:start].rstrip().endswith(b"=")
    if not (is_simple and isinstance(target, ast.Tuple | ast.List)):
        return None
    if any(isinstance(each, ast.Starred) for each in target.elts):
        return None
    kept = b", ".join(data[slice(*module.span(each))] for each in target.elts[1:])
    return Edit(*module.span(target), kept) if kept else Edit(first, start, b"")


def add_import(module: Module, fixes: list[Fix]) -> list[Edit]:
    """It goes after the imports that open the module, before any code can need it."""
    source, body = module.source, module.tree.body
    first = min((min(each.edits).start for each in fixes if each.needs), default=None)
    if first is None:
        return []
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
