"""Telling this job's evidence from another's, in a folder of logs and in the kernel's log."""

import os
import re
from contextlib import suppress

from enforce._diagnose.evidence import Evidence
from enforce._diagnose.findings import Fate, Finding
from enforce._diagnose.sightings import Certainty, Sighting
from enforce._logs.clock import DAY, Moment
from enforce._logs.paths import Input
from enforce._logs.records import Writer
from enforce._logs.writers import writer_of_file
from enforce._match.causes import Cause
from enforce._match.precedence import Precedence

_JOB_NUMBER = re.compile(r"(?:\bslurm[-_]|\.[oe])(\d{2,12})(?!\d)[^/]*$")
_LONGER_THAN_ANY_ZONE = DAY + 4 * 3600
# A fault may be this much older than the ending, since peers wait before they give up.
_LONGEST_WAIT = 2 * 3600
_LONGEST_DELAY = 600
_PID = re.compile(r"\b(?:pid=|process )(\d{1,9})\b")


def among(files: dict[Input, Evidence]) -> dict[Input, str]:
    """Those that were found in a folder, and are of an earlier job than the last. Each with why."""
    jobs = {each: told for each, told in files.items() if told.is_a_jobs}
    numbers = {each: int(n[1]) for each in jobs if (n := _JOB_NUMBER.search(each.path))}
    newest = max(numbers.values(), default=0)
    others = {
        each: f"it is of job {n}, and not {newest}" for each, n in numbers.items() if n < newest
    }
    whole = [each for each, told in jobs.items() if each not in others and _tells_all(told)]
    changed = {each: _changed(each) for each in jobs}
    last = max(whole, key=lambda each: (jobs[each].last_time or (0,), changed[each]), default=None)
    for each, told in jobs.items() if last else ():
        assert last
        gap = changed[last] - changed[each] if changed[each] else 0
        if told.last_time and (end := jobs[last].last_time):
            gap = end.seconds_after(told.last_time, same_clock=False)
        # The logs of one job's ranks may end days apart.
        is_a_part = writer_of_file(each.path) != Writer() or told.report_files
        if gap > _LONGER_THAN_ANY_ZONE and not is_a_part:
            others.setdefault(each, f"it ended {gap / DAY:.0f} days before {last.path}")
    return {each: why for each, why in others.items() if not each.is_named}


def mixed_with(files: dict[Input, Evidence]) -> dict[Input, str]:
    """A wrapper's copies of a log file to which others may have written. Each with why."""
    signs = {path: sign for told in files.values() for path, sign in told.shared_logs.items()}
    return {each: signs[each.path] for each in files if each.path in signs}


def _tells_all(log: Evidence) -> bool:
    """A log of time-outs alone needs another to explain it, however old that one seems."""
    standing = [each.first for each in log.tally if each.fate is Fate.stands]
    if not standing:
        return log.has_worked or log.has_finished or bool(log.recorded)
    return bool(log.recorded) or any(
        each.precedence >= Precedence.VAGUE or each.meaning.cause is Cause.stopped
        for each in standing
    )


def _changed(source: Input) -> float:
    with suppress(OSError, ValueError):
        return os.stat(source.path).st_mtime  # noqa: PTH116
    return 0


def weigh(fault: Finding, live: list[Finding], job: Evidence) -> None:
    """Settles what a line of the kernel's log has to do with the job. `live` is in order."""
    line, ending = fault.first, live[0].first if live else None
    end = (ending and ending.record.time) or job.last_time
    seen_on = (each.first.host or each.first.record.writer.host for each in live)
    hosts = set(filter(None, (*job.hosts.values(), *job.failed_hosts, *seen_on)))
    gap = _gap(fault, end)
    pids = job.pids | {each.first.record.writer.pid for each in live}
    is_ours = (named := _PID.search(line.record.text)) is not None and int(named[1]) in pids
    # With no stamp of any clock, it is no dump of the kernel's log, but the job's own last word.
    is_in_its_output = line.record.file in {ending and ending.record.file, *job.report_files}
    is_ours |= is_in_its_output and line.record.message == line.record.text
    is_there = line.host is None or _short(line.host) in map(_short, hosts)
    is_then = gap is not None and -_LONGEST_WAIT <= gap <= _LONGEST_DELAY
    is_long_apart = gap is not None and abs(gap) > _LONGER_THAN_ANY_ZONE
    if ending is None:
        is_anothers = job.is_a_jobs and not (is_there and is_then)
    else:
        is_elsewhere = not is_there and bool(hosts) and ending.precedence > Precedence.WAITING
        is_anothers = is_long_apart or is_elsewhere or not _could_lead_to(line, ending)
    if is_anothers:
        fault.fate = Fate.another_jobs
    elif ending and is_there and (is_ours or is_then):
        line.certainty = Certainty.stated


def _could_lead_to(fault: Sighting, ending: Sighting) -> bool:
    if ending.precedence in (Precedence.SIGNALLED, Precedence.STOPPED):
        return False
    if ending.meaning.cause is fault.meaning.cause and ending.precedence >= fault.precedence:
        return True
    if fault.meaning.cause is Cause.host_out_of_memory:
        return ending.precedence <= Precedence.KILLED or ending.precedence is Precedence.VAGUE
    # A card that is gone shows as a fault, a failed call or a missing device, and never as a bug.
    is_a_gpus = ending.meaning.cause is Cause.gpu_error and ending.meaning.kind != "out_of_memory"
    return (
        is_a_gpus or ending.precedence < Precedence.VAGUE or ending.certainty is Certainty.inferred
    )


def _gap(fault: Finding, end: Moment | None) -> float | None:
    times = filter(None, (fault.first.record.time, fault.last.time))
    gaps = [each.seconds_after(end, same_clock=False) for each in times] if end else []
    return min(gaps, key=abs, default=None)


def _short(host: str) -> str:
    return host if host[0].isdigit() else host.partition(".")[0].lower()
