"""Running a triage, and showing what it found."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from enforce._classify.rule_files import RuleError
from enforce._triage import Verdict, triage
from enforce._triage.inputs.paths import STANDARD_INPUT
from enforce._triage.outcome import Outcome
from enforce._triage.report import blocks
from enforce.cli._output import Exit, Page, UsageError, complain, print_json


def run(arguments: Namespace) -> Exit:
    paths = arguments.paths or [STANDARD_INPUT]
    if STANDARD_INPUT in paths and sys.stdin is None:
        raise UsageError("standard input is closed: name a log or a folder")
    if not arguments.paths and sys.stdin.isatty():
        raise UsageError("name a log or a folder, or pipe a log in")
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=arguments.encoding)
    except LookupError:
        raise UsageError(f"{arguments.encoding!r} is not a text encoding") from None
    try:
        with _progress_bar() as on_read:
            verdict = triage(
                paths, rule_files=arguments.rules, encoding=arguments.encoding, on_read=on_read
            )
    except RuleError as problem:
        raise UsageError(str(problem)) from None

    for unread, reason in verdict.unread.items():
        complain(f"cannot read {unread.path}: {reason}")
    if arguments.json:
        print_json(**verdict.to_dict())
    else:
        show(verdict)
    if any(unread.is_named or not verdict.root for unread in verdict.unread):
        return Exit.BAD_INPUT
    if verdict.outcome is Outcome.cut_off:
        return Exit.CUT_OFF
    return Exit.FOUND if verdict.root else Exit.FINE


def show(verdict: Verdict, file: TextIO | None = None) -> None:
    page = Page(file)
    for block in blocks(verdict):
        page.block(*block)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda size, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    columns = ("Reading", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=None)
        yield lambda size, total: progress.update(task, advance=size, total=total or None)
