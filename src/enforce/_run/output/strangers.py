"""Telling the processes of the job from the others that have its log file open."""

import os
from collections.abc import Collection
from itertools import pairwise
from operator import eq
from typing import NamedTuple

from enforce._base.caller import environment_of
from enforce._run.membership import are_one_job, groups_in
from enforce._run.output import holders
from enforce._run.startup._enforce_recorder import FOLDER_VARIABLE

# The first tells the job's log why Slurm has ended it, and the second never prints.
_HARMLESS = ("slurmstepd", "sleep")
_MOST_KEPT = 4096


class _Written(NamedTuple):
    """Bytes. While either count stands still, none went to the log file."""

    in_all: int
    unexplained: int


def _written_by(pid: int) -> _Written | None:
    count = holders.bytes_written_by(pid)
    return None if count is None else _Written(count, count - holders.bytes_put_elsewhere_by(pid))


class _Stranger(NamedTuple):
    name: str
    lineage: list[int]
    written_before: _Written | None  # None if it cannot be shown to have kept quiet
    is_fresh_fork: bool  # each time that it was seen


class Strangers:
    """Make it before the wrapper has any child of its own."""

    def __init__(self, paths: Collection[str], job_id: str | None) -> None:
        self._job_id, self._wrapper = job_id, os.getpid()
        self._ancestors = holders.lineage_of(self._wrapper)[1:]
        self._strangers: dict[int, _Stranger] = {}
        self._relatives: set[int] = set()  # of the job, though not below this wrapper
        self._starters: dict[int, int | None] = {}
        for pid in {each.pid for each in holders.holds_on(paths, only_streams=True)}:
            if pid == self._wrapper or holders.name_of(pid) in _HARMLESS:
                continue
            if pid in self._ancestors:
                self._starters[pid] = holders.bytes_written_by(pid)
            else:
                self._note(pid, holders.lineage_of(pid), _written_by(pid))
        # A shell that became the wrapper has left it the other jobs as children.
        self._not_ours = set(self._strangers)
        self._pipes = holders.pipes_of(self._wrapper, 0), holders.pipes_of(self._wrapper, 1, 2)
        self._partners: set[int] = set()  # the job's other wrappers, and the rest of its pipeline
        if self._strangers:
            self.add_partners(())
        self.working_folder: str | None = None

    def is_the_jobs(self, pid: int) -> bool:
        lineage = holders.lineage_of(pid)
        if self._wrapper in lineage and self._not_ours.isdisjoint(lineage):
            return True
        environment = environment_of(pid)
        if self.working_folder and environment.get(FOLDER_VARIABLE) == self.working_folder:
            return True  # it has outlived its parent
        own = [each for each in lineage if each not in (self._wrapper, *self._ancestors)]
        if not own:
            return False
        is_a_relative = (
            not self._partners.isdisjoint(own)
            or are_one_job(groups_in(os.environ), groups_in(environment))
            or any(map(self._has_our_job_id, own))
        )
        if is_a_relative:
            self._relatives.update(own)
        return is_a_relative

    def _has_our_job_id(self, pid: int) -> bool:
        if not self._job_id:
            return False
        words = holders.arguments_of(pid)
        return f"--job-id={self._job_id}" in words or ("--job-id", self._job_id) in pairwise(words)

    def note(self, pid: int) -> None:
        """One that is not the job's. Whatever a newcomer has written, it wrote since we began."""
        # One that is ending has lost its arguments, and with them all that shows whose it was.
        if pid not in self._ancestors and any(holders.arguments_of(pid)):
            self._note(pid, holders.lineage_of(pid), _Written(0, 0))

    def _note(self, pid: int, lineage: list[int], written_before: _Written | None) -> None:
        is_fresh_fork = holders.is_fresh_fork(pid)
        if known := self._strangers.get(pid):  # which may have become another program
            written_before = known.written_before
            is_fresh_fork &= known.is_fresh_fork
        if (name := holders.name_of(pid)) and len(self._strangers) < _MOST_KEPT:
            self._strangers[pid] = _Stranger(name, lineage, written_before, is_fresh_fork)

    def add_partners(self, wrappers: Collection[int]) -> None:
        found = holders.pipeline_around(*self._pipes).union(wrappers)
        self._partners |= found - {self._wrapper, *self._ancestors}

    @property
    def has_relatives(self) -> bool:
        return bool(self._relatives or self._partners & self._strangers.keys())

    def starter_that_wrote(self) -> str | None:
        """A process above the wrapper. It answers for its children that nobody saw, too."""
        for pid, before in self._starters.items():
            if holders.bytes_written_by(pid) not in (before, None):
                return f"process {pid} ({holders.name_of(pid)})"
        return None

    def one_that_may_have_written(self) -> str | None:
        family = self._relatives | self._partners
        for pid, (name, lineage, *_) in self._strangers.items():
            if name not in _HARMLESS and family.isdisjoint(lineage) and not self._is_quiet(pid):
                return f"process {pid} ({name})"
        return None

    def _is_quiet(self, pid: int) -> bool:
        _, lineage, before, is_fresh_fork = self._strangers[pid]
        if now := _written_by(pid):
            return before is not None and any(map(eq, now, before))
        if holders.name_of(pid):
            return False
        if is_fresh_fork:  # such as a loop's next `sleep`, which only chance lets us see
            return True
        # A parent that is still there has waited for it, and so has taken over its count.
        parent = lineage[1] if len(lineage) > 1 else 0
        if (count := self._starters.get(parent)) is not None:
            return holders.bytes_written_by(parent) == count
        return (
            parent in self._strangers and bool(holders.name_of(parent)) and self._is_quiet(parent)
        )
