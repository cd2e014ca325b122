"""Failing together: when one rank of a `torch.distributed` job fails, every rank raises."""

import sys
from contextlib import suppress
from types import TracebackType
from typing import Any
from weakref import WeakKeyDictionary

from enforce._base.text import text_of
from enforce._checks.guard import guard as local_guard
from enforce._raising.adoption import raise_instead
from enforce._ranks import blame
from enforce._ranks.exchange import Exchange, Verdict
from enforce._recovery.arguments import seconds

__all__ = ["guard"]


class _Group:
    """What this process knows of one process group."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        # What an inner guard raised. All ranks have it, so the outer guards need no round.
        self.agreed: BaseException | None = None


_groups: WeakKeyDictionary[Any, _Group] = WeakKeyDictionary()


def _find_group(group: Any) -> _Group | None:
    torch = sys.modules.get("torch.distributed")
    if torch is None or not torch.is_available() or not torch.is_initialized():
        if group is not None:
            raise ValueError("a group was given, but torch.distributed is not initialised")
        return None
    group = torch.group.WORLD if group is None else group
    if group == torch.GroupMember.NON_GROUP_MEMBER:
        raise ValueError(f"rank {torch.get_rank()} is not a member of this group")
    if not isinstance(group, torch.ProcessGroup):
        raise TypeError(f"group must be a ProcessGroup, not {type(group).__name__}")
    if group not in _groups:
        store = torch.distributed_c10d._get_process_group_store(group)
        ranks = sorted(torch.get_process_group_ranks(group))
        _groups[group] = _Group(Exchange(store, torch.get_rank(), ranks))
    return _groups[group]


class guard:
    """As `enforce.guard`, but a failure on any rank of `group` is raised on all of them.

    Every rank must pass through the same guards in the same order. At the end of the block each
    waits up to `timeout` seconds for the others; by default, as long as the group's store would.
    With no process group, this is a plain guard.
    """

    def __init__(
        self, label: str | None = None, *, group: Any = None, timeout: float | None = None
    ) -> None:
        self._local = local_guard(label)
        self._process_group = group
        self._timeout = None if timeout is None else seconds("timeout", timeout, positive=True)

    def __enter__(self) -> None:
        __tracebackhide__ = True
        self._group = _find_group(self._process_group)
        if self._group is not None:
            self._group.exchange.depth += 1
        try:
            self._local.__enter__()
        except BaseException as exception:
            self._conclude(exception)
            raise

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
        group = self._group
        if group is None:
            return
        try:
            if exception is None or exception is not group.agreed:
                group.agreed = self._agree(group, exception)
                if group.agreed is not None and group.agreed is not exception:
                    group.agreed.__context__ = exception
                    raise_instead(group.agreed)
        finally:
            group.exchange.depth -= 1
            if not group.exchange.depth:
                group.agreed = None

    def _agree(self, group: _Group, exception: BaseException | None) -> BaseException | None:
        exchange = group.exchange
        own = None if exception is None else blame.describe(exception, exchange.rank)
        if own is not None and not isinstance(exception, Exception):
            # Ctrl-C and exit tell the others, and wait for no one.
            with suppress(RuntimeError):
                exchange.report_and_leave(own | {"in_collective": True})
            return exception
        timeout = self._timeout or exchange.default_timeout
        try:
            verdict = exchange.share(own, timeout)
        except RuntimeError as lost:
            if own is None or own["is_symptom"]:
                return blame.lost_contact("The process group's store is gone.", text_of(lost))
            verdict = Verdict([own | {"in_collective": True}], [], is_level=True)
        if not verdict.failures and not verdict.silent:
            return None
        agreed = blame.agreed_error(verdict, own, timeout)
        if exception is not None and blame.can_stand_for(exception, agreed, exchange.rank):
            return exception
        return agreed
