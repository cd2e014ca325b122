"""The records of watched calls that wrappers leave, merged so that each place is told once."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from enforce._catalog.registry import LIBRARIES
from enforce._logs.paths import UnreadableError

Entry = dict[str, Any]

SOURCE_LINE = re.compile(r"(.+):(\d{1,9}) in (.+)")
MOST_ENTRIES = 512  # in each list

_FORMAT = 1
_IN_A_PACKAGE = re.compile(r"/(?:site|dist)-packages/|/include/c\+\+/")
_LISTS = ("failed_calls", "launches", "allocations")
_DETAILS = ("stale_errors", "libraries", "injections", "unseen")
_MERGED: dict[str, Callable[[Iterable[Any]], Any]] = {
    "count": sum,
    "bytes": sum,
    "fired": sum,
    "time": min,
    "last_time": max,
    "pid": min,
}

# What each list must hold. A dict stands for one with these keys, and a list for any number.
_NUMBER, _OR_NONE = (int, float), type(None)
_PLACE: Entry = {"stack": [str], "rank": (int, _OR_NONE), "host": str, "pid": int}
_FAILURE = _PLACE | {"call": str, "library": str, "code": int, "status_name": (str, _OR_NONE)}
_FAILURE |= {"injected": bool, "time": _NUMBER, "last_time": _NUMBER}
_SHAPES = {
    "failed_calls": [_FAILURE | {"count": int, "routine": (str, _OR_NONE)}],
    "stale_errors": [_FAILURE | {"read_by": {"call": str, "last_time": _NUMBER, "stack": [str]}}],
    "launches": [_PLACE | {"kernel": (str, _OR_NONE), "stream": int}],
    "allocations": [_PLACE | {"call": str, "bytes": int, "count": int, "when": str}],
    "libraries": [str],
    "injections": [{"injection": str, "fired": int}],
    "unseen": [str],
}


def read_watch_record(content: bytes) -> Entry:
    with suppress(ValueError, TypeError, RecursionError):
        record = json.loads(content)
        if record["format"] > _FORMAT:
            raise UnreadableError("a newer release of enforce wrote this record")
        lists = {key: record.get(key, []) for key in _SHAPES}
        if _fits(lists, _SHAPES) and all(
            each["library"] in LIBRARIES for each in lists["failed_calls"] + lists["stale_errors"]
        ):
            return lists
    raise UnreadableError("this record of watched calls is damaged or cut short")


def _fits(value: object, shape: Any) -> bool:
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(_fits(value.get(k, ...), shape[k]) for k in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
    return isinstance(value, shape)


def own_frames(stack: list[str]) -> list[str]:
    """Those that have a line of the program's own source, or else all."""
    own = [each for each in stack if SOURCE_LINE.fullmatch(each) and not _IN_A_PACKAGE.search(each)]
    return own or stack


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
        "stale_errors": sorted(
            record["stale_errors"], key=lambda each: -each["read_by"]["last_time"]
        ),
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
        key = json.dumps([v for name, v in entry.items() if name not in _MERGED])
        if key in found:
            both = found[key], entry
            found[key] |= {k: how(e[k] for e in both) for k, how in _MERGED.items() if k in entry}
        else:
            found[key] = dict(entry)
    return list(found.values())
