"""A status that is dropped, or stored and never read."""

import ast
from collections.abc import Iterator

from enforce._lint.cpp import fixes as cpp_fixes
from enforce._lint.cpp import flow as cpp_flow
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Hit
from enforce._lint.functions import LAST_ERROR, is_cleanup
from enforce._lint.python import fixes as python_fixes
from enforce._lint.python import flow as python_flow
from enforce._lint.python.module import Module
from enforce._lint.rules.rule import Example, Rule


def _message(name: str, variable: str | None = None, on_purpose: str = "") -> str:
    if variable:
        return f"the status of {name} is stored in '{variable}' and never read"
    return f"the status of {name} is dropped" + on_purpose * (name in LAST_ERROR)


def _is_cleanup(function: str, is_stored: bool) -> bool:
    # Dropping the last error clears it. Whoever stores it meant to look.
    return is_cleanup(function) and not (is_stored and function in LAST_ERROR)


def find_in_cpp(unit: Unit, cleanup: bool = False) -> Iterator[Hit]:
    for call in unit.new_calls:
        if _is_cleanup(call.function, not call.site.is_discarded) != cleanup:
            continue
        if call.site in cpp_flow.flow_of(unit).seen_as_last_error:
            continue
        if call.site.is_discarded:
            # What ends a macro with no semicolon is its value.
            if not unit.macro or unit.code[call.site.end :].strip(") \t") != ";}":
                message = _message(call.name, on_purpose=": cast it to void if that is meant")
                yield unit.hit(call.site, message, cpp_fixes.check_call(unit, call, None))
        elif store := cpp_flow.flow_of(unit).unread_store(call):
            message = _message(call.name, store.variable)
            yield unit.hit(call.site, message, cpp_fixes.check_call(unit, call, store))


def _unread_variable(module: Module, assignment: ast.Assign) -> str | None:
    match assignment.targets:
        case [ast.Tuple([ast.Name(name), *values]) | ast.List([ast.Name(name), *values])]:
            if name == "_":
                return name if values else None
        # Another module may import a whole result, and check it.
        case [ast.Name(name)] if name != "_" and module.scope_of(assignment) is not module.tree:
            pass
        case _:
            return None
    return name if python_flow.flow_of(module).is_never_read(name, assignment) else None


def find_in_python(module: Module, cleanup: bool = False) -> Iterator[Hit]:
    for call in module.calls:
        user = module.parents[call.node]
        if _is_cleanup(call.function, isinstance(user, ast.Assign)) != cleanup:
            continue
        match user:
            case ast.Expr():
                message = _message(call.function, on_purpose=": assign it to _ if that is meant")
            case ast.Subscript(slice=ast.Constant(int(index))) if index > 0:
                message = _message(call.function)
            case ast.Assign() if variable := _unread_variable(module, user):
                message = _message(call.function, variable)
            case _:
                continue
        yield module.hit(call.node, message, python_fixes.check_call(module, call))


RULE = Rule(
    "unchecked-call",
    "A GPU call's status is dropped, or stored and never read.",
    "The program goes on with memory that it does not have, or a result that was never computed. "
    "It fails later and elsewhere, or gives a wrong answer.",
    (
        Example(
            ".cpp",
            "void run() { cudaMalloc(&data, 64); }",
            "void run() { CHECK(cudaMalloc(&data, 64)); }",
        ),
        Example(
            ".py",
            "from cuda.bindings import driver\ndef run(): err, data = driver.cuMemAlloc(64)",
            "from cuda.bindings import driver\n"
            "def run(): data = enforce.check(driver.cuMemAlloc(64))",
        ),
    ),
    find_in_cpp,
    find_in_python,
)
