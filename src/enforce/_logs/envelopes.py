"""The lines inside a line: a JSON record's strings, escaped line ends, and lines glued together."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from enforce._logs.clock import Moment, from_epoch
from enforce._logs.forms import ROW
from enforce._logs.ranks import as_rank
from enforce._logs.records import Level, Writer
from enforce._logs.text import as_plain

LONGEST_JSON = 2**18
# journald writes a message with a control code as a list of bytes, where no rule can see it.
WATCH = r'"MESSAGE" ?: ?\['

_JSON_START = re.compile(r'\{\s*"')
_PREFIX_REACH = 300
_DECODER = json.JSONDecoder(strict=False)
_RANK_KEYS = ("global_rank", "rank")
_HOST_KEYS = ("_HOSTNAME", "hostname", "host", "node_name")
_TIME_KEYS = ("__REALTIME_TIMESTAMP", "time", "timestamp", "@timestamp", "asctime", "ts")
_LEVEL_KEYS = ("level", "levelname", "severity")
_LEVELS = {
    **dict.fromkeys(("deb", "inf"), Level.info),
    "war": Level.warning,
    **dict.fromkeys(("err", "cri", "fat"), Level.error),
}
_MESSAGE_KEY = re.compile(r"(?i)message|msg|^log|^text|^line|event|err|exc|trace|std|record")
_ABOUT_THE_RECORD = frozenset({*_RANK_KEYS, *_HOST_KEYS, *_TIME_KEYS, *_LEVEL_KEYS, "stream"})

_HAS_ESCAPED_LINE_END = re.compile(r"""\\n(?:[\sA-Z"'\[\\]|$)|#012""")
_ESCAPED_LINE_END = re.compile(r"(?:\\r)?\\{1,2}n|(?:#015)?#012")
_RANK_MARK = re.compile(r"(?:\[default\d+\]: ?)?\[rank\d+\]:|\[default\d+\]:")


class Envelope(NamedTuple):
    lines: list[str]
    prefix: str = ""  # its marks hold for every line
    rank: int | None = None
    host: str | None = None
    time: Moment | str | None = None
    level: Level | None = None

    def writer(self, outer: Writer) -> Writer:
        rank = outer.rank if self.rank is None else self.rank
        return outer._replace(rank=rank, host=self.host or outer.host)


def may_be_an_envelope(text: str) -> bool:
    """The same for all lines of one shape."""
    return bool(
        _JSON_START.search(text, 0, _PREFIX_REACH)
        or "\\n" in text
        or "#0" in text
        or len(_RANK_MARK.findall(text)) > 1
        or ROW.search(text)
    )


def opened(text: str) -> Envelope | None:
    return _json_record(text) or _escaped(text) or _glued(text) or _flattened(text)


def _json_record(text: str) -> Envelope | None:
    start = _JSON_START.search(text, 0, _PREFIX_REACH)
    if start is None or len(text) > LONGEST_JSON:
        return None
    prefix = text[: start.start()]
    try:
        record, end = _DECODER.raw_decode(text, start.start())
        strings = "\n".join(_strings(record))
    except (ValueError, RecursionError):
        return None
    level = _first(record, _LEVEL_KEYS)
    host, time = _first(record, _HOST_KEYS), _first(record, _TIME_KEYS)
    lines = as_plain(strings.encode(errors="replace").decode()).splitlines()
    return Envelope(
        # A record may also be the tail of an ordinary line, as a server's answer is.
        [*filter(str.strip, [prefix]), *lines, *filter(str.strip, [text[end:]])],
        prefix,
        as_rank(_first(record, _RANK_KEYS)),
        host[:_PREFIX_REACH] if isinstance(host, str) else None,
        time if isinstance(time, str) and ":" in time else from_epoch(time),
        _LEVELS.get(level[:3].lower()) if isinstance(level, str) else None,
    )


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> object:
    for key in keys:
        if key in record:
            return record[key]
    return None


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value.removesuffix("\n")
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        if "MESSAGE" in value:  # journald's other fields hold the whole command line
            message = value["MESSAGE"]
            is_bytes = isinstance(message, list) and all(type(each) is int for each in message)
            yield from _strings(bytes(message).decode(errors="replace") if is_bytes else message)
        elif "format" in value and "kind" in value and "message" in value:
            yield from _strings(value["message"])  # our own record, whose hint names other errors
        else:
            for key, item in value.items():
                if key in ("reason", "OOMKilled"):  # a container's status needs its key
                    yield f"{key}: {item}"
                elif key not in _ABOUT_THE_RECORD:
                    # The key tells a prompt or a setting from what the program has to say.
                    label = "" if _MESSAGE_KEY.search(key) else f"{key}: "
                    yield from (each if "\n" in each else label + each for each in _strings(item))


def _escaped(text: str) -> Envelope | None:
    if not _HAS_ESCAPED_LINE_END.search(text):
        return None
    lines = _ESCAPED_LINE_END.split(text.replace('\\"', '"'))
    return Envelope(lines, lines[0])


def _glued(text: str) -> Envelope | None:
    starts = [mark.start() for mark in _RANK_MARK.finditer(text)][1:]
    if not starts:
        return None
    return Envelope([text[a:b] for a, b in zip([0, *starts], [*starts, None], strict=True)])


def _flattened(text: str) -> Envelope | None:
    """Our own message, with spaces where its lines ended."""
    starts = [row.start() for row in ROW.finditer(text)]
    if not starts or "): " not in text[: starts[0]]:
        return None
    lines = [text[a:b].rstrip() for a, b in zip([0, *starts], [*starts, None], strict=True)]
    return Envelope(lines, lines[0])
