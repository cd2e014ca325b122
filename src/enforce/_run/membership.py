"""Telling the other nodes of our own job from the other jobs that use the same report folder."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from enforce._run.startup._enforce_recorder import meeting_place_in, rank_in

# By the name of each group that a wrapper belongs to, the ranks that it has in that group.
Groups = dict[str, list[str]]

_REACHES_OTHER_NODES = re.compile(
    rb"\b(?:srun|mpirun|mpiexec|aprun|jsrun|ssh|pdsh|ray|kubectl|deepspeed|dask)\b"
)
_SCRIPT = re.compile(rb"(?<![\w./-])[\w./-]{1,200}\.(?:sh|bash|py)\b")
_LARGEST_SCRIPT = 2**20
_MOST_SCRIPTS = 200
_TASK_COUNTS = ("WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")


@cache
def is_on_one_node(*command: str) -> bool:
    """Whether neither the command nor a script that it leads to names a way to another node."""
    return not names_in_scripts(_REACHES_OTHER_NODES, command)


def names_in_scripts(pattern: re.Pattern[bytes], command: Sequence[str]) -> bool:
    """Whether it is found in the command, or in a script that the command leads to."""
    text = os.fsencode(" ".join(command))
    names = [*command, shutil.which(command[0]) or "", *_scripts_in(text)]
    for name in islice(names, _MOST_SCRIPTS):  # which grows
        with suppress(OSError):
            path = Path(name)
            if path.is_file() and path.stat().st_size <= _LARGEST_SCRIPT:
                script = path.read_bytes().partition(b"\0")[0]
                if pattern.search(script):
                    return True
                names += _scripts_in(script) - {*names}
    return bool(pattern.search(text))


def _scripts_in(text: bytes) -> set[str]:
    return set(map(os.fsdecode, _SCRIPT.findall(text)))


def is_one_of_many_tasks() -> bool:
    counts = (os.environ.get(name, "") for name in _TASK_COUNTS)
    return bool(rank_in(os.environ)) and any(each.isdecimal() and int(each) > 1 for each in counts)


def launch_name(environment: Mapping[str, str] = os.environ) -> str | None:
    """What the wrappers that one `srun` or `mpirun` started have in common."""
    if "SLURM_STEP_ID" not in environment:
        return environment.get("PMIX_NAMESPACE")
    names = ("SLURM_JOB_ID", "SLURM_RESTART_COUNT", "SLURM_STEP_ID")
    return ".".join(environment.get(name, "0") for name in names)


def is_another_attempt(job_id: str | None, record: dict[str, Any]) -> bool:
    """Whether the wrapper that left this record ran our job, before it was requeued."""
    if job_id:
        return f"job {job_id}" in record.get("groups", {})
    job, _, rest = (record["launch"] or "").partition(".")
    restarts = os.environ.get("SLURM_RESTART_COUNT", "0")
    return job == os.environ.get("SLURM_JOB_ID") and rest.partition(".")[0] != restarts


def groups_in(environment: Mapping[str, str]) -> Groups:
    groups: Groups = {}
    if launch := launch_name(environment):
        # RANK may be a node's number, or the same on all, but the launcher's own count is neither.
        groups[f"launch {launch}"] = [rank_in({**environment, "RANK": ""})]
    if place := meeting_place_in(environment):
        groups[f"meeting {place}"] = [rank_in(environment)]
    return groups


def groups_of(job_id: str | None, working_folder: Path) -> Groups:
    if job_id:
        return {f"job {job_id}": []}
    met: Groups = {}
    for path in sorted(working_folder.glob("*.meeting")):
        place, _, rank = path.stem.partition(",")
        met.setdefault(f"meeting {os.fsdecode(bytes.fromhex(place))}", []).append(rank)
    return groups_in(os.environ) | met


def are_one_job(ours: Groups, theirs: Groups) -> bool:
    """Two jobs that one shell started may share a group's name, but then each has a rank 0."""
    return any(set(ours[name]).isdisjoint(theirs[name]) for name in ours.keys() & theirs.keys())
