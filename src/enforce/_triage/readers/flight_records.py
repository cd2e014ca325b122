"""The dumps of PyTorch's flight recorder: which collectives one rank began, and finished."""

import math
import re
from typing import Any

from enforce._classify.causes import Cause, Standing
from enforce._triage.events import Event, Failure, Footing, Line, Writer
from enforce._triage.evidence import Collective, Evidence
from enforce._triage.inputs.paths import UnreadableError
from enforce._triage.ranks import as_rank, bits_of

_RANK_IN_NAME = re.compile(r"(\d+)(?:\.[a-z]\w{0,7}){0,3}$")
_SAME_SIZE_ON_EVERY_RANK = ("all_reduce", "broadcast")
_UNFINISHED = Failure(
    "unfinished collective",
    Cause.hang,
    Standing.SYMPTOM,
    "The flight records show collectives that never finished.",
)


def read_flight_record(dump: Any, path: str, position: int) -> Evidence:
    if not isinstance(dump, dict) or not dump.keys() & {"entries", "pg_config"}:
        raise UnreadableError("this pickle is not a dump of PyTorch's flight recorder")
    name = _RANK_IN_NAME.search(path.rpartition("/")[2])
    rank = as_rank(name and name[1])
    if rank is None:
        raise UnreadableError("a flight record's name must end in its rank, as trace_3 does")
    try:
        return _evidence(dump, rank, Line("", Writer(rank), path, 0, position))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise UnreadableError("this flight record has a form that is not known") from None


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _evidence(dump: dict[str, Any], rank: int, line: Line) -> Evidence:
    ours = 1 << rank
    evidence = Evidence(known_ranks=ours, with_flight_record=ours)
    latest: dict[str, dict[str, Any]] = {}
    unfinished: dict[str, dict[str, Any]] = {}
    entries = dump.get("entries") or []
    for entry in entries:
        if not entry.get("is_p2p"):
            group = _text(entry["process_group"][0])
            latest[group] = entry
            if entry.get("state") != "completed" and not entry.get("retired"):
                unfinished.setdefault(group, entry)
    if not entries:
        evidence.with_empty_flight_record = ours
    for group, entry in latest.items():
        evidence.note_reached(group, _number(entry), ours)
        # gloo retires a collective that timed out as it does one that finished.
        evidence.note_last_in(_collective(group, entry), ours)
    for group, entry in unfinished.items():
        collective = _collective(group, entry)
        evidence.note_waiting(collective, ours)
        evidence.awaited |= _members(dump.get("pg_config") or {}, group)
        text = f"{collective.operation} {collective.number} of group {group} did not finish"
        event = Event.of_writer(_UNFINISHED, line._replace(text=text), Footing.PRINTED)
        evidence.tally.add(event)
    return evidence


def _collective(group: str, entry: dict[str, Any]) -> Collective:
    operation = _text(entry["profiling_name"]).rpartition(":")[2]
    size = _size(entry) if operation in _SAME_SIZE_ON_EVERY_RANK else ""
    return Collective(operation, group, _number(entry), size)


def _number(entry: dict[str, Any]) -> int:
    return int(entry["collective_seq_id"] if "collective_seq_id" in entry else entry["seq_id"])


def _size(entry: dict[str, Any]) -> str:
    shapes = entry.get("input_sizes") or [[]]
    return str(math.prod(int(length) for length in shapes[0][:32]))


def _members(groups: dict[str, Any], name: str) -> int:
    # gloo lists its default group under no name.
    config = groups.get(name) or (groups.get("") if name == "0" else None) or {}
    ranks = map(as_rank, re.findall(r"\d+", _text(config.get("ranks", ""))))
    return bits_of(rank for rank in ranks if rank is not None)
