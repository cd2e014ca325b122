"""Running the rules on one file, and applying their fixes."""

import io
import tokenize
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from enforce._lint.cpp.file import CppFile
from enforce._lint.cpp.fixes import add_include
from enforce._lint.cpp.unit import Unit
from enforce._lint.files import PYTHON_SUFFIX
from enforce._lint.findings import Finding, Hit, Rule
from enforce._lint.python.fixes import add_import
from enforce._lint.python.module import Module
from enforce._lint.rules import RULES
from enforce._lint.source import Edit, Source, UnreadableError

# A module with none of these has nothing for any rule, so it is not parsed.
_PYTHON_CLUES = (b"cuda", b"hip", b"rocm", b"except")


class Result(NamedTuple):
    findings: list[Finding]
    unparsed_lines: list[int]  # those with a call or launch that could not be judged
    with_edits: Callable[[list[Edit]], bytes]  # the whole file, with its include or import


def lint(path: Path, data: bytes) -> Result:
    if path.suffix.lower() != PYTHON_SUFFIX:
        return _lint_cpp(path, CppFile(Source(data), path))
    if any(each in data for each in _PYTHON_CLUES):
        return _lint_python(path, data)
    return Result([], [], lambda edits: data)


def _lint_cpp(path: Path, file: CppFile) -> Result:
    source = file.source
    hits = [
        (rule, hit)
        for unit in Unit.all_of(file)
        for rule in RULES
        for hit in rule.find_in_cpp(unit)
    ]
    ignored = source.ignored_lines(file.comments) if hits or file.unparsed else set()
    return Result(
        _findings(path, source, hits, ignored),
        sorted({source.line_of(at) for at in file.unparsed} - ignored),
        lambda edits: source.edited([*add_include(file, edits), *edits]),
    )


def _lint_python(path: Path, data: bytes) -> Result:
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0].removesuffix("-sig")
        source = Source(data.decode(encoding).encode())  # `ast` counts the bytes of UTF-8
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableError(f"Python cannot decode it: {error}") from None
    module = Module(source)
    hits = [(rule, hit) for rule in RULES for hit in rule.find_in_python(module)]
    return Result(
        _findings(path, source, hits, source.ignored_lines(module.comments) if hits else set()),
        [],
        lambda edits: source.edited([*add_import(module, edits), *edits]).decode().encode(encoding),
    )


def _findings(
    path: Path, source: Source, hits: Iterable[tuple[Rule, Hit]], ignored: set[int]
) -> list[Finding]:
    found = {}
    for rule, hit in hits:
        line = source.line_of(hit.start)
        if ignored.isdisjoint(range(line, source.line_of(hit.end - 1) + 1)):
            code = "".join(source.text(hit.start, hit.end).split())
            place = (str(path), line, source.column_of(hit.start))
            found[rule.name, hit.start] = Finding(
                rule, *place, hit.message, code, hit.function, hit.edits
            )
    return list(found.values())
