"""Running a triage, and showing what it found."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from enforce._base.message import ADVICE
from enforce._errors import headline
from enforce._triage.files import STANDARD_INPUT, Log, UnreadableError, find_logs, read_blocks
from enforce._triage.findings import Finding
from enforce._triage.ranks import spell_ranks
from enforce._triage.root_cause import by_likelihood, explain_choice
from enforce._triage.scan import Scan
from enforce.cli._output import Exit, Page, UsageError, complain, counted, print_json

_MOST_SHOWN = 10


def run(arguments: Namespace) -> Exit:
    if not arguments.paths and sys.stdin.isatty():
        raise UsageError("name a log or a folder, or pipe a log in")
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=arguments.encoding)
    except LookupError:
        raise UsageError(f"{arguments.encoding!r} is not a text encoding") from None

    unread: dict[Log, str] = {}
    logs = find_logs(arguments.paths or [STANDARD_INPUT], unread.__setitem__)
    scan = Scan()
    with _progress_bar(logs) as on_read:
        for log in logs:
            try:
                scan.read(log.path, read_blocks(log, arguments.encoding, on_read))
            except UnreadableError as problem:
                unread[log] = str(problem)
    for log, reason in unread.items():
        complain(f"cannot read {log.path}: {reason}")

    findings = by_likelihood(list(scan.findings.values()))
    root = findings[0] if findings and not findings[0].was_recovered else None
    why = explain_choice(findings) if root else None
    if arguments.json:
        print_json(
            root_cause=root and _record(root),
            reason=why,
            findings=list(map(_record, findings)),
            unread=[{"file": log.path, "reason": reason} for log, reason in unread.items()],
        )
    else:
        _show(findings, why, sum(log not in unread for log in logs), len(unread))
    if any(log.is_named or not root for log in unread):
        return Exit.BAD_INPUT
    return Exit.FOUND if root else Exit.FINE


@contextmanager
def _progress_bar(logs: list[Log]) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda size: None
        return
    total = 0
    for log in logs:
        with suppress(OSError):
            total += os.stat(0 if log.path == STANDARD_INPUT else log.path).st_size  # noqa: PTH116
    columns = ("Reading", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=total or None)
        yield lambda size: progress.advance(task, size)


def _record(finding: Finding) -> dict[str, Any]:
    first = finding.first
    return first.error.to_dict() | {
        "rank": first.rank,
        "file": first.file,
        "line": first.line,
        "text": first.text,
        "count": finding.count,
        "ranks": finding.ranks,
        "recovered": finding.was_recovered,
    }


def _place(finding: Finding) -> str:
    first = finding.first
    file = "standard input" if first.file == STANDARD_INPUT else first.file
    return f"{file}:{first.line}" + ("" if first.rank is None else f", rank {first.rank}")


def _spread(finding: Finding) -> str:
    lines, ranks = counted(finding.count, "line"), finding.ranks
    return f"{lines} from {counted(len(ranks), 'rank')} ({spell_ranks(ranks)})" if ranks else lines


def _headline(finding: Finding) -> str:
    return headline(finding.first.error)


def _show(findings: list[Finding], why: str | None, read: int, unread: int) -> None:
    page = Page()
    if why:
        root, *findings = findings
        error = root.first.error
        rows = [
            ("first", _place(root)),
            ("text", root.first.text),
            ("call", error.call),
            ("at", error.location),
            ("seen", _spread(root)),
            ("why", why),
            ("recovery", ADVICE[error.recovery]),
            ("hint", error.hint),
        ]
        page.block(f"Root cause: {_headline(root)}", rows, "red")
    elif unread and read:
        page.block(f"Not conclusive: {unread:,} of {read + unread:,} inputs could not be read.")
    elif not unread:
        kind = "that was not recovered from " if findings else ""
        page.block(f"No GPU failure {kind}in {counted(read, 'log')}.", style="green")
    for finding in findings[:_MOST_SHOWN]:
        label = "Recovered from" if finding.was_recovered else "Also"
        rows = [("first", _place(finding)), ("seen", _spread(finding))]
        page.block(f"{label}: {_headline(finding)}", rows)
    if findings[_MOST_SHOWN:]:
        page.block(f"--json lists {len(findings) - _MOST_SHOWN} more.")
