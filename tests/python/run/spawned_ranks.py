"""Two children of `torch.multiprocessing.spawn`, of which the first fails in the way that is named.

If they join a group, each takes the other's index as its rank.
"""

import os
import sys
import time
from pathlib import Path

import failing_ranks
import torch
import torch.distributed as dist


def succeed():
    Path("released").touch()


def has_been_recorded(source):
    files = Path(os.environ["ENFORCE_RUN_FOLDER"]).glob(f"*:{os.getpid()},*,*,*,*,*.rank")
    return any(source in each.read_text() for each in files)


def main(index, failure, joins):
    Path(f"pid-{index}").write_text(str(os.getpid()))
    if joins:
        store = f"file://{Path('store').absolute()}"
        dist.init_process_group("gloo", init_method=store, rank=1 - index, world_size=2)
    if joins or "RANK" not in os.environ:
        while not has_been_recorded("group" if joins else "index"):
            time.sleep(0.01)
    Path(f"at-{index}").touch()
    while not Path("at-1" if index == 0 else "released").exists():
        time.sleep(0.01)
    if index == 0:
        getattr(failing_ranks, failure, succeed)()


if __name__ == "__main__":
    torch.multiprocessing.spawn(main, (sys.argv[1], sys.argv[2] == "group"), nprocs=2)
    sys.exit(3)
