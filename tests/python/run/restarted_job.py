"""A job for torchrun. Its arguments say what its last rank does in each attempt."""

import os
import sys
import time
from datetime import timedelta
from pathlib import Path

ERRORS = {
    "ecc": "CUDA error: uncorrectable ECC error encountered",
    "busy": "CUDA error: CUDA-capable device(s) is/are busy or unavailable",
    "fault": "CUDA error: an illegal memory access was encountered",
}

attempt, rank = int(os.environ["TORCHELASTIC_RESTART_COUNT"]), int(os.environ["RANK"])
how = sys.argv[1 + attempt]


def hang():
    import torch.distributed as dist

    store = f"file://{Path(f'store-{attempt}').absolute()}"
    dist.init_process_group("gloo", init_method=store, rank=rank, world_size=2)
    Path(f"joined-{attempt}-{rank}").touch()
    while not Path(f"joined-{attempt}-1").exists():
        time.sleep(0.01)
    dist.distributed_c10d._set_pg_timeout(timedelta(seconds=0.2))
    time.sleep(600) if rank == 1 else dist.barrier()


if how != "busy" and rank == 1:
    for step in range(5):
        print(f"step {step} loss {1 / (1 + step + attempt):.3f}", file=sys.stderr)
if how == "hang":
    hang()
elif how in ERRORS and rank == 1:
    raise RuntimeError(ERRORS[how])
