"""Completing the root cause from the rest of the evidence: its rank, its hosts and its kernel."""

import re

from enforce._base.mangling import demangled
from enforce._diagnose import meanings, suspects
from enforce._diagnose.conclusions import Conclusion
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.sightings import Certainty
from enforce._logs.ranks import union
from enforce._logs.records import Form
from enforce._match.causes import Action, Cause, Ends, Standing

_WAITING = (Cause.hang, Cause.network)


def blame_a_process(root: Conclusion, live: list[Conclusion], job: Evidence) -> None:
    """For a failure that began in one process or on one node."""
    first = root.finding.first
    if root.cause is Cause.stopped:
        root.rank = root.host = None
        return
    if root.cause is Cause.collective_mismatch:
        # The rank that reports a mismatch is only one of its two sides.
        found = suspects.mismatch(job.waits, is_deadlock=True)
        _accuse(root, found.ranks if found else [], job)
        return
    is_a_guess = first.rank is None and (first.local_rank is None or job.first_to_end)
    if is_a_guess and (witness := _witness(root, live, job)):
        root.rank, root.host = witness.rank, root.host or witness.host
    root.suspects = [] if root.rank is None else [root.rank]
    if root.cause is Cause.hardware:
        root.host = root.host or _only_host(root, job)
        sure = [each for each in live if each.finding.first.certainty >= first.certainty]
        hosts = [root.host, *(host for each in sure for host in each.hosts)]
        root.hosts = list(dict.fromkeys(filter(None, hosts)))
    elif root.error and first.meaning.standing is Standing.FATAL and job.kernel:
        root.kernel = root.kernel or demangled(job.kernel.name)
        root.device = job.kernel.device if root.device is None else root.device


def _only_host(root: Conclusion, job: Evidence) -> str | None:
    """The one node on which a process failed, or that the whole job ran on."""
    first = root.finding.first
    if first.meaning.ends is Ends.job or (first.is_agreed and len(job.wrappers_hosts) != 1):
        return None
    # Where a peer lost contact, the node that a launcher names may be that peer's.
    has_peers = any(each.first.meaning.cause in _WAITING for each in job.tally)
    if job.failed_hosts and (has_peers or first.record.form is Form.kernels):
        return None
    hosts = job.failed_hosts or job.wrappers_hosts
    host = next(iter(hosts)) if len(hosts) == 1 else None
    return None if host and re.search(r"[\[,]", host) else host  # Slurm lists nodes as n[1-2]


def blame_the_awaited(root: Conclusion, live: list[Conclusion], job: Evidence) -> str:
    """For ranks that only waited. Gives a sentence on whom they waited for."""
    timed_out = union(each.finding.rank_bits for each in live if each.cause is Cause.hang)
    found = suspects.suspicion(job.waits, _waiters(live), is_hang=root.cause is Cause.hang)
    found = found or suspects.came_late(_waiters(live), timed_out)
    _accuse(root, found.ranks if found else [], job)
    if root.cause is Cause.network and job.has_lost_a_rank and not job.first_to_end:
        killed = meanings.of_signal("SIGKILL")
        root.cause, root.action, root.hint = killed.cause, Action.unknown, killed.hint
        root.summary = "A rank vanished, as one does that gets SIGKILL. Its peers then lost it."
        root.finding.first.certainty = Certainty.inferred
    if found is None:
        return "Look for a rank that crashed, hung or fell behind."
    ended = job.first_to_end
    if found.is_mismatch:
        root.cause, root.action = Cause.collective_mismatch, Action.fix
        root.summary = "The ranks were in different collectives."
        root.hint = "Make every rank call the same collectives in the same order."
    elif root.cause is Cause.network and ended and found.ranks == [ended.rank]:
        root.cause, root.action = Cause.unknown, Action.unknown
        root.summary, root.hint = f"{ended.meaning.summary} Its peers then lost it.", None
    return found.reason


def _accuse(root: Conclusion, ranks: list[int], job: Evidence) -> None:
    root.suspects = ranks
    root.rank = ranks[0] if len(ranks) == 1 else None
    root.host, root.device = job.hosts.get(ranks[0]) if len(ranks) == 1 else None, None


def _waiters(live: list[Conclusion]) -> int:
    return union(each.finding.rank_bits for each in live if each.cause in _WAITING)


def _witness(root: Conclusion, live: list[Conclusion], job: Evidence) -> Conclusion | None:
    """Another finding that tells of the same process's end, and knows its rank."""
    meaning = root.finding.first.meaning
    is_a_signal = (meaning.rule or "").startswith("SIG")
    if is_a_signal or meaning.ends is Ends.job or root.finding.first.record.writer.host:
        return None
    if root.cause is Cause.host_out_of_memory and meaning.standing is Standing.FATAL:
        tellers = [each for each in live if each.cause is Cause.killed]
    else:
        kind = meaning.kind
        tellers = [each for each in live if kind and each.finding.first.meaning.kind is kind]
        # Where peers lost contact with no rank shown, the first to exit may be one of them.
        if all(each.finding.rank_bits for each in live if each.cause in _WAITING):
            tellers += [each for each in live if each.finding.first is job.first_to_end]
            tellers += [each for each in live if each.cause in (Cause.unknown, Cause.crash)]
    waiters = _waiters(live)
    known = (each for each in tellers if each.rank is not None and not waiters >> each.rank & 1)
    return next((each for each in known if each is not root), None)
