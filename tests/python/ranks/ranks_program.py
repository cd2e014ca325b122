"""One rank of a job. It plays each scenario in turn, and prints how each ended as a JSON line."""

import json
import os
import signal
import sys
import time
from contextlib import nullcontext, suppress
from datetime import timedelta

import torch
import torch.distributed as dist

import enforce
from enforce.distributed import guard

dist.init_process_group("gloo", timeout=timedelta(seconds=120))
RANK = dist.get_rank()


def fail_on(rank, code=2):
    enforce.check(code if rank == RANK else 0, library="cuda")


def shrinking():
    sizes = []

    @enforce.shrink_on_oom("size")
    def step(size):
        sizes.append(size)
        with guard("step"):
            if RANK == 2 and size > 4:
                raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 1.00 GiB")

    step(16)
    total = torch.ones(1)
    dist.all_reduce(total)
    return {"sizes": sizes, "total": total.item()}


def foreign_out_of_memory():
    dist.barrier()
    with guard("forward"):
        if RANK in (1, 3):
            time.sleep(2 * (RANK == 1))
            raise torch.OutOfMemoryError(f"CUDA out of memory. Rank {RANK} wanted 1.00 GiB")


def ordinary_exception():
    @enforce.shrink_on_oom("size")
    def step(size):
        with guard():
            fail_on(0)
            if RANK == 3:
                raise KeyError("no such sample")

    step(8)


def injected_on_entry():
    with enforce.testing.inject("busy", at="load") if RANK == 1 else nullcontext(), guard("load"):
        pass


def nested():
    with guard("outer"):
        fail_on(1)
        with guard("inner"):
            pass


def subgroup():
    pair = dist.new_group([2, 3])
    if RANK < 2:
        return None
    with guard(group=pair):
        return fail_on(3)


def store_growth():
    store, counts = dist.distributed_c10d._get_default_store(), []
    for steps in (5, 100):
        for step in range(steps):
            with suppress(enforce.OutOfMemoryError), guard():
                fail_on(step % 8)
        dist.barrier()
        counts.append(store.num_keys())
        dist.barrier()
    return counts


def broken_collective():
    group = dist.new_group(timeout=timedelta(seconds=8))

    @enforce.retry(on=Exception)
    def step():
        with guard("step"):
            fail_on(2)
            dist.all_reduce(torch.ones(1), group=group)

    step()


def fatal():
    @enforce.retry(on=Exception)
    def step():
        with guard("step"):
            fail_on(1, 700)

    step()


def killed():
    dist.barrier()
    with guard("step", timeout=3):
        if int(sys.argv[1]) == RANK:
            os.kill(os.getpid(), signal.SIGKILL)


for scenario in sys.argv[2:]:
    try:
        ending = {"result": globals()[scenario]()}
    except Exception as error:
        ending = error.to_dict() if isinstance(error, enforce.Error) else {}
        ending["classes"] = [
            cls.__module__.split(".")[0] + "." + cls.__name__ for cls in type(error).__mro__
        ]
        ending["text"] = "\n".join([str(error), *getattr(error, "__notes__", [])])
    ending["has_first_fatal"] = enforce.first_fatal() is not None
    print(json.dumps([scenario, ending]), flush=True)
