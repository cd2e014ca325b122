"""A handler that knows a GPU error by its text, which differs by vendor and release."""

import ast
import re
from collections.abc import Iterator

from enforce._lint.findings import Example, Hit, Rule
from enforce._lint.python.module import Module

_GPU_ERROR = re.compile(
    r"\b(cuda|hip|nccl|rccl|cudnn|cublas|cusolver|cusparse|cufft|miopen|rocblas)"
    r"[ _:]*(error|status|out.of.memory|failure)|device-side assert|illegal memory access"
    r"|no kernel image",
    re.IGNORECASE,
)
# Databases and hosts say these too.
_GPU_ERROR_IN_GPU_CODE = re.compile(r"out.of.memory|RESOURCE_EXHAUSTED", re.IGNORECASE)
_GPU_PACKAGES = frozenset(["cuda", "cupy", "hip", "jax", "paddle", "tensorflow", "torch", "triton"])
_METHODS = ("startswith", "endswith", "find", "count", "search", "match", "findall")


def _searches(handler: ast.ExceptHandler) -> Iterator[tuple[ast.expr, list[ast.expr]]]:
    """Each search in a handler, with its operands. A test's assert is not one."""
    left: list[ast.AST] = [*reversed(handler.body)]
    while left:
        match node := left.pop():
            case ast.Assert():
                continue
            case ast.Compare(ops=[ast.In() | ast.NotIn()]):
                yield node, [node.left, *node.comparators]
            case ast.Call(func=ast.Attribute(value=subject, attr=method)) if method in _METHODS:
                yield node, [subject, *node.args]
            case ast.GeneratorExp(elt=ast.Compare(ops=[ast.In()]) as test, generators=[loop]):
                yield node, [loop.iter, *test.comparators]
                continue
        left += reversed(list(ast.iter_child_nodes(node)))


def _uses(node: ast.AST, names: set[str]) -> bool:
    return any(isinstance(each, ast.Name) and each.id in names for each in ast.walk(node))


def _literals(node: ast.expr) -> list[str]:
    items = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    return [
        each.value
        for each in items
        if isinstance(each, ast.Constant) and isinstance(each.value, str)
    ]


def _find(module: Module) -> Iterator[Hit]:
    for handler in module.statements:
        if not (isinstance(handler, ast.ExceptHandler) and handler.name):
            continue
        names = {handler.name}
        for statement in handler.body:
            if isinstance(statement, ast.Assign) and _uses(statement.value, names):
                names |= {each.id for each in statement.targets if isinstance(each, ast.Name)}
        for node, operands in _searches(handler):
            texts = [
                text
                for operand in operands
                for text in _literals(operand)
                if _GPU_ERROR.search(text)
                or (_GPU_ERROR_IN_GPU_CODE.search(text) and module.packages & _GPU_PACKAGES)
            ]
            if texts and any(_uses(each, names) for each in operands):
                advice = f"ask enforce.classify({handler.name})"
                yield module.hit(node, f"the error is known by the text {texts[0]!r}: {advice}")
                break


RULE = Rule(
    "matched-text",
    "A handler searches an exception's text for a GPU error, whose wording varies.",
    (
        Example(
            ".py",
            "try:\n    step()\nexcept RuntimeError as e:\n"
            "    if 'CUDA out of memory' not in str(e):\n        raise",
            "try:\n    step()\nexcept RuntimeError as e:\n"
            "    if not isinstance(enforce.classify(e), enforce.OutOfMemoryError):\n        raise",
        ),
    ),
    find_in_python=_find,
)
