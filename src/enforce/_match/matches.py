"""What a line reports, and which of several reports to believe."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from types import MappingProxyType
from typing import NamedTuple

from enforce._base.taxonomy import FATAL, Kind, Recovery
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import Error, Fields, GpuError, amend, compose
from enforce._match.causes import WAITING, Action, Cause, Ends, Standing, cause_of, standing, weight

# What a line's numbers decide. Lines of one shape for which this is equal report the same.
Probe = Callable[[str], object]

_MOST_DIGITS = 9


class Directness(IntEnum):
    NUMBER = 0
    WORDING = 1
    DESCRIPTION = 2
    NAME = 3
    OWN_MESSAGE = 4
    USERS_RULE = 5


class Basis(IntEnum):
    mention = 0  # the words occur, which is never a failure by itself
    wording = 1  # an emitter's own form of a failure
    status = 2  # a typed code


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


def meaning_of_status(cls: type[GpuError]) -> Meaning:
    return meaning_of(compose(cls))


class Match(NamedTuple):
    meaning: Meaning
    directness: Directness
    groups: Mapping[str, str] = MappingProxyType({})
    basis: Basis = Basis.wording

    @property
    def is_own_message(self) -> bool:
        return self.directness is Directness.OWN_MESSAGE

    @property
    def is_by_a_users_rule(self) -> bool:
        return self.directness is Directness.USERS_RULE

    @property
    def rank(self) -> int | None:
        return _number(self.groups.get("rank"))

    @property
    def device(self) -> int | None:
        return _number(self.groups.get("device"))

    @property
    def host(self) -> str | None:
        return self.groups.get("host")

    @property
    def kernel(self) -> str | None:
        return self.groups.get("kernel")

    def weight(self) -> tuple[int, int, bool, int]:
        meaning = self.meaning
        trusted = self.directness if self.directness >= Directness.OWN_MESSAGE else 0
        # Of one process's symptoms, the status that is spelled out says the most, be it a wait.
        likelihood = weight(meaning.standing, None if meaning.kind in WAITING else meaning.kind)
        return trusted, likelihood, meaning.code is not None, self.directness

    def error(self) -> Error | None:
        """A new error, or None if the failure is not one of ours."""
        meaning = self.meaning
        if meaning.kind is None or meaning.recovery is None:
            return None
        error = _plain_error(meaning, meaning.kind)
        is_own = self.directness is Directness.OWN_MESSAGE
        summary = self.groups["summary"] if is_own else meaning.summary or error.summary
        wanted = Fields(summary=summary, hint=meaning.hint, recovery=meaning.recovery)
        wanted |= Fields(status_name=meaning.status_name, code=meaning.code)
        wanted |= Fields(rank=self.rank, host=self.host, device=self.device, kernel=self.kernel)
        amend(error, **{name: new for name, new in wanted.items() if new != getattr(error, name)})  # type: ignore[arg-type]
        return error


class Clue(NamedTuple):
    position: int
    report: Match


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


def platform_of(report: Match) -> str | None:
    library = LIBRARIES.get(report.meaning.library or "")
    return library and library.facts.platform


def best(reports: Sequence[Match]) -> Match | None:
    """The likeliest cause among the reports of one process, and of equals the first."""
    if any(each.directness is Directness.NAME and platform_of(each) == "HIP" for each in reports):
        # Builds for ROCm say "CUDA error" too, and then name HIP's status.
        reports = [
            each
            for each in reports
            if each.directness >= Directness.NAME or each.meaning.library != "cuda"
        ]
    return max(reports, key=Match.weight, default=None)
