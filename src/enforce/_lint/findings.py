"""What a rule is, and what it finds."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from enforce._lint.source import Edit

if TYPE_CHECKING:
    from enforce._lint.cpp.unit import Unit
    from enforce._lint.python.module import Module


class Hit(NamedTuple):
    """What a rule says of a stretch of a file."""

    start: int
    end: int
    message: str
    function: str = ""
    edits: tuple[Edit, ...] = ()  # none where no fix is safe


class Example(NamedTuple):
    suffix: str
    wrong: str
    right: str


class Rule(NamedTuple):
    name: str
    summary: str
    examples: tuple[Example, ...]
    find_in_cpp: Callable[["Unit"], Iterable[Hit]] = lambda unit: ()
    find_in_python: Callable[["Module"], Iterable[Hit]] = lambda module: ()
    fails_the_run: bool = True


class Finding(NamedTuple):
    rule: Rule
    file: str
    line: int
    column: int
    message: str
    code: str  # with no white space, so that a baseline knows it after a reformatting
    function: str
    edits: tuple[Edit, ...]
