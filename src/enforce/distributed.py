"""Failing together: when one rank of a `torch.distributed` job fails, every rank raises."""

from types import TracebackType
from typing import Any

from enforce import _native
from enforce._checks.guard import guard as local_guard
from enforce._errors import Error
from enforce._raising.adoption import raise_instead
from enforce._raising.announcing import announce
from enforce._ranks import blame
from enforce._ranks.groups import member_of
from enforce._ranks.member import Interruption, Member, StoreLostError
from enforce._ranks.verdict import HEALTHY, Verdict
from enforce._ranks.watcher import watch
from enforce._recovery.arguments import Seconds, seconds

__all__ = ["guard"]


class guard:
    """As `enforce.guard`, but a failure on any rank of the group is raised on all of them.

    Every rank must pass through the same guards in the same order. A rank may be stuck in a
    collective that the failed rank will never join. It is then freed, runs no more of the block,
    and raises too. With no process group, this is a plain guard.

    Args:
        label: What the block does.
        group: The process group whose ranks fail together. The default is the world.
        timeout: How long a rank waits for the others at the end of the block, in seconds or as a
            `timedelta`. The default is the time-out of the group's store.

    Raises:
        Error: A rank failed. Every rank's error is of the same kind, and names that rank.
        InternalError: Another rank raised an exception that is not enforce's or a GPU's.
        CommunicationError: A rank died, or was later than `timeout`.
        TypeError: An argument has the wrong type.
        ValueError: `timeout` is not finite and above 0, or this rank is not in `group`.
    """

    def __init__(
        self, label: str | None = None, *, group: Any = None, timeout: Seconds | None = None
    ) -> None:
        self._local = local_guard(label)
        self._group = group
        self._timeout = None if timeout is None else seconds("timeout", timeout, positive=True)

    @_native.shielded
    def __enter__(self) -> None:
        __tracebackhide__ = True
        self._member = member_of(self._group)
        if self._member is not None:
            watch(self._member)
            self._member.enter()
        try:
            self._local.__enter__()
        except BaseException as exception:
            self._conclude(exception)
            raise

    @_native.shielded
    def __exit__(
        self,
        cls: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        __tracebackhide__ = True
        try:
            self._local.__exit__(cls, exception, traceback)
        except BaseException as adopted:
            self._conclude(adopted)
            raise
        self._conclude(exception)

    def _conclude(self, exception: BaseException | None) -> None:
        """Raises what the ranks agree on, unless that is `exception` or nothing."""
        __tracebackhide__ = True
        member = self._member
        if member is None:
            return
        try:
            agreed = self._agree(member, exception)
        finally:
            member.exit()
        if agreed is None:
            return
        agreed.__context__ = exception
        try:
            raise_instead(announce(agreed))
        finally:
            del agreed  # or this frame would tie it to its own traceback

    def _agree(self, member: Member, exception: BaseException | None) -> Error | None:
        """The error to raise in the place of `exception`, if any."""
        own, rank = None, member.exchange.rank
        if exception is not None:
            is_interruption = isinstance(exception, Interruption)
            is_ours = is_interruption and member.was_interrupted
            # After an inner guard found the ranks out of step, they would not all come to a round.
            if member.is_out_of_step and not is_ours:
                return None
            own = blame.describe(exception, rank, was_freed=member.was_freed or is_interruption)
            # Ctrl-C, exit, a generator's end, or an outer guard's interruption
            if not isinstance(exception, Exception) and not is_ours:
                member.report_and_leave(own)
                return None
            if not member.was_freed:
                blame.log_own(exception, own, rank)
        timeout = self._timeout or member.exchange.store.timeout.total_seconds()
        try:
            verdict = member.share(own, timeout)
        except StoreLostError as lost:
            if lost.root is None and (own is None or own.is_symptom):
                return blame.lost_contact("The process group's store is gone.", lost.reason)
            verdict = Verdict(lost.root, is_in_step=False)
        if verdict == HEALTHY:
            return None
        agreed = blame.agreed_error(verdict, own)
        if exception is not None and blame.can_stand_for(exception, agreed, verdict, rank):
            return None
        return agreed
