"""Merging what several processes or wrappers saw, once for each place and within bounds."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Entry = dict[str, Any]

MOST_ENTRIES = 512  # in each list

_LISTS = ("failed_calls", "launches", "allocations")
_DETAILS = ("stale_errors", "libraries", "injections", "unseen")
_SUMMED = ("count", "bytes", "fired")
_OF_THE_FIRST = ("time", "pid")


def merged(records: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The keys that a verdict gains, from each wrapper's watch.json."""
    whole = tidied(
        {key: [e for each in records for e in each.get(key, [])] for key in _LISTS + _DETAILS}
    )
    return {key: whole[key] for key in _LISTS} | {"watch": {key: whole[key] for key in _DETAILS}}


def tidied(record: dict[str, Any]) -> dict[str, Any]:
    """What matters most comes first in each list, and is what stays."""
    lists = {
        "failed_calls": sorted(
            _combined(sorted(record["failed_calls"], key=lambda each: each["time"])),
            key=lambda each: each["routine"] is not None,
        ),
        "stale_errors": sorted(record["stale_errors"], key=lambda each: -each["read_by"]["time"]),
        "launches": record["launches"],
        "allocations": sorted(_combined(record["allocations"]), key=lambda each: -each["bytes"]),
    }
    cuts = [
        f"The report holds only {MOST_ENTRIES} entries of {key}."
        for key, entries in lists.items()
        if len(entries) > MOST_ENTRIES
    ]
    return {key: entries[:MOST_ENTRIES] for key, entries in lists.items()} | {
        "libraries": sorted(set(record["libraries"])),
        "injections": _combined(record["injections"]),
        "unseen": list(dict.fromkeys([*record["unseen"], *cuts])),
    }


def _combined(entries: Iterable[Entry]) -> list[Entry]:
    """Places that differ only beyond a short stack are one, as are the processes of one rank."""
    found: dict[str, Entry] = {}
    for entry in entries:
        key = json.dumps([v for name, v in entry.items() if name not in _SUMMED + _OF_THE_FIRST])
        if key in found:
            found[key] |= {name: found[key][name] + entry[name] for name in entry.keys() & _SUMMED}
        else:
            found[key] = dict(entry)
    return list(found.values())
