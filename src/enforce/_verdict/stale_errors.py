"""Blaming a stale error on the call that made it, and not on the check that came across it."""

from enforce._base.taxonomy import Recovery
from enforce._catalog.lookup import error_for_code
from enforce._diagnose.conclusions import Conclusion
from enforce._errors import Location
from enforce._match.causes import Action
from enforce._watch.stored import SOURCE_LINE, Entry, own_frames


def blame_a_dropped_call(root: Conclusion, watched: Entry) -> str | None:
    """Gives the reason, if the root cause was such an error."""
    fitting = (each for each in watched["watch"]["stale_errors"] if _is_told_by(each, root))
    stale = next((each for each in fitting if _was_the_last(each, watched["failed_calls"])), None)
    if stale is None:
        return None
    call, reader = stale["call"], stale["read_by"]
    root.error = error_for_code(
        stale["library"], stale["code"], call=call, recovery=Recovery.fix_call
    )
    root.summary = f"{call} failed with {stale['status_name']}, and the error was left behind."
    root.hint = f"Check the status of {call}. To go on after it, clear it with {reader['call']}."
    root.action, root.location = Action.fix, _own_line(stale["stack"])
    root.rank = stale["rank"] if root.rank is None else root.rank
    innocent = _own_line(reader["stack"])
    where = f" at {innocent}" if innocent else ""
    return f"It came back from {reader['call']}{where}, after work that had not failed."


def _is_told_by(stale: Entry, root: Conclusion) -> bool:
    status = root.error.to_dict() if root.error else None
    pid = root.finding.first.record.writer.pid
    return (
        status is not None
        and (status["library"], status["code"]) == (stale["library"], stale["code"])
        and pid in (None, stale["pid"])
        and (None in (root.rank, stale["rank"]) or root.rank == stale["rank"])
    )


def _was_the_last(stale: Entry, failed_calls: list[Entry]) -> bool:
    """A program may clear a stale error on purpose, and later meet a real one like it."""
    return not any(
        each["last_time"] > stale["read_by"]["last_time"]
        for each in failed_calls
        if all(each[key] == stale[key] for key in ("host", "rank", "code"))
        and each["routine"] in (None, "last_error")
    )


def _own_line(stack: list[str]) -> Location | None:
    lines = filter(None, map(SOURCE_LINE.fullmatch, own_frames(stack)))
    return next((Location(each[1], int(each[2]), each[3]) for each in lines), None)
