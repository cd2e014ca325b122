"""Telling the other nodes of our own job from the other jobs that use the same report folder."""

import os
import re
import shutil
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


@cache
def is_on_one_node(*command: str) -> bool:
    """Whether neither the command nor a script that it leads to names a way to another node."""
    text = os.fsencode(" ".join(command))
    names = [*command, shutil.which(command[0]) or "", *_scripts_in(text)]
    for name in islice(names, _MOST_SCRIPTS):  # which grows
        with suppress(OSError):
            path = Path(name)
            if path.is_file() and path.stat().st_size <= _LARGEST_SCRIPT:
                script = path.read_bytes().partition(b"\0")[0]
                if _REACHES_OTHER_NODES.search(script):
                    return False
                names += _scripts_in(script) - {*names}
    return not _REACHES_OTHER_NODES.search(text)


def _scripts_in(text: bytes) -> set[str]:
    return set(map(os.fsdecode, _SCRIPT.findall(text)))


def launch_name() -> str | None:
    """What the wrappers that one `srun` or `mpirun` started have in common."""
    if "SLURM_STEP_ID" not in os.environ:
        return os.environ.get("PMIX_NAMESPACE")
    names = ("SLURM_JOB_ID", "SLURM_RESTART_COUNT", "SLURM_STEP_ID")
    return ".".join(os.environ.get(name, "0") for name in names)


def is_another_attempt(job_id: str | None, record: dict[str, Any]) -> bool:
    """Whether the wrapper that left this record ran our job, before it was requeued."""
    if job_id:
        return f"job {job_id}" in record.get("groups", {})
    job, _, rest = (record["launch"] or "").partition(".")
    restarts = os.environ.get("SLURM_RESTART_COUNT", "0")
    return job == os.environ.get("SLURM_JOB_ID") and rest.partition(".")[0] != restarts


def groups_of(job_id: str | None, working_folder: Path) -> Groups:
    if job_id:
        return {f"job {job_id}": []}
    groups: Groups = {}
    if launch := launch_name():
        # RANK may be a node's number, or the same on all, but the launcher's own count is neither.
        groups[f"launch {launch}"] = [rank_in({**os.environ, "RANK": ""})]
    if place := meeting_place_in(os.environ):
        groups[f"meeting {place}"] = [rank_in(os.environ)]
    met: Groups = {}
    for path in sorted(working_folder.glob("*.meeting")):
        place, _, rank = path.stem.partition(",")
        met.setdefault(f"meeting {os.fsdecode(bytes.fromhex(place))}", []).append(rank)
    return groups | met


def are_one_job(ours: Groups, theirs: Groups) -> bool:
    """Two jobs that one shell started may share a group's name, but then each has a rank 0."""
    return any(set(ours[name]).isdisjoint(theirs[name]) for name in ours.keys() & theirs.keys())
