"""A gloo job whose last rank fails in the way that is named. It knows nothing of enforce."""

import ctypes
import os
import signal
import sys
import time
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist


def exception():
    return {}["learning_rate"]


def segfault():
    ctypes.string_at(0)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def stuck():
    time.sleep(600)


def holds_the_gil():
    ctypes.PyDLL(None).sleep(600)


def stuck_with_a_handler():
    signal.signal(signal.SIGTERM, lambda *_: None)
    while not Path("released").exists():
        time.sleep(0.1)


def main(rank=-1, size=-1, store=None):
    failure, timeout = globals()[sys.argv[1]], timedelta(seconds=float(sys.argv[2]))
    dist.init_process_group("gloo", init_method=store, rank=rank, world_size=size)
    dist.all_reduce(torch.ones(1))
    dist.distributed_c10d._set_pg_timeout(timeout)
    print("step 120 loss 2.3", flush=True)
    Path("ready").touch()
    if dist.get_rank() == dist.get_world_size() - 1:
        failure()
    dist.all_reduce(torch.ones(1))


if __name__ == "__main__" and "STORE" in os.environ:
    torch.multiprocessing.spawn(main, (2, f"file://{os.environ['STORE']}"), nprocs=2)
elif __name__ == "__main__":
    main()
