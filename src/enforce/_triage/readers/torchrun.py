"""The table of failures that torchrun, and accelerate through it, prints as it gives up."""

import re

from enforce._triage import failures
from enforce._triage.clock import Moment, moment_in
from enforce._triage.events import Attribution, Event, Footing, Line
from enforce._triage.evidence import Evidence
from enforce._triage.ranks import as_rank

ROW = re.compile(
    r"Root Cause \(first observed failure\)"
    r"|time +: (?P<time>\d{4}-\d\d-\d\d_[\d:]{8})"
    r"|host {2,6}: (?P<host>\S{1,200})"
    r"|rank +: (?P<rank>\d+) \(local_rank: "
    r"|exitcode +: (?P<code>-?\d{1,10}) \(pid: (?P<pid>\d+)"
    r"|Sending process (?P<closed>\d+) closing signal"
)
WATCH = (
    r"Root Cause \(first observed|time      : |host      : |\(local_rank: |exitcode  : "
    r"| closing signal "
)
_MOST_PIDS = 2**15


class Summary:
    def __init__(self) -> None:
        self._closed: set[str] = set()
        self._is_root = False
        self._forget_entry()

    def _forget_entry(self) -> None:
        self._rank: int | None = None
        self._host: str | None = None
        self._moment: Moment | None = None

    def read(self, line: Line, evidence: Evidence) -> Event | None:
        row = ROW.search(line.text)
        if row is None:
            return None
        if row["closed"]:
            if len(self._closed) >= _MOST_PIDS:
                self._closed.clear()
            self._closed.add(row["closed"])
        elif row["time"]:
            self._moment = moment_in(row["time"])
        elif row["host"]:
            self._host = None if row["host"].startswith("localhost") else row["host"]
        elif row["rank"]:
            self._rank = as_rank(row["rank"])
        elif row["code"]:
            return self._end_entry(line, int(row["code"]), row["pid"], evidence)
        else:
            self._is_root = True
        return None

    def _end_entry(self, line: Line, code: int, pid: str, evidence: Evidence) -> Event | None:
        rank, host, is_root, self._is_root = self._rank, self._host, self._is_root, False
        line = line._replace(time=self._moment)
        self._forget_entry()
        if rank is not None:
            evidence.known_ranks |= 1 << rank
            if host:
                evidence.hosts[rank] = host
        failure = failures.of_exit_code(code)
        was_ended_by_torchrun = failure.signal == "SIGTERM" or (
            failure.signal == "SIGKILL" and pid in self._closed
        )
        if not is_root and (was_ended_by_torchrun or failure.signal is None):
            return None
        attribution = Attribution.FIRST_TO_END if is_root else Attribution.WROTE_THE_LINE
        if rank is None:
            attribution = Attribution.UNKNOWN
        event = Event(failure, line, Footing.PRINTED, rank, attribution, host)
        if is_root and (evidence.first_to_end is None or evidence.first_to_end.is_after(event)):
            evidence.first_to_end = event
        return event
