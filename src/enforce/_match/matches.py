"""What a line reports."""

import re
from collections.abc import Callable, Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from enforce._base.state import Basis as Basis
from enforce._base.taxonomy import FATAL, Kind, Recovery
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.registry import table
from enforce._errors import Error, Fields, GpuError, amend, compose, title
from enforce._match.causes import Action, Cause, Ends, Standing, cause_of, standing

# What a line's numbers decide. Lines of one shape for which this is equal report the same.
Probe = Callable[[str], object]

_MOST_DIGITS = 9


class Sign(Enum):
    """What a failure is known by."""

    number = auto()
    rule = auto()
    description = auto()
    status_name = auto()
    own_message = auto()
    users_rule = auto()


class Meaning(NamedTuple):
    """What all repeats of a failure share. It has a kind if it is one of our errors."""

    cause: Cause
    standing: Standing
    summary: str | None = None
    hint: str | None = None
    kind: Kind | None = None
    recovery: Recovery | None = None
    library: str | None = None
    status_name: str | None = None
    code: int | None = None
    action: Action | None = None
    rule: str | None = None
    ends: Ends | None = None

    @property
    def fatal(self) -> bool:
        return self.recovery in FATAL


def meaning_of(error: Error) -> Meaning:
    return Meaning(
        *(cause_of(error), standing(error), error.summary, error.hint, error.kind),
        *(error.recovery, error.library, error.status_name, error.code),
    )


class Match(NamedTuple):
    meaning: Meaning
    sign: Sign
    groups: Mapping[str, str] = MappingProxyType({})
    basis: Basis = Basis.wording
    is_talk: bool = False  # a mention that is surely about something else
    one_of: tuple[type[GpuError], ...] = ()  # where several fit. The meaning is the first's.

    @property
    def is_own_message(self) -> bool:
        return self.sign is Sign.own_message

    @property
    def is_by_a_users_rule(self) -> bool:
        return self.sign is Sign.users_rule

    @property
    def rank(self) -> int | None:
        return _number(self.groups.get("rank"))

    @property
    def device(self) -> int | None:
        return _number(self.groups.get("device"))

    @property
    def kernel(self) -> str | None:
        return self.groups.get("kernel")

    def error(self) -> Error | None:
        """A new error, or None if the failure is not one of ours."""
        meaning = self.meaning
        if meaning.kind is None or meaning.recovery is None:
            return None
        error = _plain_error(meaning, meaning.kind)
        summary = self.groups["summary"] if self.is_own_message else meaning.summary
        wanted = Fields(summary=summary or error.summary, hint=meaning.hint)
        wanted |= Fields(status_name=meaning.status_name, code=meaning.code)
        wanted |= Fields(recovery=meaning.recovery, host=self.groups.get("host"))
        wanted |= Fields(rank=self.rank, device=self.device, kernel=self.kernel)
        if names := ", ".join(title(compose(cls)) for cls in self.one_of):
            wanted["detail"] = f"The text does not tell which, so it is one of these: {names}."
        amend(error, **{name: new for name, new in wanted.items() if new != getattr(error, name)})  # type: ignore[arg-type]
        return error


class Clue(NamedTuple):
    start: int
    end: int
    match: Match
    groups: re.Match[str] | None = None


def _plain_error(meaning: Meaning, kind: Kind) -> Error:
    if meaning.library is None:
        return error_of_kind(kind)
    if cls := table(meaning.library).by_name.get((meaning.status_name or "").lower()):
        return compose(cls)
    if meaning.code is not None:
        return error_for_code(meaning.library, meaning.code)
    return error_of_kind(kind, meaning.library)


def _number(digits: str | None) -> int | None:
    return int(digits) if digits and digits.isdecimal() and len(digits) <= _MOST_DIGITS else None
