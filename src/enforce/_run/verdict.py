"""Asking triage in a process of its own, so that no fault in it can change how we end."""

import json
import mmap
import os
import signal
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from enforce._base.log import best_effort
from enforce._run import system
from enforce._run.folder import Folder
from enforce._run.job import Job

if TYPE_CHECKING:
    from enforce._verdict import Verdict

Show = Callable[["Verdict", Path], None]

TERMINATION_LOG = Path("/dev/termination-log")
VERDICT_SECONDS = 60.0

_TERMINATION_LOG_SIZE = 4096


def reach_verdict(job: Job, folder: Folder, rule_files: Sequence[str], show: Show) -> str | None:
    """Writes the verdict and has it shown. Gives its action, or None if there is no verdict."""
    answer = mmap.mmap(-1, mmap.PAGESIZE)  # which the child shares
    pid = os.fork()
    if pid == 0:
        try:
            system.die_with_parent()
            with best_effort("reaching a verdict"):
                _reach(folder, rule_files, show, answer)
        finally:
            os._exit(0)
    if not job.wait_until(lambda: system.has_ended(pid), VERDICT_SECONDS):
        system.send(pid, signal.SIGKILL)
    return answer.read().rstrip(b"\0").decode() or None


def tell_of_a_bad_card(verdict: "Verdict", place: Path) -> None:
    from enforce._verdict.text import as_text

    heading = f"enforce: the job ended well, but a card failed on the way. Its report is in {place}"
    os.write(2, f"{heading}\n{as_text(verdict)}\n".encode(errors="replace"))


def _reach(folder: Folder, rule_files: Sequence[str], show: Show, answer: mmap.mmap) -> None:
    from enforce._diagnose.diagnosis import diagnose
    from enforce._diagnose.logs import Logs
    from enforce._verdict import verdict_on
    from enforce._verdict.text import as_text

    verdict = verdict_on(diagnose(folder.inputs(), Logs(rule_files)))
    answer.write(str(verdict.diagnosis.action or "unknown").encode())
    place = folder.own
    with best_effort("writing the verdict"):
        place = folder.write_verdict(json.dumps(verdict.to_dict(), indent=2).encode() + b"\n")
    with best_effort("writing the termination log"):
        if verdict.diagnosis.outcome != "finished" and TERMINATION_LOG.is_file():
            start = as_text(verdict).encode(errors="replace")[:_TERMINATION_LOG_SIZE]
            TERMINATION_LOG.write_bytes(start.decode(errors="ignore").encode())
    show(verdict, place)
