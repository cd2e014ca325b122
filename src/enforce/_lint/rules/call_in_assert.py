"""A GPU call inside an assert, which a release build leaves out, call and all."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Example, Hit, Rule
from enforce._lint.functions import LAST_ERROR, is_poll
from enforce._lint.python.module import Module

_TYPE_ONLY = ("sizeof_expression", "decltype")


def _does_work(function: str) -> bool:
    return function not in LAST_ERROR and not is_poll(function)


def _find_in_cpp(unit: Unit) -> Iterator[Hit]:
    file = unit.file
    if not unit.new_calls or file.keeps_asserts or unit.words.keys().isdisjoint(file.asserts):
        return
    for call in unit.new_calls:
        above = call.site.ancestors
        callees = {unit.text(f) for each in above if (f := each.child_by_field_name("function"))}
        is_made = not any(each.type in _TYPE_ONLY for each in above)
        if is_made and _does_work(call.function) and callees & file.asserts:
            hit = unit.hit(call.site, f"{call.name} is in an assert, so NDEBUG removes the call")
            if not file.is_debug_only(hit.start):
                yield hit


def _find_in_python(module: Module) -> Iterator[Hit]:
    # Nobody runs tests without their asserts.
    if module.packages & {"pytest", "unittest"}:
        return
    for node, function in module.calls:
        # A call in the message is meant to run only if the assert fails.
        is_asserted = any(
            isinstance(parent, ast.Assert) and each is parent.test
            for each, parent in pairwise([node, *module.ancestors(node)])
        )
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
