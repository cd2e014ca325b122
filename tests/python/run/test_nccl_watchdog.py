"""A time-out of PyTorch's real NCCL watchdog, under torchrun, on simulated GPUs."""

import pickle

import pytest

from support.jobs import reserved_port
from support.ranks import ENVIRONMENT
from support.simulator import python_with_cuda_torch, simulate

pytestmark = pytest.mark.full

PROGRAM = """
    import os, time
    from datetime import timedelta
    import torch, torch.distributed as dist

    def load_batch():
        time.sleep(600)

    def step():
        total = torch.tensor([1]).cuda()
        dist.all_reduce(total)
        return total.item()

    rank = int(os.environ["RANK"])
    torch.cuda.set_device(rank)
    dist.init_process_group("nccl")
    assert step() == 2
    print("step 120 loss 2.3", flush=True)
    dist.group.WORLD.set_timeout(timedelta(seconds=1))
    load_batch() if rank == 1 else step()
"""


def test_the_report_has_the_stuck_rank_both_stacks_and_the_flight_records(jobs):
    address = ["--master-addr=127.0.0.1", f"--master-port={reserved_port()}"]
    torchrun = [python_with_cuda_torch(), "-m", "torch.distributed.run", *address]
    job = jobs.command(*torchrun, "--nproc-per-node=2", jobs.script("train.py", PROGRAM))
    # The watchdog aborts after four times this, which is otherwise a minute.
    env = {"XDG_CACHE_HOME": jobs.folder, "TORCH_NCCL_WAIT_TIMEOUT_DUMP_MILSEC": 4000}

    done = simulate(*job, options=["--devices=2"], env=ENVIRONMENT | env, returncode=1)

    assert jobs.root_cause("cause", "action", "suspects") == ("hang", "requeue", [1])
    assert "in load_batch" in done.stderr.partition("enforce: the job failed")[2]
    ranks = {each["rank"]: each for each in jobs.processes if each["role"] == "rank"}
    assert ranks[0]["signal"] == "SIGABRT"
    assert [ranks[rank]["stack"][0]["function"] for rank in (0, 1)] == ["step", "load_batch"]
    records = sorted(jobs.report.glob("*/flight/*"))
    assert [len(pickle.loads(each.read_bytes())["entries"]) for each in records] == [2, 1]
    assert all(each.stat().st_mode & 0o077 == 0 for each in records)
    # PyTorch's own are where they would be with no wrapper.
    assert len(list(jobs.folder.glob("torch/*_[01]"))) == 2
