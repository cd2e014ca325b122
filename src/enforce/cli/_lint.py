"""Running the linter, and showing what it found."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from enforce._lint.baseline import Baseline, write_baseline
from enforce._lint.files import reason
from enforce._lint.source import UnreadableError
from enforce.cli._output import Exit, UsageError, complain, counted, inert, print_json

if TYPE_CHECKING:
    from enforce._lint.report import Report

_RECORD_KEYS = ("file", "line", "column", "message")


def run(arguments: Namespace) -> Exit:
    if not (find_spec("tree_sitter") and find_spec("tree_sitter_cuda")):
        raise UsageError("lint needs its parser: pip install 'gpu-enforce[lint]'")
    from enforce._lint.report import lint_paths

    target = arguments.write_baseline
    if target and target.is_file() and target.stat().st_size:
        _open_baseline(target, "will not replace")  # it may be a source file, named by mistake
    baseline = arguments.baseline and _open_baseline(arguments.baseline, "cannot read the baseline")
    report = lint_paths(arguments.paths, arguments.exclude, baseline, arguments.fix)
    for _, _, text in _problems(report):
        complain(text)
    if target:
        _accept_all(report, target, arguments.paths)
    _show(report, arguments)

    has_failed = any(each.rule.fails_the_run for each in report.findings)
    if report.unwritten or any(not has_failed or each in arguments.paths for each in report.unread):
        return Exit.BAD_INPUT
    return Exit.FOUND if has_failed else Exit.FINE


def _open_baseline(path: Path, refusal: str) -> Baseline:
    try:
        return Baseline(path)
    except UnreadableError as problem:
        raise UsageError(f"{refusal} {path}: {problem}") from None


def _accept_all(report: "Report", target: Path, named: list[Path]) -> None:
    if any(each in named for each in report.unread):
        raise UsageError(f"{target} is not written, since it would be incomplete")
    try:
        write_baseline(target, report.findings)
    except OSError as error:
        raise UsageError(f"cannot write {target}: {reason(error)}") from None
    report.accepted, report.findings = len(report.findings), []


def _problems(report: "Report") -> Iterator[tuple[str, str, str]]:
    for path, why in report.unread.items():
        yield "error", str(path), f"cannot read {path}: {why}"
    for path, why in report.unwritten.items():
        yield "error", str(path), f"cannot fix {path}: {why}"
    for path, lines in report.unparsed.items():
        skipped = counted(len(lines), "line")
        text = (
            f"{path}:{lines[0]}: this part did not parse, so {skipped} of GPU calls went unjudged"
        )
        yield "warning", str(path), text


def _show(report: "Report", arguments: Namespace) -> None:
    if arguments.sarif:
        from enforce._lint.sarif import to_sarif

        print(json.dumps(to_sarif(report.findings, _problems(report)), indent=2))
    elif arguments.json:
        print_json(
            findings=[
                {"rule": each.rule.name} | {key: getattr(each, key) for key in _RECORD_KEYS}
                for each in report.findings
            ],
            unread=[{"file": str(path), "reason": why} for path, why in report.unread.items()],
            unparsed=[{"file": str(path), "lines": at} for path, at in report.unparsed.items()],
        )
    else:
        for each in report.findings:
            line = f"{each.file}:{each.line}:{each.column}: {each.rule.name} {each.message}"
            print(inert(line).replace("\n", r"\n"))
        sys.stdout.flush()
        print(_summary(report), file=sys.stderr)


def _summary(report: "Report") -> str:
    counts = {
        "fixed": report.fixed,
        "fixable by --fix": sum(bool(each.edits) for each in report.findings),
        "in the baseline": report.accepted,
        "not read": len(report.unread),
        "read only in part": len(report.unparsed),
    }
    found = f"{counted(len(report.findings), 'finding')} in {counted(report.files, 'file')}"
    return ", ".join([found, *(f"{n:,} {what}" for what, n in counts.items() if n)]) + "."
