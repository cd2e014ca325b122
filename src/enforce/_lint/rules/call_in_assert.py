"""A GPU call inside an assert, which a release build leaves out, call and all."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Hit
from enforce._lint.functions import LAST_ERROR, is_poll
from enforce._lint.python.module import Module
from enforce._lint.rules.rule import Example, Rule

_TYPE_ONLY = ("sizeof_expression", "decltype")


def _does_work(function: str) -> bool:
    return function not in LAST_ERROR and not is_poll(function)


def _find_in_cpp(unit: Unit) -> Iterator[Hit]:
    file = unit.file
    if not unit.new_calls or unit.words.keys().isdisjoint(file.asserts):
        return
    for call in unit.new_calls:
        above = call.site.ancestors
        callees = {unit.text(f) for each in above if (f := each.child_by_field_name("function"))}
        is_made = not any(each.type in _TYPE_ONLY for each in above)
        if is_made and _does_work(call.function) and callees & file.asserts:
            hit = unit.hit(call.site, f"{call.name} is in an assert, so NDEBUG removes the call")
            if not (
                file.outline.conditionals.branch_at(hit.start).is_debug_only or file.keeps_asserts
            ):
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
    "A GPU call is inside an assert, or a macro that only asserts.",
    "`NDEBUG` or `python -O` removes the call itself, so a release build does other work than "
    "the one that was tested. Code under `#ifndef NDEBUG` or `#ifdef DEBUG` is meant to.",
    (
        Example(
            ".cpp",
            "void run() { assert(cudaSetDevice(0) == cudaSuccess); }",
            "void run() { CHECK(cudaSetDevice(0)); }",
        ),
        Example(
            ".py",
            "from cuda.bindings import driver\ndef run(): assert driver.cuInit(0)[0] == 0",
            "from cuda.bindings import driver\ndef run(): enforce.check(driver.cuInit(0))",
        ),
    ),
    _find_in_cpp,
    _find_in_python,
)
