"""Files that are one document and not a log: notebooks, arrays, pickles and our own verdicts."""

import io
import json
import pickle
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, ClassVar, NoReturn

from enforce._logs.paths import UnreadableError
from enforce._logs.unpacking import Chunks

LARGEST_DOCUMENT = 2**26

_OPENING = rb"(?:\xef\xbb\xbf)?\s*\{\s*"
NOTEBOOK = re.compile(_OPENING + rb'(?:"cells"\s*:\s*\[|.{0,65536}?"nbformat"\s*:\s*\d)', re.DOTALL)
VERDICT = re.compile(_OPENING + rb'"format"\s*:\s*\d+,\s*"root_cause"')
WATCH_RECORD = re.compile(_OPENING + rb'"format"\s*:\s*\d+,\s*"record"\s*:\s*"enforce watch"')
ARRAY = re.compile(rb'(?:\xef\xbb\xbf)?\s*\[\s*(?:\{\s*)?"')
PICKLED_DICT = re.compile(rb"\x80[\x02-\x05](?:\x95.{8})?\}", re.DOTALL)


def whole(chunks: Chunks) -> bytes:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > LARGEST_DOCUMENT:
            raise UnreadableError(
                f"a notebook, record or pickle may have {LARGEST_DOCUMENT // 2**20} MiB at most"
            )
    return bytes(content)


# The unpickler in C sizes a table by a number in the file, so one bad byte can fill the memory.
class _DataUnpickler(pickle._Unpickler):
    dispatch: ClassVar = {
        code: load
        for code, load in pickle._Unpickler.dispatch.items()
        if code != pickle.BYTEARRAY8[0]
    }

    def find_class(self, module: str, name: str) -> NoReturn:
        raise UnreadableError(f"this pickle needs {module}.{name}, and only plain data is loaded")


def unpickled(chunks: Chunks) -> object:
    content = io.BytesIO(whole(chunks))
    try:
        return _DataUnpickler(content).load()
    except UnreadableError:
        raise
    except Exception:  # pickle documents no end to what bad data may raise
        raise UnreadableError("this pickle is damaged or cut short") from None


def array_items(chunks: Chunks) -> Chunks:
    """A line for each item of a log that is one JSON array. Other text is left as it is."""
    content = bytearray()
    while len(content) <= LARGEST_DOCUMENT and (chunk := next(chunks, None)) is not None:
        content += chunk
    try:
        items = json.loads(content)
    except (ValueError, RecursionError):
        return chain([bytes(content)], chunks)
    lines = (item.rstrip("\n") if isinstance(item, str) else json.dumps(item) for item in items)
    return (line.encode(errors="replace") + b"\n" for line in lines)


def notebook_outputs(chunks: Chunks) -> Chunks:
    """What the cells printed and raised, without their source."""
    try:
        for cell in json.loads(whole(chunks))["cells"]:
            for output in cell.get("outputs", ()):
                yield "".join(_texts(output)).rstrip("\n").encode(errors="replace") + b"\n"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableError("this notebook is damaged, or older than format 4") from None


def _texts(output: dict[str, Any]) -> Iterator[str]:
    if output.get("output_type") == "error":
        # Its drawn traceback quotes the source around every frame.
        yield "Traceback (most recent call last):\n"
        yield '  File "<cell>", line 1, in <module>\n'
        yield f"{output['ename']}: {output['evalue']}"
    else:
        yield from output.get("text") or output.get("data", {}).get("text/plain", ())
