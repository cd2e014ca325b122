"""What to do about a failure, and what to look at. Each action needs its own evidence."""

from enforce._base.memory import Process
from enforce._base.message import NEVER_FITS_HINT, OTHERS_HINT
from enforce._base.taxonomy import Kind, Recovery
from enforce._diagnose import SIGNS
from enforce._diagnose.evidence import Evidence
from enforce._diagnose.findings import Fate, identity_of
from enforce._diagnose.sightings import Certainty, Sighting
from enforce._frameworks.stated_memory import is_mostly_own, memory_in, request_in, would_help
from enforce._logs.records import Form
from enforce._match.causes import Action, Cause
from enforce._match.precedence import Precedence

# A job that has made this many collectives is past its start.
_MANY_COLLECTIVES = 50
_FIRST_COLLECTIVES = range(3)
_ASSERTS = ("cudaErrorAssert", "CUDA_ERROR_ASSERT", "hipErrorAssert")
# The machine may be at fault, or what a container has brought to it.
_MAY_BE_THE_MACHINES = (802, 803, 999)


def action_for(failure: Sighting, job: Evidence) -> Action:
    meaning = failure.meaning
    cause, is_sure = meaning.cause, failure.certainty >= Certainty.stated
    if job.may_lack_the_cause_of(failure):
        return Action.unknown
    if meaning.action is not None and (is_sure or meaning.action is not Action.replace_node):
        return meaning.action
    if cause is Cause.hardware:
        return Action.replace_node if is_sure else Action.unknown
    if meaning.kind is Kind.busy:
        return Action.requeue
    if _other_holders(failure, job) or _says_others_hold_the_card(failure, job):
        # In a job of many ranks, one that chose the wrong card is as likely as a stranger.
        has_ranks = failure.rank is not None or job.waits.known_ranks.bit_count() > 1
        return Action.unknown if has_ranks else Action.requeue
    if cause is Cause.host_out_of_memory or meaning.kind is Kind.out_of_memory:
        return Action.resize
    if cause in (Cause.exception, Cause.setup, Cause.collective_mismatch):
        return Action.fix
    if cause is Cause.stopped:  # a scheduler's reason that is left by now is a time limit
        can_go_on = failure.precedence is Precedence.STOPPED and _has_worked(job)
        return Action.requeue if can_go_on and not job.is_work_done else Action.unknown
    if cause in (Cause.unknown, Cause.killed, Cause.storage):
        return Action.unknown
    if _ended_an_earlier_attempt(failure, job):
        return Action.fix
    if cause in (Cause.hang, Cause.network):
        return _after_waiting(failure, job)
    return _after_a_gpu_error(failure, job) if cause is Cause.gpu_error else Action.unknown


def _has_worked(job: Evidence) -> bool:
    return job.has_worked or (job.waits.furthest_collective() or 0) >= _MANY_COLLECTIVES


def _ended_an_earlier_attempt(failure: Sighting, job: Evidence) -> bool:
    earlier = [identity_of(each.first) for each in job.tally if each.fate is Fate.earlier_attempt]
    meaning = failure.meaning
    was_requeued = (meaning.cause, meaning.kind, meaning.code) in job.earlier_causes
    is_a_repeat = was_requeued or identity_of(failure) in earlier
    return is_a_repeat and failure.record.form is not Form.kernels


def _after_waiting(failure: Sighting, job: Evidence) -> Action:
    if SIGNS["nothing_to_reach"].search(text := failure.record.text):
        is_misconfigured = SIGNS["on_loopback"].search(text) and not _has_worked(job)
        return Action.fix if is_misconfigured else Action.unknown
    # A peer that is gone has ended for a reason that the logs do not show.
    is_in_doubt = job.is_work_done or failure.precedence is Precedence.LOST_PEER
    is_in_doubt |= failure.record.exception in ("ValueError", "TypeError", "AssertionError")
    return Action.requeue if _has_worked(job) and not is_in_doubt else Action.unknown


def _after_a_gpu_error(failure: Sighting, job: Evidence) -> Action:
    meaning = failure.meaning
    if meaning.kind is Kind.invalid_call or meaning.status_name in _ASSERTS:
        return Action.fix
    if failure.record.form is Form.kernels and failure.certainty is Certainty.inferred:
        return Action.unknown
    if meaning.kind is Kind.kernel_fault:
        return Action.unknown if _has_worked(job) else Action.fix
    is_in_doubt = (
        meaning.library in ("cuda", "cuda_driver") and meaning.code in _MAY_BE_THE_MACHINES
    )
    # These kinds mostly follow from something that the log does not show.
    if is_in_doubt or meaning.kind in (Kind.internal, Kind.not_initialized):
        return Action.unknown
    is_ours = meaning.recovery in (Recovery.fix_call, Recovery.fix_setup)
    return Action.fix if is_ours else Action.unknown


def hint_for(failure: Sighting, job: Evidence) -> str | None:
    """Where the log holds more than the failure's usual hint knows of."""
    if holders := _other_holders(failure, job):
        named = ", ".join(map(str, holders))
        return f"Another process has most of the card: {named}. End it, or use another GPU."
    if memory := memory_in(failure.record.text):
        request = request_in(failure.record.text)
        if request and request > memory.total:
            return NEVER_FITS_HINT
        if would_help(sum(pool.cached for pool in memory.pools), memory, request):
            return (
                "PyTorch holds enough unused memory, but in pieces: "
                "set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."
            )
        if is_mostly_own(memory):
            return "This process has most of the card itself, so use a smaller batch or model."
    waits, meaning = job.waits, failure.meaning
    everyone = waits.known_ranks | (1 << waits.waiting.bit_length()) - 1
    is_at_the_start = (
        waits.furthest_collective() in _FIRST_COLLECTIVES and everyone == waits.waiting
    )
    if is_at_the_start and meaning.library == "nccl" and meaning.cause is Cause.hang:
        return (
            "The ranks hung in their first collective, which points at PCIe ACS or peer-to-peer "
            "transfers. Run with NCCL_P2P_DISABLE=1 to test that."
        )
    return None


def _says_others_hold_the_card(failure: Sighting, job: Evidence) -> bool:
    """As an error of ours does. The others may be the job's, if it is known to have any."""
    return len(job.pids) <= 1 and any(OTHERS_HINT in row for row in failure.rows or ())


def _other_holders(failure: Sighting, job: Evidence) -> list[Process]:
    """The processes that hold most of the card, by PyTorch's account, if they are not the job's."""
    if not (memory := memory_in(failure.record.text)):
        return []
    others = [each for each in memory.others if each.pid not in job.pids]
    held, request = sum(each.size for each in others), request_in(failure.record.text)
    return others if held > memory.total // 2 and would_help(held, memory, request) else []
