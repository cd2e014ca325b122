"""What each process was to the job, and whether the job went on from its failure."""

from typing import Any

from enforce._run.process_files import Process
from enforce._run.system import HOST

Record = dict[str, Any]  # one of the `processes` of run.json

# How long after a helper's death its parent may notice, or exit with its code.
_NOTICE_SECONDS = 60
_EXIT_SECONDS = 5


def mark_launchers(found: list[tuple[Process, Record]]) -> None:
    """Whatever is above a rank, unless it is in the process group itself, as Lightning's is."""
    by_name = {process.name: (process, record) for process, record in found}
    for process, record in found:
        name = process.parent if record["role"] == "rank" else ""
        while name in by_name:
            above, its_record = by_name.pop(name)
            if (above.record("exception") or above.record("answer")).get("rank") is None:
                its_record.update(role="launcher", rank=None)
            name = above.parent


def mark_vanished(found: list[tuple[Process, Record]]) -> None:
    """A rank that another rank started, as in Lightning, has no launcher to say how it ended."""
    ranks = {process.name for process, record in found if record["role"] == "rank"}
    for process, record in found:
        has_left_nothing = record["role"] == "rank" and not record["time"]
        if has_left_nothing and process.parent in ranks and process.host == HOST:
            record["vanished"] = not process.is_alive_here()


def mark_outlived(found: list[tuple[Process, Record]], end: float, has_exited: bool) -> None:
    """`end` is the job's last sign of life. If it `has_exited`, its code may be a child's."""
    main = [pair for pair in found if pair[1]["role"] in ("main", "rank")]
    newest = {
        (process.host, process.rank): process.started
        for process, _ in sorted(main, key=lambda pair: pair[0].started)
    }
    for process, record in main:
        # As in `python check.py || install; python train.py`, or after a restart.
        ended = max(record["time"] or 0, process.started)
        record["outlived"] = bool(record["time"]) and ended < newest[process.host, process.rank]

    failures = [each for _, each in main if _has_failed(each) and not each["outlived"]]
    first = min(failures, key=lambda each: each["time"], default=None)
    helpers = [each for _, each in found if each["role"] == "helper" and each["time"]]
    raised = [each["time"] for each in helpers if each["exception"]]
    for helper in helpers:
        before = (first["time"] if first else end) - helper["time"]
        if not helper["exception"]:
            helper["outlived"] = before > _NOTICE_SECONDS
        elif first:
            # Programs try things out in a child, so its exception counts only if it is passed up.
            is_passed_up = (first["exception"] or {}).get("type") == "subprocess.CalledProcessError"
            last = max((each for each in raised if each <= first["time"]), default=None)
            helper["outlived"] = not (is_passed_up and helper["time"] == last)
        else:
            helper["outlived"] = not (
                has_exited and before < _EXIT_SECONDS and helper["time"] == max(raised)
            )


def _has_failed(record: Record) -> bool:
    return bool(record["exception"] or record["signal"])
