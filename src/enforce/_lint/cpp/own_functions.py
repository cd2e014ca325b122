"""A project's own functions that return a vendor's status, and leave it to their callers."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from enforce._lint.cpp.bodies import end_of_body
from enforce._lint.cpp.lexer import lex
from enforce._lint.files import read
from enforce._lint.functions import status_type_names
from enforce._lint.source import Source, UnreadableError

# A function with any of these in its name or body may deal with a failure itself.
_HANDLES = re.compile(
    r"(?i:check|chk|assert|verify|print|log|warn)|\b(exit|abort|throw|cerr|cout)\b"
)
_ONLY_SUCCEEDS = re.compile(r"\w*(Success|SUCCESS|success)")
_AFTER_THE_TYPE = r"\s+(\w+)\s*\(([^(){};]*)\)\s*([;{])"
_LONGEST_BODY = 20_000


def _declarations(code: str) -> Iterator[re.Match[str]]:
    # A search for each plain text is several times as fast as one for any of them.
    for status in status_type_names():
        yield from re.finditer(rf"{status}(?<!\w{status}){_AFTER_THE_TYPE}", code)


def _declared_in(code: str) -> list[tuple[str, bool]]:
    """Each function that returns a status, and whether its caller surely has to look."""
    found = []
    for match in _declarations(code):
        name, parameters, mark = match.groups()
        is_wrapper = bool(_HANDLES.search(name)) or any(
            s in parameters for s in status_type_names()
        )
        if mark == "{":
            start = match.end()
            body = code[start : end_of_body(code, start, start + _LONGEST_BODY) or start]
            returned = re.findall(r"\breturn\s+(\w+)", body)
            is_wrapper |= bool(_HANDLES.search(body)) or all(
                map(_ONLY_SUCCEEDS.fullmatch, returned)
            )
        found.append((name, not is_wrapper))
    return found


@lru_cache(maxsize=256)
def _declared_in_header(data: bytes) -> list[tuple[str, bool]]:
    return _declared_in(lex(data, Source(data).start).code)


def own_functions(code: str, headers: Iterable[Path]) -> set[str]:
    declared = _declared_in(code)
    for path in headers:
        with suppress(UnreadableError):  # most are elsewhere, on the build's include path
            declared += _declared_in_header(read(path))
    return {name for name, _ in declared} - {name for name, is_plain in declared if not is_plain}
