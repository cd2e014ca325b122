"""Running the rules on one file, and applying their fixes."""

import io
import os
import tokenize
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from enforce._lint.cpp.file import CppFile
from enforce._lint.cpp.includes import add_includes
from enforce._lint.cpp.project import Project
from enforce._lint.cpp.unit import Unit
from enforce._lint.files import PYTHON_SUFFIX
from enforce._lint.findings import Finding, Fix, Hit
from enforce._lint.python.fixes import add_import
from enforce._lint.python.module import Module
from enforce._lint.rules.rule import Rule
from enforce._lint.settings import Settings
from enforce._lint.source import EVERY_RULE, Edit, Source, UnreadableError

# A module with none of these has nothing for any rule, so it is not parsed.
_PYTHON_CLUES = (b"cuda", b"hip", b"rocm", b"except")


class Result(NamedTuple):
    findings: list[Finding]
    unparsed_lines: list[int]  # those with a call or launch that could not be judged
    with_fixes: Callable[[list[Fix]], bytes]  # the whole file, with its include or import


def lint(path: Path, data: bytes, project: Project, settings: Settings) -> Result:
    if path.suffix.lower() != PYTHON_SUFFIX:
        file = CppFile(project.outline_of(path, data), project, settings.checks)
        return _lint_cpp(path, file, settings)
    if any(each in data for each in _PYTHON_CLUES):
        return _lint_python(path, data, settings)
    return Result([], [], lambda fixes: data)


def _edits(fixes: list[Fix]) -> list[Edit]:
    return [edit for fix in fixes for edit in fix.edits]


def _lint_cpp(path: Path, file: CppFile, settings: Settings) -> Result:
    source = file.outline.source
    hits = [
        (rule, hit)
        for unit in Unit.all_of(file)
        for rule in settings.rules
        for hit in rule.find_in_cpp(unit)
    ]
    ignored = source.ignored(file.outline.comments) if hits or file.unparsed else set()
    return Result(
        _findings(path, source, hits, ignored),
        sorted({source.line_of(at) for at in file.unparsed} - {line for line, _ in ignored}),
        lambda fixes: source.edited([*add_includes(file.outline, fixes), *_edits(fixes)]),
    )


def _lint_python(path: Path, data: bytes, settings: Settings) -> Result:
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0].removesuffix("-sig")
        source = Source(data.decode(encoding).encode())  # `ast` counts the bytes of UTF-8
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableError(f"Python cannot decode it: {error}") from None
    module = Module(source, settings.checks)
    hits = [(rule, hit) for rule in settings.rules for hit in rule.find_in_python(module)]
    # `import enforce` would find the project's own module.
    if hits and os.path.lexists(path.with_name("enforce.py")):
        hits = [(r, h._replace(fix=None) if h.fix and h.fix.needs else h) for r, h in hits]

    def with_fixes(fixes: list[Fix]) -> bytes:
        edited = source.edited([*add_import(module, fixes), *_edits(fixes)])
        Module(Source(edited), ())  # so that what no longer parses is never written
        return edited.decode().encode(encoding)

    ignored = source.ignored(module.comments) if hits else set()
    return Result(_findings(path, source, hits, ignored), [], with_fixes)


def _findings(
    path: Path, source: Source, hits: Iterable[tuple[Rule, Hit]], ignored: set[tuple[int, str]]
) -> list[Finding]:
    found = {}
    for rule, hit in hits:
        line = source.line_of(hit.start)
        lines = range(line, source.line_of(hit.end - 1) + 1)
        if ignored.isdisjoint((each, name) for each in lines for name in (rule.name, EVERY_RULE)):
            code = "".join(source.text(hit.start, hit.end).split())
            place = (str(path), line, source.column_of(hit.start))
            found[rule.name, hit.start] = Finding(
                rule.name, rule.fails_the_run, *place, hit.message, code, hit.function, hit.fix
            )
    return list(found.values())
