"""The dumps of PyTorch's flight recorder: which collectives one rank began, and finished."""

import math
import re
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from enforce._diagnose.evidence import Evidence
from enforce._diagnose.sightings import seen_in
from enforce._diagnose.waits import Collective, note
from enforce._logs.paths import UnreadableError
from enforce._logs.ranks import as_rank, bits_of
from enforce._logs.records import Record, Writer
from enforce._match.causes import Cause, Standing
from enforce._match.matches import Meaning

Entry = dict[str, Any]

_OTHER_END = re.compile(r"\d(?:->|<-)(\d{1,9})$")  # by its number in the group
_RANK_IN_NAME = re.compile(r"(\d+)(?:\.[a-z]\w{0,7}){0,3}$")
_SAME_SIZE_ON_EVERY_RANK = ("all_reduce", "broadcast")
_UNFINISHED = Meaning(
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
        return _evidence(dump, rank, Record("", Writer(rank), path, 0, position))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise UnreadableError("this flight record has a form that is not known") from None


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _evidence(dump: dict[str, Any], rank: int, place: Record) -> Evidence:
    ours = 1 << rank
    evidence = Evidence(is_a_jobs=True)
    waits = evidence.waits
    waits.known_ranks = waits.with_flight_record = ours
    latest: dict[str, Entry] = {}
    unfinished: dict[str, Entry] = {}
    entries, groups = dump.get("entries") or [], dump.get("pg_config") or {}
    for group, parts in _operations(entries):
        first, last = parts[0], parts[-1]
        has_finished = last.get("state") == "completed" or last.get("retired")
        if not first.get("is_p2p"):
            latest[group] = first
            if not has_finished:
                unfinished.setdefault(group, first)
        elif not has_finished:
            waits.other_ends |= _other_ends(parts, _members(groups, group))
            if not waits.in_message:
                _add_unfinished(evidence, place, f"a send or a receive of group {group}")
            waits.in_message = ours
    if not entries:
        waits.with_empty_flight_record = ours
    for group, entry in latest.items():
        note(waits.reached, (group, _number(entry)), ours)
        # gloo retires a collective that timed out as it does one that finished.
        note(waits.last_in, _collective(group, entry), ours)
    for group, entry in unfinished.items():
        collective = _collective(group, entry)
        waits.note_waiting(collective, ours)
        waits.awaited |= bits_of(_members(groups, group))
        _add_unfinished(
            evidence, place, f"{collective.operation} {collective.number} of group {group}"
        )
    return evidence


def _operations(entries: list[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    """Each with its group, and its entries.

    A batch has an entry for each of its parts, which never finishes, and then one for the whole,
    which does not say whether they were messages. All of them have the same numbers.
    """
    batches: dict[tuple[str, int, object, object], list[Entry]] = {}
    for entry in entries:
        # A group that is made again has the same name, and another pg_id.
        name, number = _text(entry["process_group"][0]), _number(entry)
        key = name, number, entry.get("p2p_seq_id"), entry.get("pg_id")
        batches.setdefault(key, []).append(entry)
    for index, ((group, *_), parts) in enumerate(batches.items()):
        # The recorder may have forgotten the parts of its oldest batch.
        if index or parts[0]["profiling_name"] != "nccl:coalesced":
            yield group, parts


def _add_unfinished(evidence: Evidence, place: Record, what: str) -> None:
    evidence.tally.add(seen_in(evolve(place, text=f"{what} did not finish"), _UNFINISHED))


def _other_ends(parts: list[Entry], members: list[int]) -> int:
    found = (_OTHER_END.search(_text(each["profiling_name"])) for each in parts)
    places = (int(each[1]) for each in found if each)
    return bits_of(members[place] for place in places if place < len(members))


def _collective(group: str, entry: Entry) -> Collective:
    operation = _text(entry["profiling_name"]).rpartition(":")[2]
    size = _size(entry) if operation in _SAME_SIZE_ON_EVERY_RANK else ""
    return Collective(operation, group, _number(entry), size)


def _number(entry: Entry) -> int:
    return int(entry["collective_seq_id"] if "collective_seq_id" in entry else entry["seq_id"])


def _size(entry: Entry) -> str:
    shapes = entry.get("input_sizes") or [[]]
    return str(math.prod(int(length) for length in shapes[0][:32]))


def _members(groups: dict[str, Any], name: str) -> list[int]:
    # gloo lists its default group under no name.
    config = groups.get(name) or (groups.get("") if name == "0" else None) or {}
    ranks = map(as_rank, re.findall(r"\d+", _text(config.get("ranks", ""))))
    return [rank for rank in ranks if rank is not None]
