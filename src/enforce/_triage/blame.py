"""Completing the root cause from the rest of the evidence: its rank, its hosts and its kernel."""

from enforce._classify.causes import Action, Cause, Standing
from enforce._triage import suspects
from enforce._triage.conclusions import Conclusion
from enforce._triage.events import Attribution
from enforce._triage.evidence import Evidence
from enforce._triage.ranks import union
from enforce._triage.readers.kernels import demangled

_WAITING = (Cause.hang, Cause.network)


def blame_a_process(root: Conclusion, live: list[Conclusion], evidence: Evidence) -> None:
    """For a failure that began in one process or on one node."""
    if root.cause is Cause.stopped:
        root.rank = root.host = None
        return
    if root.cause is Cause.collective_mismatch:
        # The rank that reports a mismatch is only one of its two sides.
        found = suspects.mismatch(evidence, is_deadlock=True)
        _accuse(root, found.ranks if found else [], evidence)
        return
    is_guess = root.finding.first.attribution <= Attribution.WITHIN_ITS_NODE
    if is_guess and (witness := _witness(root, live, evidence)):
        root.rank, root.host = witness.rank, root.host or witness.host
    root.suspects = [] if root.rank is None else [root.rank]
    if root.cause is Cause.hardware:
        hosts = [root.host, *(host for each in live for host in each.hosts)]
        root.hosts = list(dict.fromkeys(filter(None, hosts)))
    elif root.error and root.finding.failure.standing is Standing.FATAL and evidence.kernel:
        root.kernel = root.kernel or demangled(evidence.kernel.name)
        root.device = evidence.kernel.device if root.device is None else root.device


def blame_the_awaited(root: Conclusion, live: list[Conclusion], evidence: Evidence) -> str:
    """For ranks that only waited. Gives a sentence on whom they waited for."""
    timed_out = union(each.finding.rank_bits for each in live if each.cause is Cause.hang)
    found = suspects.suspicion(evidence, _waiters(live), is_hang=root.cause is Cause.hang)
    found = found or suspects.came_late(_waiters(live), timed_out)
    _accuse(root, found.ranks if found else [], evidence)
    if found is None:
        return "Look for a rank that crashed, hung or fell behind."
    ended = evidence.first_to_end
    if found.is_mismatch:
        root.cause, root.action = Cause.collective_mismatch, Action.fix
        root.summary = "The ranks were in different collectives."
        root.hint = "Make every rank call the same collectives in the same order."
    elif root.cause is Cause.network and ended and found.ranks == [ended.rank]:
        root.cause, root.action = Cause.unknown, Action.unknown
        root.summary, root.hint = f"{ended.failure.summary} Its peers then lost it.", None
    return found.reason


def _accuse(root: Conclusion, ranks: list[int], evidence: Evidence) -> None:
    root.suspects = ranks
    root.rank = ranks[0] if len(ranks) == 1 else None
    root.host, root.device = evidence.host_of(root.rank), None


def _waiters(live: list[Conclusion]) -> int:
    return union(each.finding.rank_bits for each in live if each.cause in _WAITING)


def _witness(root: Conclusion, live: list[Conclusion], evidence: Evidence) -> Conclusion | None:
    """Another finding that tells of the same process's end, and knows its rank."""
    failure = root.finding.failure
    if root.cause is Cause.hardware or failure.signal:
        return None
    if root.cause is Cause.host_out_of_memory and failure.standing is Standing.FATAL:
        tellers = [each for each in live if each.cause is Cause.killed]
    else:
        tellers = [
            each for each in live if failure.kind and each.finding.failure.kind is failure.kind
        ]
        # Where peers lost contact with no rank shown, the first to exit may be one of them.
        if all(each.finding.rank_bits for each in live if each.cause in _WAITING):
            tellers += [each for each in live if each.finding.first is evidence.first_to_end]
            tellers += [each for each in live if each.cause in (Cause.unknown, Cause.crash)]
    waiters = _waiters(live)
    known = (each for each in tellers if each.rank is not None and not waiters >> each.rank & 1)
    return next(known, None)
