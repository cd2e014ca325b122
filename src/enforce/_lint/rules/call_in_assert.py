"""A GPU call inside an assert, which a release build leaves out, call and all."""

import ast
from collections.abc import Iterator

from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Example, Hit, Rule
from enforce._lint.functions import LAST_ERROR, is_poll
from enforce._lint.python.module import Module


def _does_work(function: str) -> bool:
    return function not in LAST_ERROR and not is_poll(function)


def _find_in_cpp(unit: Unit) -> Iterator[Hit]:
    if not unit.new_calls or "assert" not in unit.words or unit.file.keeps_asserts:
        return
    for call in unit.new_calls:
        callees = (each.child_by_field_name("function") for each in call.site.ancestors)
        if _does_work(call.function) and any(f and unit.text(f) == "assert" for f in callees):
            yield unit.hit(call.site, f"{call.name} is in an assert, so NDEBUG removes the call")


def _find_in_python(module: Module) -> Iterator[Hit]:
    # Nobody runs tests without their asserts.
    if module.packages & {"pytest", "unittest"}:
        return
    for node, function in module.calls:
        is_asserted = any(isinstance(each, ast.Assert) for each in module.ancestors(node))
        if (
            is_asserted
            and _does_work(function)
            and not module.function_name(node).startswith("test")
        ):
            yield module.hit(node, f"{function} is in an assert, so python -O removes the call")


RULE = Rule(
    "call-in-assert",
    "A GPU call is inside an assert, so NDEBUG or python -O removes it.",
    (
        Example(
            ".cpp",
            "void pick() { assert(cudaSetDevice(1) == cudaSuccess); }",
            "void pick() { ENFORCE_GPU_SUCCESS(cudaSetDevice(1)); }",
        ),
        Example(
            ".py",
            "from cuda.bindings import driver\nassert driver.cuInit(0)[0] == 0",
            "from cuda.bindings import driver\nenforce.check(driver.cuInit(0))",
        ),
    ),
    _find_in_cpp,
    _find_in_python,
)
