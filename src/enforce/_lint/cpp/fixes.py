"""The edits that put a check in C++. Each function gives none where it cannot be sure."""

import re

from enforce._lint.cpp.file import CppFile
from enforce._lint.cpp.flow import Store
from enforce._lint.cpp.site import BLOCKS, Site
from enforce._lint.cpp.unit import Call
from enforce._lint.functions import can_be_wrapped, is_cleanup, status_types
from enforce._lint.source import Edit, any_in, insertion

THROW, WARN, RETURN = "ENFORCE_GPU_SUCCESS", "ENFORCE_GPU_WARN", "ENFORCE_GPU_RETURN_IF_ERROR"

_CLEANS_UP = re.compile(
    r"(^|_|(?<=[a-z])(?=[A-Z]))"
    r"(?i:clean_?up|destroy|free|release|shut_?down|tear_?down|deinit|dealloc(ate)?|dispose)(?![a-z])"
)
_TAKES_A_CALLBACK = re.compile(r"(::)?(cu|cuda|hip)(LaunchHostFunc|StreamAddCallback)")
_HAS_NO_EFFECT = re.compile(r"(\w|\s|\.|->|::|\[|\]|\*|%)+")
_NO_MORE_CODE = re.compile(rb"\s*+(//(.*[^\\\s])?\s*)?")
_OURS = {"enforce/gpu.hpp", "enforce/enforce.hpp"}


def is_editable(site: Site) -> bool:
    unit = site.unit
    return (
        unit.file.is_cpp
        and not unit.macro
        and not site.functions[-1].node.has_error
        and not any(each.type == "ERROR" for each in site.ancestors)
        and not any_in(unit.file.directive_starts, site.start, site.end)
    )


def _macro_for(site: Site, status_type: str | None) -> str:
    unit, outermost = site.unit, site.functions[-1].node
    if any(each.type == "catch_clause" for each in site.ancestors) or any(
        _CLEANS_UP.search(each.name) for each in site.functions
    ):
        return WARN
    callees = (each.child_by_field_name("function") for each in site.ancestors)
    if any(each and _TAKES_A_CALLBACK.fullmatch(unit.text(each)) for each in callees):
        return WARN
    # Neither a throw nor a return may leave a parallel region.
    if any_in(unit.file.openmp_starts, outermost.start_byte, site.start):
        return WARN
    if status_type and site.functions[0].return_type == status_type:
        return RETURN
    is_called_from_c = any(each.type == "linkage_specification" for each in site.ancestors)
    return WARN if is_called_from_c or any(f.may_not_throw for f in site.functions) else THROW


def _macro_around(call: Call) -> str:
    if is_cleanup(call.function):
        return WARN
    # An alias may stand for another vendor's function in another build.
    is_alias = call.site.unit.file.is_alias(call.name)
    return _macro_for(call.site, None if is_alias else status_types()[call.function])


def check_call(call: Call, store: Store | None) -> list[Edit]:
    site = store.site if store else call.site
    if not (can_be_wrapped(call.function) and is_editable(site)):
        return []
    macro = _macro_around(call)
    if store:
        return [] if store.is_integer else _statement_after(site, f"{macro}({store.variable});")
    if not site.statement:
        return []
    # The preprocessor would split `f<A, B>(x)` at its comma.
    extra = "," in site.unit.text(site.node).partition("(")[0]
    return [
        insertion(site.start, f"{macro}({'(' * extra}".encode()),
        insertion(site.end, b")" * (1 + extra)),
    ]


def check_launch(launch: Site, kernel: str) -> list[Edit]:
    if not (launch.statement and is_editable(launch)):
        return []
    runtime = launch.unit.file.runtime
    macro = _macro_for(launch, runtime and f"{runtime}Error_t")
    if macro != THROW:
        return _statement_after(launch, f"{macro}({runtime}GetLastError());") if runtime else []
    stream = _stream_of(launch)
    return _statement_after(launch, f'ENFORCE_LAUNCH_SUCCESS("{kernel}"{stream and ", "}{stream});')


def _stream_of(launch: Site) -> str:
    """The launch's stream, if it has one that can be named again."""
    syntax = next(
        (each for each in launch.node.children if each.type == "kernel_call_syntax"), None
    )
    arguments = launch.node.child_by_field_name("arguments")
    streams = syntax.named_children[3:] if syntax else arguments and arguments.named_children[4:5]
    text = " ".join(launch.unit.text(streams[0]).split()) if streams else ""
    return text if text != "0" and text.isascii() and _HAS_NO_EFFECT.fullmatch(text) else ""


def _statement_after(site: Site, text: str) -> list[Edit]:
    statement = site.statement or site.node
    source, start, end = site.unit.file.source, statement.start_byte, statement.end_byte
    if not statement.parent:
        return []
    if statement.parent.type not in BLOCKS:
        return [insertion(start, b"{ "), insertion(end, f" {text} }}".encode())]
    line_end = source.line_end(end)
    if not _NO_MORE_CODE.fullmatch(source.data, end, line_end):
        return [insertion(end, f" {text}".encode())]
    return [insertion(line_end, source.newline + source.indent_at(start) + text.encode())]


def add_include(file: CppFile, edits: list[Edit]) -> list[Edit]:
    """It goes among the directives before the first code, in a branch that holds every edit."""
    source, branch_of = file.source, file.conditionals.branch_of
    first, last = min(edits).start, max(edits).start
    code_start = len(file.code) - len(file.code.lstrip())
    candidates = [
        each
        for each in file.directives
        if each.start < first and branch_of[each].holds(first) and branch_of[each].holds(last)
    ]
    includes = [each for each in candidates if each.name == "include"]
    if any(name in source.text(each.start, each.end) for each in includes for name in _OURS):
        return []
    line = b"#include <enforce/gpu.hpp>"
    leading = [each for each in candidates if each.end < code_start]
    if anchors := [each for each in leading if each.name == "include"] or leading:
        return [insertion(source.line_end(max(anchors[-1].end - 1, 0)), source.newline + line)]
    return [insertion(source.start, line + source.newline)]
