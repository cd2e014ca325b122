"""Where the user's code called enforce, and what it wrote there."""

import ast
import linecache
import sys
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType, TracebackType
from typing import NamedTuple

from enforce._base.text import shorten
from enforce._errors import Location

_LONGEST_CALL = 500


class Expression(NamedTuple):
    text: str
    callee: str | None = None  # what it calls, if it is a call
    arguments: "tuple[Expression, ...]" = ()  # those before any starred one


class CallSite(NamedTuple):
    location: Location | None
    expression: Expression | None  # None where there is no source

    def argument(self, index: int) -> Expression | None:
        arguments = self.expression.arguments if self.expression else ()
        return arguments[index] if index < len(arguments) else None


def caller() -> CallSite:
    """The innermost call from outside this package."""
    frame, _ = outside_frame()
    if frame is None:
        return CallSite(None, None)
    code = frame.f_code
    return _site_at(code, code.co_filename, frame.f_lineno, frame.f_lasti)


def outside_frame() -> tuple[FrameType | None, int]:
    """The innermost frame outside this package, and its `stacklevel` from our caller."""
    frame: FrameType | None = sys._getframe(1)
    level = 1
    while frame is not None and _package(str(frame.f_globals.get("__name__"))) == "enforce":
        frame, level = frame.f_back, level + 1
    return frame, level


def raised_at(traceback: TracebackType | None, library: str) -> Location | None:
    """The last place in a traceback that is neither ours nor inside `library`'s package."""
    found = None
    while traceback is not None:
        frame = traceback.tb_frame
        if _package(str(frame.f_globals.get("__name__"))) not in ("enforce", library):
            found = Location(frame.f_code.co_filename, traceback.tb_lineno, frame.f_code.co_name)
        traceback = traceback.tb_next
    return found


@lru_cache(maxsize=1024)
def _package(module: str) -> str:
    return module.partition(".")[0]


# Code objects compare equal across files, so the file is part of the key.
@lru_cache(maxsize=1024)
def _site_at(code: CodeType, file: str, line: int, instruction: int) -> CallSite:
    if frame := outside_frame()[0]:  # whose globals cannot be part of a key
        linecache.lazycache(file, frame.f_globals)
    return CallSite(Location(file, line, code.co_name), _expression_at(code, file, instruction))


def _expression_at(code: CodeType, file: str, instruction: int) -> Expression | None:
    first, last, start, end = next(islice(code.co_positions(), instruction // 2, None))
    if first is None or last is None or start is None or end is None:
        return None
    try:
        lines = [line.encode() for line in linecache.getlines(file)[first - 1 : last]]
        lines[-1] = lines[-1][:end]
        lines[0] = lines[0][start:]
        source = f"({b''.join(lines).decode()})"
        return _describe(ast.parse(source, mode="eval").body, source, depth=1)
    except Exception:  # there is no source, or it has changed since it was loaded
        return None


def _describe(node: ast.expr, source: str, depth: int) -> Expression:
    call = node.value if isinstance(node, ast.Await) else node
    if not isinstance(call, ast.Call):
        return Expression(_text(node, source))
    arguments = []
    for argument in call.args if depth else ():
        if isinstance(argument, ast.Starred):
            break
        arguments.append(_describe(argument, source, depth - 1))
    return Expression(_text(call, source), _text(call.func, source), tuple(arguments))


def _text(node: ast.expr, source: str) -> str:
    written = ast.get_source_segment(source, node) if node.lineno == node.end_lineno else None
    return shorten(written or ast.unparse(node), _LONGEST_CALL)
