"""What a rule finds, and how that can be fixed."""

from typing import NamedTuple

from enforce._lint.source import Edit


class NamedCheck(NamedTuple):
    """A macro or function that `--check-with` names."""

    name: str
    library: str | None = None  # the only one whose statuses it is for


class Fix(NamedTuple):
    edits: tuple[Edit, ...]
    is_safe: bool  # it prints a failure, and changes nothing else
    needs: str = ""  # a header or a module of ours

    @property
    def sort(self) -> str:
        return "safe" if self.is_safe else "unsafe"


class Hit(NamedTuple):
    """What a rule says of a stretch of a file."""

    start: int
    end: int
    message: str
    function: str = ""
    fix: Fix | None = None


class Finding(NamedTuple):
    rule: str
    fails_the_run: bool
    file: str
    line: int
    column: int
    message: str
    code: str  # with no white space, so that a baseline knows it after a reformatting
    function: str
    fix: Fix | None
