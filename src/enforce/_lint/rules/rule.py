"""What a rule is."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Hit
from enforce._lint.python.module import Module


class Example(NamedTuple):
    """A function `run`, before and after a mend by hand. The tests lint both, and run them."""

    suffix: str
    wrong: str
    right: str


class Rule(NamedTuple):
    name: str
    summary: str
    reason: str
    examples: tuple[Example, ...]
    find_in_cpp: Callable[[Unit], Iterable[Hit]] = lambda unit: ()
    find_in_python: Callable[[Module], Iterable[Hit]] = lambda module: ()
    fails_the_run: bool = True
