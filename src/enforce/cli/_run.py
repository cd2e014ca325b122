"""Running a job, and saying why it failed."""

import os
import stat
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from enforce._base.caller import cannot_run
from enforce._base.log import best_effort
from enforce._run.folder import Folder
from enforce._run.job import in_background
from enforce._run.options import Options
from enforce._run.signals import INTERRUPTS, Inheritance, become, die_of
from enforce._run.system import leave_no_core_file
from enforce._run.verdict import reach_verdict
from enforce._run.wrapper import Wrapper
from enforce.cli._output import UsageError, complain, read_seconds

if TYPE_CHECKING:
    from enforce._verdict import Verdict
    from enforce._watch.plan import Injection

_PRINTING_SECONDS = 10.0


def run(arguments: Namespace) -> int:
    command = arguments.job[1:] if arguments.job[:1] == ["--"] else arguments.job
    if not command or not command[0]:
        raise UsageError("name a command to run, as in: enforce run -- python train.py")
    if arguments.report == "":
        raise UsageError("--report needs a folder, and was given an empty name")
    if arguments.job_id == "":
        raise UsageError("--job-id needs a name, and was given an empty one")
    codes = dict(map(_exit_code, arguments.exit))
    hang_after = (
        None if arguments.hang_after is None else read_seconds("--hang-after", arguments.hang_after)
    )
    _check_rules(arguments.rules)
    injections = _injections(arguments.inject) if arguments.watch or arguments.inject else None

    root = Path(arguments.report).expanduser() if arguments.report else None
    options = Options(
        command,
        root,
        arguments.job_id,
        hang_after,
        arguments.name_kernel,
        arguments.rules,
        injections,
    )
    inheritance = Inheritance()
    try:
        wrapper = Wrapper(inheritance, options)
    except Exception as failure:
        complain(f"the job runs unwatched, since its output cannot be passed on: {failure}")
        try:
            become(command, inheritance)
        except OSError as problem:
            message, code = cannot_run(command, problem)
            complain(message)
            return code
    folder = wrapper.run()
    status = wrapper.status
    if wrapper.leaves_a_report:
        _say(wrapper, [*filter(None, [wrapper.job.start_error]), *wrapper.problems])
        if folder is None and injections is not None:
            _say(wrapper, ["with no report, nothing is known of the job's GPU calls"])
        action = _action(wrapper, folder, arguments.rules)
        status = codes.get(action, status) if wrapper.has_failed else status
    wrapper.close()
    if status < 0:
        leave_no_core_file()  # it would replace the job's
        status = die_of(-status)
    if wrapper.leaves_a_report:
        os._exit(status)  # Python would exit with 120 if our words could not be written
    return status


def _exit_code(text: str) -> tuple[str, int]:
    from enforce._match.causes import Action

    name, _, code = (part.strip() for part in text.partition("="))
    action = name.lower().replace("-", "_")
    if action not in list(Action):
        raise UsageError(f"--exit {text}: the action must be one of {', '.join(Action)}")
    if not code.isdecimal() or len(code) > 3 or int(code) > 255:
        raise UsageError(f"--exit {text}: give a code from 0 to 255, as in {action}=93")
    return action, int(code)


def _injections(texts: list[str]) -> list["Injection"]:
    from enforce._watch.plan import read_injections

    try:
        return read_injections(texts)
    except ValueError as problem:
        raise UsageError(f"--inject {problem}") from None


def _check_rules(paths: list[str]) -> None:
    """Now, and not when the job has failed hours later."""
    if paths or os.environ.get("ENFORCE_RULES"):
        from enforce._match.rule_files import RuleError, load_rules

        try:
            load_rules(paths)
        except RuleError as problem:
            raise UsageError(str(problem)) from None


def _say(wrapper: Wrapper, messages: list[str]) -> None:
    """Our stderr may be closed, full, or never read."""

    def say() -> None:
        # The job may have added to this file under its name, and so past our place in it.
        with suppress(OSError):
            if stat.S_ISREG(os.fstat(2).st_mode):
                os.lseek(2, 0, os.SEEK_END)
        follows_a_key = -wrapper.status in INTERRUPTS and os.isatty(2)  # shown as ^C or ^\
        if wrapper.is_stderr_mid_line or follows_a_key:
            print(file=sys.stderr)
        for message in messages:
            complain(message)

    if sys.stderr:
        thread = in_background("printing", say)
        wrapper.job.wait_until(lambda: not thread.is_alive(), _PRINTING_SECONDS)


def _action(wrapper: Wrapper, folder: Folder | None, rule_files: list[str]) -> str:
    if folder is None or wrapper.job.is_interrupted:
        return "unknown"

    def show(verdict: "Verdict", place: Path) -> None:
        from enforce.cli import _triage

        if sys.stderr:
            ending = "failed" if wrapper.has_failed else "has ended"
            complain(f"the job {ending}, and its report is in {place}")
            _triage.show(verdict, file=sys.stderr)
            sys.stderr.flush()

    with best_effort("reaching a verdict"):
        if action := reach_verdict(wrapper.job, folder, rule_files, show):
            return action
    _say(wrapper, [f"no verdict was reached: try `enforce triage {folder.root}`"])
    return "unknown"
