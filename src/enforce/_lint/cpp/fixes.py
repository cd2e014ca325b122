"""The edits that put a check in C or C++. Each function gives none where it cannot be sure."""

import re

from enforce._lint.cpp.arguments import may_quote
from enforce._lint.cpp.checks import ABORT, THROW, check_for
from enforce._lint.cpp.flow import Store
from enforce._lint.cpp.includes import can_include
from enforce._lint.cpp.leaving import can_leave
from enforce._lint.cpp.lexer import WORD, arguments_at
from enforce._lint.cpp.project import Project
from enforce._lint.cpp.site import BLOCKS, Site
from enforce._lint.cpp.unit import Call, Unit
from enforce._lint.findings import Fix
from enforce._lint.functions import fails_by_design, is_cleanup, is_probe
from enforce._lint.source import Edit, any_in, insertion

_LOG, _WARN = "ENFORCE_OR_LOG", "ENFORCE_GPU_WARN"
_HEADERS = {_LOG: "enforce/enforce.h", ABORT: "enforce/enforce.h", THROW: "enforce/gpu.hpp"}
_HAS_NO_EFFECT = re.compile(r"(\w|\s|\.|->|::|\[|\]|\*|%)+", re.ASCII)
_NO_MORE_CODE = re.compile(rb"\s*+(//(.*[^\\\s])?\s*)?")
_LAST_NAME = re.compile(r"\b[A-Za-z_]\w*\Z")
_INLINE = frozenset(["inline", "__inline", "__inline__", "__forceinline__"])
_OF_HIP = ("hipMalloc", "hipFree", "hipGetLastError", "hipStreamSynchronize")


def _is_editable(unit: Unit, site: Site) -> bool:
    return (
        not unit.macro
        and not site.functions[-1].node.has_error
        and not any(each.type == "ERROR" for each in site.ancestors)
        and not any_in(unit.file.directive_starts, site.start, site.end)
        and not _may_be_quoted(unit, site)
    )


def _may_be_quoted(unit: Unit, site: Site) -> bool:
    """By a macro around it, which would then print our check as part of its text."""
    file = unit.file
    for start in (each.start_byte for each in site.ancestors):
        if unit.code[start] == "(" and (name := _LAST_NAME.search(unit.before(start))):
            index = sum(end < site.start for _, end in arguments_at(unit.code, start))
            if file.project.once(may_quote, name[0], file.outline, index):
                return True
    return False


def _is_inline_in_c(unit: Unit, site: Site) -> bool:
    """And not static. C forbids such a function to call static ones, which ours are."""
    file = unit.file
    function = None if file.is_cpp else file.outline.function_at(site.start)
    words = set(WORD.findall(function.head.rpartition(function.name)[0])) if function else set()
    words = words.union(*(file.project.expansion(each, file.outline) for each in words))
    return bool(words & _INLINE) and "static" not in words


def _opening(check: str, library: str) -> str:
    return f"{check}({library}, " if check in (_LOG, ABORT) else f"{check}("


def _fix(unit: Unit, site: Site, check: str, edits: list[Edit]) -> Fix | None:
    file, header = unit.file, _HEADERS.get(check, "")
    if header and (_is_inline_in_c(unit, site) or not file.project.once(can_include, file.outline)):
        return None
    return Fix(tuple(edits), check == _LOG, header)


def check_call(unit: Unit, call: Call, store: Store | None) -> Fix | None:
    site, library = call.site, call.library
    if not library or fails_by_design(call.function) or not _is_editable(unit, site):
        return None
    if not unit.file.checks:
        return _fix(unit, site, _LOG, _around(site, _opening(_LOG, library), ")"))
    if is_cleanup(call.function) or is_probe(call.function) or (store and store.is_integer):
        return None
    check = check_for(
        unit.file, library, site.start, store.variable if store else unit.text(site.node)
    )
    if not (check and can_leave(unit, site, call.function, check)):
        return None
    opening = _opening(check, library)
    if store:
        edits = _statement_after(unit, store.site, f"{opening}{store.variable});")
        return _fix(unit, site, check, edits)
    if not site.statement:
        return None
    # The preprocessor would split `f<A, B>(x)` at its comma.
    extra = "," in unit.text(site.node).partition("(")[0]
    edits = _around(site, opening + "(" * extra, ")" * (1 + extra))
    # A project's macro may be a block or end in a semicolon, which would part an `if` and `else`.
    if check not in _HEADERS and site.ancestors[1].type not in BLOCKS:
        edits = [insertion(site.start, b"{ "), *edits, insertion(site.statement.end_byte, b" }")]
    return _fix(unit, site, check, edits)


def check_launch(unit: Unit, launch: Site, kernel: str) -> Fix | None:
    file, runtime = unit.file, unit.file.runtime
    if not (launch.statement and _is_editable(unit, launch)):
        return None
    # Only a peek leaves the error for whoever looks next.
    look = f"{runtime}GetLastError" if file.checks else f"{runtime}PeekAtLastError"
    check = check_for(file, runtime or "cuda", launch.start, f"{look}()") if file.checks else _LOG
    if not check or (file.checks and not can_leave(unit, launch, "", check)):
        return None
    if check == THROW:
        # Without its stream, the check would wait for another kernel in sync mode.
        stream = _stream_of(unit, launch)
        if stream and not _HAS_NO_EFFECT.fullmatch(stream):
            return None
        text = f'ENFORCE_LAUNCH_SUCCESS("{kernel}"{stream and ", "}{stream});'
    elif runtime and (runtime == "hip" or not file.project.once(_is_lacking_on_amd, look)):
        text = f"{_opening(check, runtime)}{look}());"
    else:
        return None
    return _fix(unit, launch, check, _statement_after(unit, launch, text))


def warn_instead(unit: Unit, site: Site, check: str) -> Fix | None:
    """For a check of ours where a throw would terminate."""
    is_wanted = check == THROW and any(each.name == THROW for each in unit.file.checks)
    edit = Edit(site.start, site.start + len(check), _WARN.encode())
    return Fix((edit,), is_safe=False) if is_wanted and _is_editable(unit, site) else None


def _is_lacking_on_amd(project: Project, function: str) -> bool:
    """Whether the project builds for AMD through macros, and has none for this function."""
    return not project.macros(function) and any(
        user.macro and user.body.strip() == name
        for name in _OF_HIP
        for outline in project.outlines_with(name)
        for user in outline.users.get(name, ())
    )


def _around(site: Site, opening: str, closing: str) -> list[Edit]:
    return [insertion(site.start, opening.encode()), insertion(site.end, closing.encode())]


def _stream_of(unit: Unit, launch: Site) -> str:
    """Nothing, for the default stream."""
    syntax = next(
        (each for each in launch.node.children if each.type == "kernel_call_syntax"), None
    )
    arguments = launch.node.child_by_field_name("arguments")
    streams = syntax.named_children[3:] if syntax else arguments and arguments.named_children[4:5]
    text = " ".join(unit.text(streams[0]).split()) if streams else ""
    return "" if text in ("0", "NULL", "nullptr") else text


def _statement_after(unit: Unit, site: Site, text: str) -> list[Edit]:
    statement = site.statement or site.node
    source, start, end = unit.file.outline.source, statement.start_byte, statement.end_byte
    if not statement.parent or statement.parent.type not in BLOCKS:
        return [insertion(start, b"{ "), insertion(end, f" {text} }}".encode())]
    line_end = source.line_end(end)
    if not _NO_MORE_CODE.fullmatch(source.data, end, line_end):
        return [insertion(end, f" {text}".encode())]
    return [insertion(line_end, source.newline + source.indent_at(start) + text.encode())]
