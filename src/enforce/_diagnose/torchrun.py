"""The table of failures that torchrun, and accelerate through it, prints as it gives up."""

from attrs import evolve

from enforce._diagnose import SIGNS, meanings
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.sightings import Sighting, seen_in
from enforce._logs.clock import Moment, moment_in
from enforce._logs.ranks import as_rank
from enforce._logs.records import Record
from enforce._match.causes import Ends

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

    def read(self, record: Record, evidence: Evidence) -> tuple[bool, Sighting | None]:
        """Whether it is a row of the table, and the ending that it completes."""
        row = SIGNS["torchrun_row"].search(record.text)
        if row is None:
            return False, None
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
            return True, self._end_entry(record, int(row["code"]), row["pid"], evidence)
        else:
            self._is_root = True
        return True, None

    def _end_entry(
        self, record: Record, code: int, pid: str, evidence: Evidence
    ) -> Sighting | None:
        rank, host, is_root, self._is_root = self._rank, self._host, self._is_root, False
        record = evolve(record, given_time=self._moment)
        self._forget_entry()
        if rank is not None:
            evidence.waits.known_ranks |= 1 << rank
            if host:
                evidence.hosts[rank] = host
        meaning = meanings.of_exit_code(code)._replace(ends=Ends.job)
        was_ended_by_torchrun = meaning.rule == "SIGTERM" or (
            meaning.rule == "SIGKILL" and pid in self._closed
        )
        if not is_root and (was_ended_by_torchrun or meaning.rule is None):
            return None
        ending = evolve(seen_in(record, meaning), rank=rank, host=host)
        if is_root:
            evidence.note_ending(ending)
        return ending
