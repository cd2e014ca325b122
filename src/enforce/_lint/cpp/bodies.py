"""Finding functions' bodies by their braces, which costs far less than parsing them."""

import re

from enforce._lint.source import any_in

_OPENING = re.compile(r"\)\s*+(?:(?:const|noexcept|override)\s*+)*+\{")
_BRACE = re.compile("[{}]")


def end_of_body(code: str, start: int, limit: int) -> int | None:
    """Where the brace is that closes the one before `start`."""
    depth = 1
    for brace in _BRACE.finditer(code, start, limit):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None


def keep_bodies_with(places: list[int], code: str) -> str:
    """The code with blanks for the bodies that hold none of these places, such as kernels'."""
    pieces, done, end = [], 0, 0
    while opening := _OPENING.search(code, end):
        start = opening.end()
        if (closing := end_of_body(code, start, len(code))) is None:
            break
        end = closing
        if not any_in(places, start, end):
            pieces += [code[done:start], " " * (end - start)]
            done = end
    return "".join([*pieces, code[done:]])
