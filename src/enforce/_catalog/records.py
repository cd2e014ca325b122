"""Reading the records that `Error.to_dict` writes, which also come from C++ and other ranks."""

from collections.abc import Mapping
from typing import Any

from enforce._base.memory import memory_from
from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import (
    RECORD_FORMAT,
    Error,
    Fields,
    Location,
    compose,
    keep_message,
    set_follows,
)

_PLAIN_FIELDS = (
    *("status_name", "hint", "call", "detail", "attempts", "backtrace"),
    *("host", "pid", "time", "kernel"),
)


def from_record(record: Mapping[str, Any]) -> Error:
    """The error that a record describes. A missing, empty or zero field is unknown,
    but for `rank` and `device`.
    """
    if record["format"] != RECORD_FORMAT:
        raise ValueError(f"record format {record['format']!r} needs a newer release of enforce")
    error = _from_fields(record)
    set_follows(error, record.get("follows") or None)
    # An adopted error's message is its framework's, and cannot be made again from the fields.
    if (message := record.get("message")) and message != str(error):
        keep_message(error, message)
    return error


def _from_fields(record: Mapping[str, Any]) -> Error:
    kind, library = Kind(record["kind"]), record.get("library") or None
    plain: Any = {name: record.get(name) or None for name in _PLAIN_FIELDS}
    # 0 is a failure in some libraries, where it has a name.
    code = record.get("code") if record.get("code") or record.get("status_name") else None
    fields: Fields = plain | Fields(
        code=code,
        recovery=Recovery(record["recovery"]),
        summary=record["summary"],
        location=Location(**record["location"]) if record.get("location") else None,
        labels=tuple(record.get("labels") or ()),
        rank=record.get("rank"),
        device=record.get("device"),
        memory=memory_from(record.get("memory")),
    )
    if library is None or library not in LIBRARIES:
        return error_of_kind(kind, **fields | Fields(library=library))
    if code is not None:
        # The writer may have been built on a release that numbered the status otherwise.
        named = table(library).by_name.get((record.get("status_name") or "").lower())
        if named and named.kind is kind and named.code in LIBRARIES[library].facts.renumbered_codes:
            return compose(named, **fields)
        error = error_for_code(library, code, **fields)
        # The writer's catalog may be newer than ours.
        if error.kind is kind:
            return error
    return error_of_kind(kind, library, **fields)
