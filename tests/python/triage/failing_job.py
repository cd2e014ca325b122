"""A job for torchrun, whose rank 1 fails in the way that its argument names."""

import atexit
import ctypes
import datetime
import os
import signal
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import torch
import torch.distributed as dist

import enforce

how = sys.argv[1]
dist.init_process_group("gloo", timeout=datetime.timedelta(seconds=120))
rank = dist.get_rank()


class DyingDataset(torch.utils.data.Dataset):
    def __len__(self):
        return 1

    def __getitem__(self, index):
        os.kill(os.getpid(), signal.SIGKILL)


def wait_for_the_others(count):
    """Or torchrun would stop them before they have printed their errors."""
    Path(f"exiting-{rank}").touch()
    deadline = time.monotonic() + 60
    while len(list(Path().glob("exiting-*"))) < count and time.monotonic() < deadline:
        time.sleep(0.05)


def fail():
    if how == "exception":
        {}["label"]
    elif how == "recovered":
        raise ValueError("the labels do not fit")
    elif how == "segfault":
        ctypes.string_at(0)
    elif how == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    elif how == "stuck":
        time.sleep(600)
    elif how == "mismatch":
        dist.broadcast(torch.ones(1), 0)
    elif how == "loader":
        next(iter(torch.utils.data.DataLoader(DyingDataset(), num_workers=1)))


@enforce.shrink_on_oom("size")
def step(size):
    with enforce.distributed.guard("step"), enforce.guard("forward"):
        torch.ones(size)


def keep_flight_record():
    Path(f"trace_{rank}").write_bytes(torch._C._distributed_c10d._dump_fr_trace(True, False, False))


atexit.register(wait_for_the_others, {"stuck": 2, "mismatch": 3, "guard": 3}.get(how, 0))
dist.all_reduce(torch.ones(1))
if how == "guard":
    fault = enforce.testing.inject("cudaErrorMemoryAllocation", at="forward")
    with fault if rank == 1 else nullcontext():  # noqa: SIM117
        with enforce.distributed.guard("step"), enforce.guard("forward"):
            torch.ones(1)
if how == "recovered":
    fault = enforce.testing.inject("cudaErrorMemoryAllocation", at="forward")
    with fault if rank == 1 else nullcontext():
        step(8)
if how in ("stuck", "mismatch"):
    keep_flight_record()
    atexit.register(keep_flight_record)
    dist.barrier()
    dist.distributed_c10d._set_pg_timeout(datetime.timedelta(seconds=3))
if rank == 1:
    fail()
dist.all_reduce(torch.ones(1))
