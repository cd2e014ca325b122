"""Reading the records that `Error.to_dict` writes, which also come from C++ and other ranks."""

from collections.abc import Mapping
from typing import Any

from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.libraries import LIBRARIES
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._errors import RECORD_FORMAT, Error, Location

_PLAIN_FIELDS = ("status_name", "code", "hint", "call", "detail", "attempts", "backtrace")


def from_record(record: Mapping[str, Any]) -> Error:
    """The error that a record describes. A missing, empty or zero field is unknown."""
    if record["format"] != RECORD_FORMAT:
        raise ValueError(f"record format {record['format']!r} needs a newer release of enforce")
    error = _from_fields(record)
    # An adopted error's message is its framework's, and cannot be made again from the fields.
    if (message := record.get("message")) and message != str(error):
        error.args, error._composed = (message,), False
    return error


def _from_fields(record: Mapping[str, Any]) -> Error:
    kind, library = Kind(record["kind"]), record.get("library") or None
    fields = {name: record.get(name) or None for name in _PLAIN_FIELDS} | {
        "recovery": Recovery(record["recovery"]),
        "summary": record["summary"],
        "location": Location(**record["location"]) if record.get("location") else None,
        "labels": tuple(record.get("labels") or ()),
        "rank": record.get("rank"),
        "_follows": record.get("follows") or None,
    }
    if library not in LIBRARIES:
        return error_of_kind(kind, library=library, **fields)
    if record.get("code"):
        error = error_for_code(library, record["code"], **fields)
        # The writer's catalog may be newer than ours.
        if error.kind is kind:
            return error
    return error_of_kind(kind, library, **fields)
