"""Showing users' objects as text, whatever their size and whatever their methods raise."""

import reprlib
from collections.abc import Callable

_LONGEST_VALUE = 200

_short = reprlib.Repr()
_short.maxstring = _short.maxother = _short.maxlong = _LONGEST_VALUE
_short.maxlevel = 3


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "..."


def show_value(value: object) -> str:
    try:
        return shorten(" ".join(map(str.strip, _short.repr(value).splitlines())), _LONGEST_VALUE)
    except Exception:
        return f"<unprintable {type(value).__name__}>"


def text_of(value: object) -> str:
    try:
        if isinstance(value, bytes | bytearray):
            return value.decode(errors="replace").rstrip("\0 \r\n")
        return str(value)
    except Exception:
        return f"<unprintable {type(value).__name__}>"


def text_from(source: Callable[[], object]) -> str | None:
    """What a user's function has to say about a failure. Its own failure hides nothing."""
    try:
        value = source()
    except Exception as failure:
        return f"<not available: {type(failure).__name__}: {text_of(failure)}>"
    return None if value is None else text_of(value).rstrip("\0 \r\n")
