"""A real Slurm of one node. It has its own network and processes, so nothing else can reach it."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.compilers import find_tool
from support.jobs import children_of, wait_until
from support.processes import run

NODE = "node1"

_CONFIGURATION = f"""
ClusterName=tests
SlurmctldHost={NODE}(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MessageTimeout=60
StateSaveLocation={{folder}}/state
SlurmdSpoolDir={{folder}}/spool
SlurmctldPidFile={{folder}}/slurmctld.pid
SlurmdPidFile={{folder}}/slurmd.pid
SlurmctldLogFile={{folder}}/slurmctld.log
SlurmdLogFile={{folder}}/slurmd.log
NodeName={NODE} NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes={NODE} Default=YES
"""
# Name look-ups fail on a machine whose only address is 127.0.0.1.
_START = f"""
hostname {NODE} && ip link set lo up && ip address add 127.0.0.2/8 dev lo
touch started
slurmctld -D & slurmd -D & wait
"""


class Slurm:
    def __init__(self, folder, first_process):
        self.folder = folder
        self._enter = ["nsenter", f"--target={first_process}", "--net", "--uts"]

    def __call__(self, *command, **options):
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        env = {"SLURM_CONF": self.folder / "slurm.conf", "PATH": path}
        return run(*self._enter, *command, env=env, **options).stdout.strip()

    def job(self, number):
        shown = self("scontrol", "--oneliner", "show", "job", number)
        return dict(field.split("=", 1) for field in shown.split() if "=" in field)


@contextmanager
def one_node_slurm(folder):
    for tool in ("slurmctld", "slurmd", "sbatch", "ip", "nsenter"):
        find_tool(tool)
    apart = [find_tool("unshare"), "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
    if run(*apart, "true", returncode=None).returncode:
        pytest.skip("Slurm needs namespaces of its own, which this user may not make")
    (folder / "slurm.conf").write_text(_CONFIGURATION.format(folder=folder))
    with (folder / "daemons.log").open("w") as log:
        cluster = subprocess.Popen(
            [*apart, "sh", "-ec", _START],
            cwd=folder,
            env=os.environ | {"SLURM_CONF": str(folder / "slurm.conf")},
            stdout=log,
            stderr=log,
        )
    try:
        wait_until((folder / "started").exists)
        slurm = Slurm(folder, children_of(cluster.pid)[0])
        wait_until(lambda: slurm("sinfo", "--noheader", "--format=%T", returncode=None) == "idle")
        yield slurm
    finally:
        cluster.kill()
        cluster.wait()
