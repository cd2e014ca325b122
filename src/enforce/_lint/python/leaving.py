"""Whether a check may raise at a call. Where that is in doubt, it may not."""

import ast
from collections import defaultdict
from functools import lru_cache

from enforce._lint.python.module import FUNCTIONS, Call, Module
from enforce._lint.resources import is_named_for_cleanup, resets_a_flag, would_strand

_TESTS = (ast.Compare, ast.BoolOp, ast.IfExp, ast.UnaryOp)


def can_raise(module: Module, call: Call) -> bool:
    function = module.scope_of(call.node)
    # At the top of a module, a failure would stop every program that imports it.
    if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
        return False
    return not (
        _expects_a_failure(module, call.node, function)
        or _is_unprepared(module, call.node, call.function)
        or function.name in _needed_by_the_unprepared(module)
    )


def _last_name(node: ast.AST) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _expects_a_failure(module: Module, call: ast.Call, function: ast.AST) -> bool:
    """Whether it goes on to test a value that the call gave."""
    targets = getattr(module.parents[call], "targets", ())
    values = {_last_name(node) for each in targets for node in ast.walk(each)} - {"", "self"}
    tests = [
        node if isinstance(node, _TESTS) else node.test
        for node in ast.walk(function)
        if isinstance(node, (*_TESTS, ast.If, ast.While))
    ]
    return any(_last_name(node) in values for each in tests for node in ast.walk(each))


def _is_unprepared(module: Module, call: ast.Call, name: str) -> bool:
    """Whether an exception from a call would cut clean-up short, or strand what is held."""
    node: ast.AST = call
    start, end = module.span(call)
    for parent in module.ancestors(call):
        if isinstance(parent, ast.ExceptHandler) or node in getattr(parent, "finalbody", ()):
            return True
        if isinstance(parent, ast.For | ast.While):  # what comes later has also come before
            start = module.span(parent)[1]
        node = parent
        if isinstance(parent, FUNCTIONS):
            break
    if isinstance(node, ast.Lambda) or is_named_for_cleanup(getattr(node, "name", "")):
        return True
    calls = [
        (module.span(each)[0], _last_name(each.func))
        for each in ast.walk(node)
        if isinstance(each, ast.Call) and not isinstance(module.parents[each], ast.withitem)
    ]
    before, after = [n for at, n in calls if at < start], [n for at, n in calls if at >= end]
    if isinstance(node, ast.stmt):
        first, last = module.span(node)
        if resets_a_flag(module.source.text(first, start), module.source.text(end, last)):
            return True
    return would_strand(before, name, after)


@lru_cache(maxsize=1)
def _needed_by_the_unprepared(module: Module) -> set[str]:
    """The functions that are passed as values, as a thread's body is, or called where nothing may
    raise, and all that those call."""
    own = {each.name for each in module.statements if isinstance(each, FUNCTIONS[:2])}
    found, callees = [], defaultdict(set)
    for node, parent in module.parents.items():
        if (name := _last_name(node)) in own:
            callees[module.function_name(node)].add(name)
            is_called = isinstance(parent, ast.Call) and parent.func is node
            if not (isinstance(parent, ast.Call) and is_called) or _is_unprepared(
                module, parent, name
            ):
                found.append(name)
    for name in found:
        found += callees.pop(name, ())
    return set(found)
