"""Running the linter, and showing what it found."""

import difflib
import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from enforce._base.paths import get_include
from enforce._lint.baseline import Baseline, write_baseline
from enforce._lint.files import reason
from enforce._lint.source import UnreadableError
from enforce.cli._output import Exit, UsageError, complain, counted, inert, print_json

if TYPE_CHECKING:
    from enforce._lint.report import Change, Report
    from enforce._lint.settings import Settings

_RECORD_KEYS = ("rule", "file", "line", "column", "message")


def run(arguments: Namespace) -> Exit:
    if not (find_spec("tree_sitter") and find_spec("tree_sitter_cuda")):
        raise UsageError("lint needs its parser: pip install 'gpu-enforce[lint]'")
    from enforce._lint.report import Fixing, lint_paths

    if arguments.diff and (arguments.json or arguments.sarif or arguments.write_baseline):
        raise UsageError(
            "--diff prints a patch, and cannot go with --json, --sarif or --write-baseline"
        )
    settings = _settings(arguments)
    target = arguments.write_baseline
    if target and target.is_file() and target.stat().st_size:
        _open_baseline(target, "will not replace")  # it may be a source file, named by mistake
    accepted = None if target else settings.baseline
    baseline = _open_baseline(accepted, "cannot read the baseline") if accepted else None
    fixing = Fixing.written if arguments.fix else Fixing.shown if arguments.diff else Fixing.no
    report = lint_paths(arguments.paths, settings, baseline, fixing)
    for _, _, text in _problems(report):
        complain(text)
    if target:
        _accept_all(report, target, arguments.paths)
    _show(report, arguments)
    if arguments.fix or arguments.diff:
        for note in _notes_on_fixes(report, settings):
            complain(note)

    has_failed = any(each.fails_the_run for each in report.findings)
    if report.unwritten or any(not has_failed or each in arguments.paths for each in report.unread):
        return Exit.BAD_INPUT
    return Exit.FOUND if has_failed else Exit.FINE


def _settings(arguments: Namespace) -> "Settings":
    from enforce._lint.settings import SettingsError, settings_for

    options = {
        "select": arguments.select,
        "ignore": arguments.ignore,
        "exclude": arguments.exclude,
        "check-with": arguments.check_with,
        "baseline": [str(arguments.baseline)] if arguments.baseline else [],
    }
    try:
        settings = settings_for(arguments.paths).with_options(options)
    except SettingsError as problem:
        raise UsageError(str(problem)) from None
    if arguments.unsafe_fixes and not settings.checks:
        raise UsageError("--unsafe-fixes needs a check: give --check-with, or set check-with")
    # Only the command line can ask for a fix that changes what a program does.
    is_asked_for = arguments.unsafe_fixes or arguments.check_with
    return settings if is_asked_for else settings._replace(checks=())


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
                {key: getattr(each, key) for key in _RECORD_KEYS}
                | {"fix": each.fix and each.fix.sort}
                for each in report.findings
            ],
            unread=[{"file": str(path), "reason": why} for path, why in report.unread.items()],
            unparsed=[{"file": str(path), "lines": at} for path, at in report.unparsed.items()],
        )
    elif arguments.diff:
        for change in report.changes:
            _print_patch(change)
        _print_summary(report, "would be applied")
    else:
        for each in report.findings:
            mark = f" [{each.fix.sort} fix]" if each.fix else ""
            line = f"{each.file}:{each.line}:{each.column}: {each.rule} {each.message}{mark}"
            print(inert(line).replace("\n", r"\n"))
        _print_summary(report, "applied")


def _print_patch(change: "Change") -> None:
    """As bytes, so that `git apply` and `patch -p1` take it whatever the file's encoding."""
    name = os.fsencode(os.path.relpath(change.path)) + b"\t"
    before, after = (io.BytesIO(each).readlines() for each in (change.before, change.after))
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name)
    ending = b"\n\\ No newline at end of file\n"
    patch = b"".join(each if each.endswith(b"\n") else each + ending for each in lines)
    if sys.stdout.isatty():
        print(inert(patch.decode(errors="replace").replace("\r\n", "\n")), end="")
    else:
        sys.stdout.buffer.write(patch)


def _print_summary(report: "Report", done: str) -> None:
    made = [fix for each in report.changes for fix in each.fixes]
    fixes = made or [each.fix for each in report.findings if each.fix]
    parts = [f"{counted(len(report.findings), 'finding')} in {counted(report.files, 'file')}"]
    if fixes:  # one run's are all of one sort
        noun = "fix" if len(fixes) == 1 else "fixes"
        parts.append(f"{len(fixes):,} {fixes[0].sort} {noun} {done if made else 'for --fix'}")
    counts = {
        "in the baseline": report.accepted,
        "not read": len(report.unread),
        "read only in part": len(report.unparsed),
    }
    parts += [f"{n:,} {what}" for what, n in counts.items() if n]
    sys.stdout.flush()
    print(", ".join(parts) + ".", file=sys.stderr)


def _notes_on_fixes(report: "Report", settings: "Settings") -> Iterator[str]:
    needs = {fix.needs for each in report.changes for fix in each.fixes} - {""}
    if needs - {"enforce"}:
        yield f"fixed C and C++ files build with enforce's headers: add -I{get_include()}"
    if "enforce" in needs:
        yield "fixed Python files import enforce: add gpu-enforce to the project's dependencies"
    if settings.checks and report.findings and not report.changes:
        yield from _why_nothing_was_fixed(report, settings)


def _why_nothing_was_fixed(report: "Report", settings: "Settings") -> Iterator[str]:
    from enforce._lint.cpp.checks import ABORT, THROW

    suffixes = {Path(each.file).suffix.lower() for each in report.findings}
    for name in dict.fromkeys(each.name for each in settings.checks):
        why = "it goes only where the function can safely be left early"
        if name == THROW and suffixes == {".c"}:
            why = f"it is for C++, so in C use {ABORT}"
        elif name == THROW and suffixes & {".c", ".h"}:
            why += f", and in no file that may be C, where {ABORT} works"
        elif name not in (THROW, ABORT, "enforce.check"):
            why += ", in a file that has it. Each of its definitions must run the call exactly once"
        yield f"nothing was fixed with {name}: {why}"
