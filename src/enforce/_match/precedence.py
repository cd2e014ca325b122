"""The one answer to: of two failures, which is the likelier cause of the other?"""

from collections.abc import Sequence
from enum import IntEnum, auto

from enforce._match.causes import Cause, Standing
from enforce._match.matches import Match, Meaning, Sign


class Precedence(IntEnum):
    SAYS_ONLY_THAT_IT_FAILED = auto()  # an exit code, or a launcher's word
    LOST_PEER = auto()
    SIGNALLED = auto()  # told to stop, with no reason given
    STOPPED = auto()
    WAITING = auto()  # a time-out, or a failed transfer
    KILLED = auto()
    ABORTED = auto()
    CRASHED = auto()
    VAGUE = auto()  # says that something else failed, and not what
    GPU_SYMPTOM = auto()  # a status that usually follows from another
    CAUSE = auto()
    LOST_CONTEXT = auto()
    HARDWARE = auto()


_OF_STOPS = {
    Standing.WRAPPER: Precedence.SAYS_ONLY_THAT_IT_FAILED,
    Standing.SYMPTOM: Precedence.SIGNALLED,
}
_OF_CAUSES = {
    Cause.hardware: Precedence.HARDWARE,
    Cause.unknown: Precedence.SAYS_ONLY_THAT_IT_FAILED,
    Cause.killed: Precedence.KILLED,
}


def precedence(meaning: Meaning) -> Precedence:
    cause, standing = meaning.cause, meaning.standing
    if cause in _OF_CAUSES:
        return _OF_CAUSES[cause]
    if cause is Cause.stopped:
        return _OF_STOPS.get(standing, Precedence.STOPPED)
    if cause in (Cause.hang, Cause.network):
        is_peers = meaning.kind is None or meaning.status_name == "ncclRemoteError"
        is_lost = cause is Cause.network and is_peers and standing < Standing.CAUSE
        return Precedence.LOST_PEER if is_lost else Precedence.WAITING
    if standing is Standing.FATAL and meaning.kind:
        return Precedence.LOST_CONTEXT
    if standing >= Standing.CAUSE:
        return Precedence.CAUSE
    if cause is Cause.crash:
        return Precedence.ABORTED if standing is Standing.WRAPPER else Precedence.CRASHED
    is_a_symptom = meaning.kind and standing is Standing.SYMPTOM
    return Precedence.GPU_SYMPTOM if is_a_symptom else Precedence.VAGUE


def within_one_report(meaning: Meaning) -> tuple[bool, Precedence]:
    """A wrapper that is reported with another failure wraps that one, and all waits are alike."""
    order = precedence(meaning)
    is_a_wait = meaning.kind and order is Precedence.LOST_PEER
    return meaning.standing is not Standing.WRAPPER, Precedence.WAITING if is_a_wait else order


def best(matches: Sequence[Match]) -> Match | None:
    """The likeliest cause in one line or message. Of equals the most exact, and then the first."""
    said = [each.meaning for each in matches if each.sign in (Sign.status_name, Sign.description)]
    if any(each.standing is not Standing.WRAPPER for each in said):
        # Numbers have changed between releases, so one counts only where no more is said.
        matches = [each for each in matches if each.sign is not Sign.number]
    return max(matches, key=_order, default=None)


def _order(match: Match) -> tuple[object, ...]:
    exactness = match.meaning.code is not None, match.sign is Sign.status_name, not match.one_of
    return match.is_by_a_users_rule, match.basis, within_one_report(match.meaning), exactness
