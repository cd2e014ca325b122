"""A status that is dropped, or stored and never read."""

import ast
from collections.abc import Callable, Iterator
from functools import partial

from enforce._lint.cpp import fixes as cpp_fixes
from enforce._lint.cpp import flow as cpp_flow
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Example, Hit, Rule
from enforce._lint.functions import LAST_ERROR, is_cleanup
from enforce._lint.python import fixes as python_fixes
from enforce._lint.python import flow as python_flow
from enforce._lint.python.module import Module


def _message(name: str, variable: str | None = None, on_purpose: str = "") -> str:
    if variable:
        return f"the status of {name} is stored in '{variable}' and never read"
    return f"the status of {name} is dropped" + on_purpose * (name in LAST_ERROR)


def find_in_cpp(is_wanted: Callable[[str], bool], unit: Unit) -> Iterator[Hit]:
    for call in unit.new_calls:
        if not is_wanted(call.function):
            continue
        if call.site.is_discarded:
            # What ends a macro with no semicolon is its value.
            if not unit.macro or unit.code[call.site.end :].strip(") \t") != ";}":
                message = _message(call.name, on_purpose=": cast it to void if that is meant")
                yield unit.hit(call.site, message, cpp_fixes.check_call(call, None))
        elif store := cpp_flow.flow_of(unit).unread_store(call):
            message = _message(call.name, store.variable)
            yield unit.hit(call.site, message, cpp_fixes.check_call(call, store))


def find_in_python(is_wanted: Callable[[str], bool], module: Module) -> Iterator[Hit]:
    for call in module.calls:
        if not is_wanted(call.function):
            continue
        match user := module.parents[call.node]:
            case (
                ast.Expr()
                | ast.Assign(
                    targets=[ast.Tuple([ast.Name("_"), _, *_]) | ast.List([ast.Name("_"), _, *_])]
                )
            ):
                message = _message(call.function, on_purpose=": assign it to _ if that is meant")
            case ast.Subscript(slice=ast.Constant(int(index))) if index > 0:
                message = _message(call.function)
            case ast.Assign(
                targets=[
                    ast.Name(name)
                    | ast.Tuple([ast.Name(name), *_])
                    | ast.List([ast.Name(name), *_])
                ]
            ) if name != "_" and python_flow.flow_of(module).is_never_read(name, user):
                # Another module may import a whole result, and check it.
                if isinstance(user.targets[0], ast.Name) and module.scope_of(user) is module.tree:
                    continue
                message = _message(call.function, name)
            case _:
                continue
        yield module.hit(call.node, message, python_fixes.check_call(module, call))


def _is_wanted(function: str) -> bool:
    return not is_cleanup(function)


RULE = Rule(
    "unchecked-call",
    "A GPU call's status is dropped, or stored and never read.",
    (
        Example(
            ".cpp",
            "void grow(void** p) { cudaMalloc(p, 64); }",
            "void grow(void** p) { ENFORCE_GPU_SUCCESS(cudaMalloc(p, 64)); }",
        ),
        Example(
            ".py",
            "from cuda.bindings import runtime\nerr, p = runtime.cudaMalloc(64)",
            "from cuda.bindings import runtime\np = enforce.check(runtime.cudaMalloc(64))",
        ),
    ),
    partial(find_in_cpp, _is_wanted),
    partial(find_in_python, _is_wanted),
)
