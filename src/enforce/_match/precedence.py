"""The one answer to: of two failures, which is the likelier cause of the other?"""

from enum import IntEnum, auto

from enforce._match.causes import Cause, Standing
from enforce._match.matches import Meaning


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
