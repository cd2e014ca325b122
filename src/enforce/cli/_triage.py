"""Running a triage, and showing what it found."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from enforce._diagnose.diagnosis import Diagnosis, diagnose
from enforce._diagnose.evidence import Outcome
from enforce._diagnose.logs import Logs
from enforce._logs.paths import STANDARD_INPUT
from enforce._match.rule_files import RuleError
from enforce._verdict import Verdict, verdict_on
from enforce._verdict.many_jobs import Overview, jobs_in
from enforce._verdict.text import blocks
from enforce.cli._output import Exit, Page, UsageError, complain, print_json

# Of many jobs, the first of these that any has is the command's.
_EXITS = (Exit.FOUND, Exit.BAD_INPUT, Exit.CUT_OFF, Exit.FINE)


def run(arguments: Namespace) -> Exit:
    paths = arguments.paths or [STANDARD_INPUT]
    if arguments.each and STANDARD_INPUT in paths:
        raise UsageError("--each needs a folder of jobs, or their files")
    if STANDARD_INPUT in paths and sys.stdin is None:
        raise UsageError("standard input is closed: name a log or a folder")
    if not arguments.paths and sys.stdin.isatty():
        raise UsageError("name a log or a folder, or pipe a log in")
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=arguments.encoding)
    except LookupError:
        raise UsageError(f"{arguments.encoding!r} is not a text encoding") from None
    try:
        logs = Logs(arguments.rules)
    except RuleError as problem:
        raise UsageError(str(problem)) from None
    return (_each if arguments.each else _one)(paths, logs, arguments)


def _one(paths: list[str], logs: Logs, arguments: Namespace) -> Exit:
    with _progress_bar(counts_jobs=False) as advance:
        verdict = verdict_on(diagnose(paths, logs, encoding=arguments.encoding, on_read=advance))
    _name_the_unread(verdict.diagnosis)
    if arguments.json:
        print_json(**verdict.to_dict())
    else:
        show(verdict)
    return _exit(verdict.diagnosis)


def _each(paths: list[str], logs: Logs, arguments: Namespace) -> Exit:
    jobs, overview, exits = jobs_in(paths), Overview(), set()
    lacks_a_named_path = False
    with _progress_bar(counts_jobs=True) as advance:
        for name, files in jobs.items():
            verdict = verdict_on(diagnosis := diagnose(files, logs, encoding=arguments.encoding))
            _name_the_unread(diagnosis)
            if arguments.json:
                print(json.dumps(verdict.to_dict() | {"job": name}))
            overview.add(diagnosis)
            exits.add(Exit.FOUND if diagnosis.root else _exit(diagnosis))
            lacks_a_named_path |= any(each.path in paths for each in diagnosis.unread)
            advance(1, len(jobs))
    page = Page()
    for block in () if arguments.json else overview.blocks():
        page.block(*block)
    return Exit.BAD_INPUT if lacks_a_named_path else next(each for each in _EXITS if each in exits)


def _name_the_unread(diagnosis: Diagnosis) -> None:
    for unread, reason in diagnosis.unread.items():
        complain(f"cannot read {unread.path}: {reason}")


def _exit(diagnosis: Diagnosis) -> Exit:
    if any(unread.is_named or not diagnosis.root for unread in diagnosis.unread):
        return Exit.BAD_INPUT
    if diagnosis.outcome is Outcome.cut_off:
        return Exit.CUT_OFF
    return Exit.FOUND if diagnosis.root else Exit.FINE


def show(verdict: Verdict, file: TextIO | None = None) -> None:
    page = Page(file)
    for block in blocks(verdict):
        page.block(*block)


@contextmanager
def _progress_bar(*, counts_jobs: bool) -> Iterator[Callable[[int, int], None]]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda size, total: None
        return
    from rich import progress
    from rich.console import Console

    count = progress.MofNCompleteColumn() if counts_jobs else progress.DownloadColumn()
    columns = ("Reading", progress.BarColumn(), count, progress.TimeRemainingColumn())
    console, shares_it = Console(stderr=True), sys.stdout.isatty()
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=shares_it
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda size, total: bar.update(task, advance=size, total=total or None)
