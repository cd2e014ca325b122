"""The table of failures that torchrun, and accelerate through it, prints as it gives up."""

from attrs import evolve

from enforce._diagnose import SIGNS, meanings
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.sightings import Sighting, seen_in
from enforce._logs.ranks import as_rank
from enforce._logs.records import Record
from enforce._match.causes import Ends

_MOST_PIDS = 2**15


class Summary:
    def __init__(self) -> None:
        self._closed: set[str] = set()
        self._entry: dict[str, str] = {}  # the rows of one failure, so far

    def read(self, record: Record, evidence: Evidence) -> tuple[bool, Sighting | None]:
        """Whether it is a row of the table, and the ending that it completes."""
        row = SIGNS["torchrun_row"].search(record.text)
        if row is None:
            return False, None
        self._entry |= {name: value for name, value in row.groupdict().items() if value}
        if row["closed"] and len(self._closed) < _MOST_PIDS:
            self._closed.add(row["closed"])
        return True, self._end_entry(record, evidence) if row["code"] else None

    def _end_entry(self, record: Record, evidence: Evidence) -> Sighting | None:
        entry, self._entry = self._entry, {}
        rank, is_root = as_rank(entry.get("rank")), "root" in entry
        host = None if entry.get("host", "localhost").startswith("localhost") else entry["host"]
        record = evolve(record, given_time=entry.get("time"))
        if rank is not None:
            evidence.waits.known_ranks |= 1 << rank
            if host:
                evidence.hosts[rank] = host
        meaning = meanings.of_exit_code(int(entry["code"]))._replace(ends=Ends.job)
        was_ended_by_torchrun = meaning.rule == "SIGTERM" or (
            meaning.rule == "SIGKILL" and entry["pid"] in self._closed
        )
        if not is_root and (was_ended_by_torchrun or meaning.rule is None):
            return None
        ending = evolve(seen_in(record, meaning), rank=rank, host=host)
        if is_root:
            evidence.note_ending(ending)
        return ending
