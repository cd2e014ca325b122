"""A handler that knows a GPU error by its text, which differs by vendor and release."""

import ast
import re
import sys
from collections.abc import Iterator

from enforce._lint.findings import Hit
from enforce._lint.python.module import Module
from enforce._lint.rules.rule import Example, Rule

_GPU_ERROR = re.compile(
    r"\b(cuda|hip|nccl|rccl|cudnn|cublas|cusolver|cusparse|cufft|miopen|rocblas)"
    r"[ _:]*(error|status|out.of.memory|failure)|device-side assert|illegal memory access"
    r"|no kernel image",
    re.IGNORECASE,
)
# Databases and hosts say these too.
_GPU_ERROR_IN_GPU_CODE = re.compile(r"out.of.memory|RESOURCE_EXHAUSTED", re.IGNORECASE)
_GPU_PACKAGES = frozenset(["cuda", "cupy", "hip", "jax", "paddle", "tensorflow", "torch", "triton"])
_OF_A_STRING = ("startswith", "endswith", "find", "rfind", "count")
_OF_A_PATTERN = ("search", "match", "fullmatch", "findall")


def _searches(handler: ast.ExceptHandler) -> Iterator[tuple[ast.expr, ast.expr, ast.expr]]:
    """Each search in a handler, what it seeks, and where. A test's assert is not one."""
    left: list[ast.AST] = [*reversed(handler.body)]
    while left:
        match node := left.pop():
            case ast.Assert():
                continue
            case ast.Compare(ops=[ast.In() | ast.NotIn()]):
                yield node, node.left, node.comparators[0]
            case ast.Call(func=ast.Attribute(value=subject, attr=method), args=[first, *others]):
                if method in _OF_A_STRING:
                    yield node, first, subject
                elif method in _OF_A_PATTERN and others:
                    yield node, first, others[0]
            case (
                ast.GeneratorExp(elt=ast.Compare() as test, generators=[loop])
                | ast.ListComp(elt=ast.Compare() as test, generators=[loop])
            ) if isinstance(test.ops[0], ast.In | ast.NotIn):
                yield node, loop.iter, test.comparators[0]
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


def _names_for_the_error(name: str, handler: ast.ExceptHandler) -> set[str]:
    names = {name}
    for node in ast.walk(handler):
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and _uses(node, names):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names |= {each.id for each in targets if isinstance(each, ast.Name)}
    return names


def _catches_no_gpu_error(module: Module, handler: ast.ExceptHandler) -> bool:
    """Whether its classes all come from the standard library, as sqlite3's and subprocess's do."""
    classes = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    origins = [((each and module.resolve(each)) or "").partition(".")[0] for each in classes]
    return all(each in sys.stdlib_module_names and each != "builtins" for each in origins)


def _find(module: Module) -> Iterator[Hit]:
    constants = {
        target.id: each.value
        for each in module.tree.body
        if isinstance(each, ast.Assign) and isinstance(target := each.targets[0], ast.Name)
    }
    for handler in module.statements:
        if not (isinstance(handler, ast.ExceptHandler) and handler.name):
            continue
        names = _names_for_the_error(handler.name, handler)
        for node, sought, within in _searches(handler):
            value = constants.get(sought.id, sought) if isinstance(sought, ast.Name) else sought
            texts = [
                text
                for text in _literals(value)
                if _GPU_ERROR.search(text)
                or (_GPU_ERROR_IN_GPU_CODE.search(text) and module.packages & _GPU_PACKAGES)
            ]
            if texts and _uses(within, names) and not _catches_no_gpu_error(module, handler):
                advice = f"ask enforce.classify({handler.name})"
                yield module.hit(node, f"the error is known by the text {texts[0]!r}: {advice}")
                break


_HANDLER = """\
def run():
    try:
        step()
    except RuntimeError as e:
        if {}:
            raise"""

RULE = Rule(
    "matched-text",
    "A Python handler searches an exception's text for a GPU error.",
    "The wording differs by vendor, library and release, so the handler misses errors that it was "
    "written for. `enforce.classify` knows them.",
    (
        Example(
            ".py",
            _HANDLER.format("'CUDA out of memory' not in str(e)"),
            _HANDLER.format("not isinstance(enforce.classify(e), enforce.OutOfMemoryError)"),
        ),
    ),
    find_in_python=_find,
)
