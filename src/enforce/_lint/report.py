"""Linting many files. One that cannot be read or written does not stop the rest."""

from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from attrs import Factory, define

from enforce._lint.baseline import Baseline
from enforce._lint.cpp.project import Project
from enforce._lint.engine import lint
from enforce._lint.files import cpp_files_around, find_files, read, reason
from enforce._lint.findings import Finding, Fix
from enforce._lint.rules import RULE_NAMES
from enforce._lint.settings import Settings
from enforce._lint.source import UnreadableError
from enforce._lint.writing import write


class Fixing(Enum):
    no = auto()
    shown = auto()
    written = auto()


class Change(NamedTuple):
    path: Path
    before: bytes
    after: bytes
    fixes: list[Fix]


@define
class Report:
    findings: list[Finding] = Factory(list)
    changes: list[Change] = Factory(list)
    files: int = 0
    accepted: int = 0  # by the baseline
    unread: dict[Path, str] = Factory(dict)
    unwritten: dict[Path, str] = Factory(dict)
    unparsed: dict[Path, list[int]] = Factory(dict)


def lint_paths(
    paths: Sequence[Path], settings: Settings, baseline: Baseline | None, fixing: Fixing
) -> Report:
    report = _judge(paths, settings, baseline, plans_fixes=fixing is not Fixing.no)
    if fixing is not Fixing.written or not report.changes:
        return report
    # Every file was judged before any is changed, since a fix in one can hide a finding in another.
    for change in report.changes:
        try:
            write(change.path, change.after)
        except OSError as error:
            report.unwritten[change.path] = reason(error)
    after = _judge(paths, settings, baseline, plans_fixes=False)
    after.unwritten = report.unwritten
    after.changes = [each for each in report.changes if each.path not in report.unwritten]
    return after


def _judge(
    paths: Sequence[Path], settings: Settings, baseline: Baseline | None, plans_fixes: bool
) -> Report:
    report = Report()
    files = find_files(paths, settings.excluded, report.unread.__setitem__)
    project = Project(cpp_files_around(files))
    for path in files:
        try:
            data = read(path)
            result = lint(path, data, project, settings)
        except UnreadableError as problem:
            report.unread[path] = str(problem)
            continue
        new = baseline.new_among(_in_order(result.findings)) if baseline else result.findings
        report.files += 1
        report.findings += new
        report.accepted += len(result.findings) - len(new)
        if result.unparsed_lines:
            report.unparsed[path] = result.unparsed_lines
        # Where one fix ends and the next begins, the edits go in in the order given.
        fixes = [each.fix for each in sorted(new, key=lambda f: (f.line, f.column)) if each.fix]
        if plans_fixes and fixes:
            try:
                report.changes.append(Change(path, data, result.with_fixes(fixes), fixes))
            except UnreadableError as problem:
                report.unwritten[path] = f"once fixed, {problem}"
    report.findings = _in_order(report.findings)
    return report


def _in_order(findings: list[Finding]) -> list[Finding]:
    """Those that fail the run come first, by their place, and clean-up comes last."""

    def place(each: Finding) -> tuple[int, str, int, int]:
        group = 0 if each.fails_the_run else RULE_NAMES.index(each.rule)
        return group, each.file, each.line, each.column

    return sorted(findings, key=place)
