"""Linting many files. One that cannot be read or written does not stop the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from enforce._lint.baseline import Baseline
from enforce._lint.engine import lint
from enforce._lint.files import find_files, read, reason, write
from enforce._lint.findings import Finding
from enforce._lint.rules import RULES
from enforce._lint.source import UnreadableError


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    files: int = 0
    fixed: int = 0
    accepted: int = 0  # by the baseline
    unread: dict[Path, str] = field(default_factory=dict)
    unwritten: dict[Path, str] = field(default_factory=dict)
    unparsed: dict[Path, list[int]] = field(default_factory=dict)


def lint_paths(
    paths: Sequence[Path], excluded: Sequence[str], baseline: Baseline | None, fix: bool
) -> Report:
    report = Report()
    for path in find_files(paths, excluded, report.unread.__setitem__):
        try:
            _add_file(report, path, baseline, fix)
        except UnreadableError as problem:
            report.unread[path] = str(problem)
    report.findings = _in_order(report.findings)
    return report


def _in_order(findings: list[Finding]) -> list[Finding]:
    """Those that fail the run come first, by their place, and clean-up comes last."""

    def place(each: Finding) -> tuple[int, str, int, int]:
        group = 0 if each.rule.fails_the_run else RULES.index(each.rule)
        return group, each.file, each.line, each.column

    return sorted(findings, key=place)


def _add_file(report: Report, path: Path, baseline: Baseline | None, fix: bool) -> None:
    def new_among(findings: list[Finding]) -> list[Finding]:
        return baseline.new_among(_in_order(findings)) if baseline else findings

    result = lint(path, read(path))
    fixable = [each for each in new_among(result.findings) if each.edits] if fix else []
    if fixable:
        # Where one fix ends and the next begins, the edits go in in the order given.
        fixable.sort(key=lambda each: (each.line, each.column))
        data = result.with_edits([edit for each in fixable for edit in each.edits])
        try:
            after = lint(path, data)  # first, so that what no longer parses is never written
            write(path, data)
        except OSError as error:
            report.unwritten[path] = reason(error)
        except UnreadableError as problem:
            report.unwritten[path] = f"once fixed, {problem}"
        else:
            result = after
            report.fixed += len(fixable)
    new = new_among(result.findings)
    report.files += 1
    report.findings += new
    report.accepted += len(result.findings) - len(new)
    if result.unparsed_lines:
        report.unparsed[path] = result.unparsed_lines
